"""Removing from a body what is not the document's wording: its title, its index, controls and second copies."""

import re
from collections import Counter

from crawler.extraction.blocks import Block
from crawler.extraction.headings import is_statement
from crawler.extraction.indexes import names_an_index, without_index
from crawler.extraction.plain_text import is_wrapped
from crawler.extraction.vocabulary import is_interface_label, named_kinds
from crawler.extraction.widgets import is_a_widget_line, without_widget_boxes
from domain.text import split_number

_LONGEST_TITLE = 120
_LINES_ABOVE_A_TITLE = 40  # breadcrumbs and a menu of legal pages, at most
_LONGEST_BLURB = 300  # characters of running text that a page may put above the document's title
# "Aceptación de los términos" heads a section.
_AS_A_SUBJECT = re.compile(
    r"\b(?:(?:de|a) (?:l[oa]s|est[oa]s)|(?:of|to|about)(?: the| these)?) (?:t[eé]rm|condi)", re.I
)
_CONTACT = re.compile(r"\w@\w|^(?:https?://|www\.)\S+$|^[\w-]+\.\w{2,4}$|^\+?[\d ()-]{8,}$")
_COPYRIGHT = re.compile(r"^(?:©|copyright\W+20)|20\d\d.*(?:derechos reservados|rights reserved)\W*$", re.I)
_LINK_HINT = re.compile(
    r" ?\((?:link |se |s')?(?:opens|abre|ouvre) [^)]{0,20}(?:window|tab|ventana|pestaña|fenêtre|onglet)[^)]{0,7}\)",
    re.I,
)
_COPIED_SHARE = 0.4  # of the text; terms repeat a paragraph now and then, but not a whole page of them


def without_page_parts(blocks: list[Block]) -> list[Block]:
    """Drop from a web page's body the links and labels that change with the site and not with the terms."""
    for block in blocks:
        if "(" in block.text:
            block.text = _LINK_HINT.sub("", block.text)
    blocks = [block for block in without_widget_boxes(blocks) if not _is_control(block)]
    blocks = without_index(_without_copies(blocks))
    runs = zip(blocks, [*blocks[1:], None], strict=False)
    start = next((n for n, (block, after) in enumerate(runs) if block.prose or is_wrapped(block, after)), None)
    if start is None:
        return [block for block in blocks if not block.is_link]
    end = len(blocks)
    while end > start + 1 and _is_trailing(blocks[end - 1], blocks[end - 2]):
        end -= 1
    opening = [
        block
        for n, block in enumerate(blocks[:start])
        if _is_a_contact(block) or (not block.is_link and (n == start - 1 or _stands_out(block) or _informs(block)))
    ]
    return opening + blocks[start:end]


def split_title(blocks: list[Block]) -> tuple[str, list[Block]]:
    """Return the title and the other blocks. The title is not wording, since a redesign often moves it."""
    one_top_heading = sum(block.level == 1 for block in blocks) == 1
    titles: list[int] = []
    prose = 0
    for n, block in enumerate(blocks[: min(len(blocks) - 1, _LINES_ABOVE_A_TITLE)]):
        if prose > _LONGEST_BLURB or (prose and any(named_kinds(blocks[title].text) for title in titles)):
            break
        if not _may_be_a_title(block) or is_wrapped(block, blocks[n + 1]):
            prose += block.prose
        elif (block.level == 1 and one_top_heading) or (_is_a_name(block, n) and (not prose or block.level in (1, 2))):
            titles.append(n)
        elif not block.level:
            prose += block.prose
    if not titles:
        return "", blocks
    main = min(titles, key=lambda n: (not named_kinds(blocks[n].text), blocks[n].level or 7))
    # Above the title stand breadcrumbs, tabs and labels.
    above = [block for n, block in enumerate(blocks[:main]) if n not in titles and (block.prose or _informs(block))]
    return blocks[main].text, above + [block for n, block in enumerate(blocks) if n > main and n not in titles]


def _may_be_a_title(block: Block) -> bool:
    if len(block.text) > _LONGEST_TITLE or block.marker or split_number(block.text)[0]:
        return False
    if block.text[-1] in ".:" and (block.text.count(" ") > 5 or not (block.level or block.emphasised)):
        return False
    return not (
        _AS_A_SUBJECT.search(block.text) or (is_statement(block.text) and not block.level) or ". " in block.text
    )


def _is_a_name(block: Block, position: int) -> bool:
    kinds = named_kinds(block.text)
    is_line = block.level or block.emphasised or not block.prose
    return bool(is_line) and ("terms" in kinds or (position == 0 and bool(kinds)))


def _stands_out(block: Block) -> bool:
    return bool(block.level or block.emphasised or block.depth or named_kinds(block.text))


def _informs(block: Block) -> bool:
    text = block.text
    return block.is_row or ":" in text or text[-1] == "." or any(map(str.isdigit, text)) or is_statement(text)


def _is_a_contact(block: Block) -> bool:
    return not block.leads_away and _CONTACT.search(block.text) is not None


def _is_control(block: Block) -> bool:
    if not any(map(str.isalnum, block.text)) or is_a_widget_line(block):
        return True
    return is_interface_label(block.text) and (block.is_link or not _may_head_a_section(block))


def _may_head_a_section(block: Block) -> bool:
    return bool(block.level or block.emphasised or block.marker[:1].isalnum()) and not names_an_index(block.text)


def _is_trailing(block: Block, previous: Block) -> bool:
    if (_COPYRIGHT.search(block.text) and len(block.text) < _LONGEST_TITLE) or is_interface_label(block.text):
        return True
    if _CONTACT.search(block.text) or previous.text.endswith(":"):
        return False
    return (block.is_link and not block.continues) or bool(block.level and not block.prose and not _informs(block))


def _without_copies(blocks: list[Block]) -> list[Block]:
    """Drop the second copy of the text, which page builders print for phones."""
    counts = Counter(block.text for block in blocks)
    copied = sum(len(text) * (count - 1) for text, count in counts.items())
    if copied < _COPIED_SHARE * sum(len(block.text) for block in blocks) or not any(b.prose for b in blocks):
        return blocks
    seen: Counter[str] = Counter()
    kept = []
    for block in blocks:
        seen[block.text] += 1
        if 2 * seen[block.text] <= counts[block.text] + 1:
            kept.append(block)
    return kept
