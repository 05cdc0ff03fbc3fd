"""One pass over a tree, which gives its blocks of text and the boxes that hold them."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from lxml.etree import XPath, _Element

from crawler.extraction.blocks import BULLET, Block
from crawler.extraction.boilerplate import (
    Role,
    asks_for_consent,
    is_a_product_card,
    is_an_unnamed_notice,
    reads_as_boilerplate,
    role_by_name,
    role_of,
)
from crawler.extraction.decoding import repair
from crawler.extraction.elements import (
    heads_a_panel,
    is_a_bookmark,
    is_left_open,
    keeps_line_breaks,
    opens_a_panel,
    preformatted,
)
from crawler.extraction.emails import from_cloudflare
from crawler.extraction.limits import MAX_LINES, check_limit
from crawler.extraction.list_numbers import markers
from crawler.extraction.plain_text import text_blocks
from crawler.extraction.rows import row_text
from domain.text import clean, split_number

HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
TEXT_TAGS = {
    "p", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "blockquote", "pre", "address", "details", *HEADING_LEVELS,
}  # fmt: skip
_BOX_TAGS = TEXT_TAGS | {
    "html", "body", "div", "section", "article", "main", "header", "footer", "nav", "aside", "form", "fieldset", "hr",
    "summary", "figure", "figcaption", "caption", "center", "dialog", "menu", "legend", "textarea", "td", "th",
}  # fmt: skip
UNREAD_TAGS = ("script", "style", "noscript", "template", "svg", "select", "iframe", "video", "audio", "canvas")
_IS_AN_INDEX = XPath("count(.//a[contains(@href, '#')]) * 2 > count(.//a) or @role = 'tablist'")
_STAYS = re.compile(r"#.|^(?:mailto|tel):|email-protection")
_BOLD = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
_PERMALINK = re.compile(r"[#¶🔗]|permalink.*|(?:copy|direct) link.*|link to this.*|copiar enlace.*", re.I)
_LINES_OF_A_NOTICE = 4
_LINES_OF_A_CARD = 10
_LONGEST_CELL = 600  # characters; a table with longer cells is there for layout
_LONGEST_CONTROL = 60  # characters; a link or a button with more is a passage


@dataclass(slots=True, eq=False)
class Box:
    """An element and the blocks inside it, `start` to `end`. Loose text has a box with no element."""

    element: _Element | None
    start: int
    end: int
    children: list["Box"] = field(default_factory=list)


class Walk:
    def __init__(self, root: _Element, spare: Callable[[_Element], bool] = lambda element: False) -> None:
        """Walk the tree. `spare` exempts elements from being left out as boilerplate."""
        self.blocks: list[Block] = []
        self.left_out: list[tuple[_Element, Role]] = []
        self.fences: list[int] = []  # positions among the blocks at which the site's menus were left out
        self._root, self._spare = root, spare
        self._parts: list[str] = []
        self._boxes: list[Box] = []
        self._marker = ""
        self._level = self._depth = self._linked = 0
        self._in_link = self._in_bold = self._in_toggle = self._has_regular = self._continues = False
        self._leads_away = False
        self._numbers: dict[_Element, str] = {}
        self._headers: dict[_Element, list[str]] = {}  # each table's first row
        self._contents(root)
        self._flush()
        self.box = Box(root, 0, len(self.blocks), self._boxes)

    def _contents(self, parent: _Element) -> None:
        if text := parent.text:
            self._add(text)
        for element in parent:
            tag = element.tag
            if tag in _BOX_TAGS or ("-" in str(tag) and role_by_name(str(tag))):
                self._box(element, str(tag))
            elif tag == "br":
                self._continues = self._flush()
            elif tag == "input":
                if self._parts and element.get("type", "text") in ("text", "number"):
                    self._add(element.get("value", ""))  # a blank in a sentence, filled in
            elif tag not in ("head", "title", "img"):
                self._inline(element, str(tag))
            if text := element.tail:
                self._add(text)

    def _add(self, text: str) -> None:
        if text.isspace():
            if self._parts:
                self._parts.append(" ")
            return
        self._parts.append(text)
        if self._in_link:
            self._linked += len(text.strip())
        if not self._in_bold and not self._has_regular:
            self._has_regular = len(text) > 6 or any(map(str.isalpha, text))

    def _flush(self) -> bool:
        if not self._parts:
            self._leads_away = False
            return False
        text = clean(repair("".join(self._parts)))
        if text:
            emphasised = self._in_toggle or not self._has_regular
            linked = 0 if self._in_toggle else min(self._linked, len(text))
            self.blocks.append(Block(text, self._level, emphasised, self._marker, self._depth, self._continues, linked))
            self.blocks[-1].leads_away = self._leads_away
            self._marker = ""
            check_limit(len(self.blocks), MAX_LINES, "lines")
        self._parts.clear()
        self._linked, self._has_regular, self._continues, self._leads_away = 0, False, False, False
        return bool(text)

    def _inline(self, element: _Element, tag: str) -> None:
        in_link, in_bold = self._in_link, self._in_bold
        if tag in ("b", "strong"):
            self._in_bold = "normal" not in element.get("style", "")
        elif element.keys() or tag == "button":
            if code := element.get("data-cfemail"):
                return self._add(from_cloudflare(code))
            role, style = role_by_name(element.get("class")), element.get("style")
            if role is Role.UNSEEN:
                return None
            if tag == "button" and not (self._level or self._in_toggle or self._parts):
                return self._button(element, role)
            if self._level and tag in ("a", "button") and _PERMALINK.fullmatch((element.text or "").strip()):
                return None
            if tag == "a" and not is_a_bookmark(element) and not is_left_open(element):
                self._in_link = not (role is Role.TOGGLE or self._level or opens_a_panel(element))
                self._leads_away = self._leads_away or not _STAYS.search(element.get("href", ""))
            self._in_bold = in_bold or bool(style and _BOLD.search(style))
        self._contents(element)
        self._in_link, self._in_bold = in_link, in_bold
        return None

    def _button(self, element: _Element, role: Role | None) -> None:
        """Read a button only if it is the title of a section."""
        text = clean("".join(map(str, element.itertext())))
        is_title = role is Role.TOGGLE or opens_a_panel(element) or split_number(text)[0]
        if is_title or len(text) > _LONGEST_CONTROL or heads_a_panel(element):
            self._in_toggle = True
            self._contents(element)
            self._flush()
            self._in_toggle = False

    def _box(self, element: _Element, tag: str) -> None:
        self._flush()
        self._continues = False
        role = None if tag in HEADING_LEVELS else role_of(element, tag)
        if role is Role.CONSENT and not asks_for_consent(element):
            role = None
        if role in (Role.BOILERPLATE, Role.DIALOG, Role.CONSENT, Role.UNSEEN) and not self._spare(element):
            self.left_out.append((element, role))
            if role is Role.BOILERPLATE and not _IS_AN_INDEX(element):
                self.fences.append(len(self.blocks))
            return
        start, outer = len(self.blocks), (self._boxes, self._level, self._depth, self._in_toggle)
        children = self._boxes = []
        self._level = HEADING_LEVELS.get(tag, self._level)
        self._in_toggle = self._in_toggle or role is Role.TOGGLE
        if tag in ("ol", "ul"):
            self._depth += 1
            self._numbers.update(markers(element) if tag == "ol" else ())
        elif tag == "li":
            self._marker = self._numbers.get(element, BULLET)
        elif tag == "div" and element.get("role") == "tabpanel":
            self._tab_title(element)
        if tag in ("pre", "textarea") or (not len(element) and keeps_line_breaks(element)):
            self.blocks += text_blocks(repair(preformatted(element)))
        else:
            self._contents(element)
            self._flush()
        self._boxes, self._level, self._depth, self._in_toggle = outer
        self._continues = False
        if tag == "li":
            self._marker = ""
        if len(self.blocks) == start:
            return
        if role in (Role.SUSPECT, Role.HEADER) and reads_as_boilerplate(element, role, self.blocks[start:]):
            inner = bisect_right(self.fences, start)
            is_menu = inner < len(self.fences) or sum(block.leads_away for block in self.blocks[start:]) > 1
            self.fences[inner:] = [start] * is_menu
            del self.blocks[start:]
            return
        if self._is_a_widget(element, tag, start):
            self.fences[bisect_right(self.fences, start) :] = []
            del self.blocks[start:]
            return
        if tag == "tr" and self._join_cells(element, start, children):
            children = []
        self._boxes.append(Box(element, start, len(self.blocks), children))

    def _is_a_widget(self, element: _Element, tag: str, start: int) -> bool:
        lines = len(self.blocks) - start
        if lines > _LINES_OF_A_CARD or tag not in ("div", "section", "li", "article", "td"):
            return False
        if lines > 1 and is_a_product_card(element, self.blocks[start:]):
            return True
        is_small = tag in ("div", "section") and len(element) > 1 and lines <= _LINES_OF_A_NOTICE
        return is_small and is_an_unnamed_notice(element, self.blocks[start:])

    def _tab_title(self, panel: _Element) -> None:
        tab = self._tabs.get(panel.get("aria-labelledby"))
        title = "" if tab is None else clean("".join(map(str, tab.itertext())))
        if title and not (self.blocks and self.blocks[-1].text == title):
            self.blocks.append(Block(title, emphasised=True))

    @cached_property
    def _tabs(self) -> dict[str | None, _Element]:
        return {tab.get("id"): tab for tab in self._root.xpath(".//*[@id][ancestor::*/@role='tablist']")}

    def _join_cells(self, row: _Element, start: int, cells: list[Box]) -> bool:
        """Make one block of a row of data. A row that is there for layout stays as it is."""
        blocks = self.blocks[start:]
        texts = [" ".join(block.text for block in self.blocks[cell.start : cell.end]) for cell in cells]
        if len(cells) < 2 or sum(cell.end - cell.start for cell in cells) != len(blocks):
            return False
        if len(cells) == 2 and _is_a_clause_number(texts[0]) and (blocks[-1].prose or blocks[-1].emphasised):
            return False
        if max(map(len, texts)) > _LONGEST_CELL or any(block.is_row or block.level for block in blocks):
            return False
        filled = {cell.element: text for cell, text in zip(cells, texts, strict=True)}
        columns = [filled.pop(cell, "") for cell in row.iterchildren("td", "th")]
        header = self._headers.setdefault(next(row.iterancestors("table"), row), columns)
        text = " | ".join(texts) if filled else row_text(columns, header)
        self.blocks[start:] = [Block(text, linked=sum(block.linked for block in blocks), is_row=True)]
        return True


def _is_a_clause_number(text: str) -> bool:
    return not text.isdigit() and split_number(f"{text} A")[0] == text
