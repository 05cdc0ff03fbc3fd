"""Rewriting a page's tree into what a person sees, before it is walked."""

import re
from functools import lru_cache

from lxml import etree
from lxml.etree import XPath, _Element

from crawler.extraction.glyphs import in_symbol_font, raised
from crawler.extraction.styles import Styled, rules_naming, styled_elements
from crawler.extraction.vocabulary import legal_words

STRUCK = b"line-through"
_RULE_START = re.compile(rb"[}>]([^{}<>]++)\{[^{}]*+\Z")
_SELECTED = re.compile(rb"(?:^|,)\s*+(?:(?:body|main|article) )?\w*+[.#]([\w-]{1,60}+)\s*+(?=,|\Z)")
_LONGEST_RULE = 400  # bytes
_MOST_RULES = 50
_TELLING_STYLE = re.compile(
    r"line-through|none|hidden|-\d{3}|font-size\s*:\s*(?:[0.]|1p)|opacity|transparent|wingdings|symbol|super", re.I
)
_OFF_SCREEN = re.compile(r"(?:^|;)(?:left|top|right|text-indent|margin-left):-\d{3}")
_NO_SIZE = re.compile(r"(?:^|;)font-size:(?:0(?:\.0+)?(?:[a-z]+|%)?|(?:0?\.\d+|1)p[xt])(?:[;!]|$)")
_SEE_THROUGH = re.compile(r"(?:^|;)(?:opacity:0(?:\.0+)?%?|color:transparent)(?:[;!]|$)")
_MAY_APPEAR = re.compile(r"transition|animation|transform|will-change|filter|background|shadow|stroke")
_NOT_DISPLAYED = re.compile(r"display:none|visibility:hidden|(?:^|;)(?:max-)?height:[01](?:px)?(?:;|$)")
_BESIDE_A_CONTROL = XPath(
    "boolean(../*[self::button or self::input or self::label or @onclick or @role='button' or @aria-expanded"
    " or self::a[not(@href) or starts-with(@href, '#') or starts-with(@href, 'javascript')]] or ../@onclick)"
)
_BY_A_CONTROL = XPath(
    "boolean(following::text()[normalize-space()][1]/ancestor::*[self::button or self::label or @onclick"
    " or self::a[not(@href) or starts-with(@href, '#') or starts-with(@href, 'javascript')]])"
)
_TEXT_BEFORE = XPath("normalize-space(preceding::text()[normalize-space()][1])")
_OPENS = re.compile(r"tab|panel|pane|collaps|accord|acord|modal|popup|more|mas\b|cont|answer|resp|faq|step|slide|body")
_ICONS = (("✓", re.compile(r"check|tick\b|\byes\b")), ("✗", re.compile(r"times|xmark|cross|close|\bx\b|cancel")))
_A_PANEL = 2000  # characters; so much legal text is parked off the screen only until a click brings it in


def open_shadow_roots(root: _Element) -> None:
    """Put each declared shadow root in its host's place, with the host's own children in their slots."""
    for shadow in root.xpath("//template[@shadowrootmode or @shadowroot]"):
        host, shadow.tag = shadow.getparent(), "div"
        for slot in list(shadow.iter("slot")):
            assigned = [child for child in host if child is not shadow and child.get("slot") == slot.get("name")]
            if assigned:
                slot.clear(keep_tail=True)
                slot.extend(assigned)


def mark_icons(root: _Element) -> None:
    """Write out the tick or the cross that is all a table's cell holds."""
    for cell in root.xpath("//td[*][not(normalize-space())]"):
        names = " ".join(cell.xpath(".//*/@class | .//@alt | .//@aria-label | .//@data-icon | .//img/@src")).lower()
        label = str(cell.xpath("string((.//@alt | .//@aria-label)[1])"))
        cell.text = next((sign for sign, pattern in _ICONS if pattern.search(names)), label if len(label) < 4 else "")


def struck_names(body: bytes) -> list[bytes]:
    """Return the classes and ids that the page's own style sheet strikes out, without parsing it."""
    names, at = [], -1
    for _ in range(_MOST_RULES):
        if (at := body.find(STRUCK, at + 1)) < 0:
            break
        if rule := _RULE_START.search(body, max(0, at - _LONGEST_RULE), at):
            names += _SELECTED.findall(rule[1])
    return names


def style_sheet(root: _Element) -> str:
    return "".join(style.text or "" for style in root.iter("style") if style.get("media", "all") in ("all", "screen"))


def keep_what_is_seen(root: _Element, body: bytes, sheet: str = "") -> None:
    """Remove struck-out and hidden text. A closed panel stays, since a click shows it."""
    unseen = list(root.iter("s", "del", "strike"))
    unseen += (element for element in root.xpath("//*[@hidden]") if _stays_hidden(element, body))
    for styled in styled_elements(root, sheet):
        if "vertical-align:super" in styled.rules:
            _raise(styled.element)
        elif "line-through" in styled.rules or _is_hidden_by_name(styled, body, sheet):
            unseen.append(styled.element)
    for link in root.xpath("//a[starts-with(@href, '#')][starts-with(., '[')]"):
        _raise(link)
    for element in root.iter("sup"):
        _raise(element)
    for style in root.xpath("//@style"):
        if _TELLING_STYLE.search(style):
            element, rules = style.getparent(), "".join(style.lower().split())
            is_hidden = "display:none" in rules and _stays_hidden(element, body)
            if is_hidden or _is_unseen(element, rules) or _stays_see_through(element, rules, body):
                unseen.append(element)
            elif "vertical-align:super" in rules:
                _raise(element)
            elif "font-family:wingdings" in rules or "font-family:symbol" in rules:
                _as_symbol(element)
    for element in unseen:
        if element.tag not in ("html", "body"):
            element.clear(keep_tail=True)


def _is_hidden_by_name(styled: Styled, body: bytes, sheet: str) -> bool:
    """Whether a class hides an element for good: no other rule, and no script, is likely to bring it back."""
    element, name = styled.element, styled.name
    if element.get("style") or not _text(element).strip() or _OPENS.search(name.lower()):
        return False
    if len(element.get("class", "").split()) + ("id" in element.attrib) > 1:
        return False  # "hidden md:block" shows on a wide screen
    if "none" not in styled.rules and "hidden" not in styled.rules.replace("overflow:hidden", ""):
        sizes_its_children = "font-size:0" in styled.rules and len(element) > 0
        return not sizes_its_children and _is_unseen(element, styled.rules) and rules_naming(name, sheet) <= 1
    return _stays_hidden(element, body) and rules_naming(name, sheet) <= 1


def _stays_hidden(element: _Element, body: bytes) -> bool:
    """Whether a hidden element is link spam, or a passage in running text with nothing near it to click on."""
    if len(element.keys()) > 1 or element.tag not in ("p", "li", "span", "div"):
        return False
    if len(text := _text(element)) >= _A_PANEL or element.get("hidden") == "until-found":
        return False
    if element.xpath("count(.//a[starts-with(@href, 'http')]) > 2") and not legal_words(text):
        return True
    if _BESIDE_A_CONTROL(element):
        return False
    if b"<script" not in body:
        return True
    # A script may open it from the title before it, or from a "Leer más" after it.
    follows_running_text = element.tag == "span" or str(_TEXT_BEFORE(element)).endswith(".")
    return element.tag != "div" and "id" not in element.attrib and follows_running_text and not _BY_A_CONTROL(element)


def _stays_see_through(element: _Element, rules: str, body: bytes) -> bool:
    """Whether transparent text is not about to fade in: it is amid a sentence that shows, or nothing can move it."""
    if element.keys() != ["style"] or element.tag not in ("p", "li", "span") or len(element):
        return False
    if not _SEE_THROUGH.search(rules) or _MAY_APPEAR.search(rules) or _BESIDE_A_CONTROL(element):
        return False
    if element.tag == "span" and element.xpath("../text()[normalize-space()]"):
        return True
    return not _can_move(body)


@lru_cache(maxsize=1)
def _can_move(body: bytes) -> bool:
    return bool(re.search(rb"<script|stylesheet|animation", body, re.I))


def _is_unseen(element: _Element, rules: str) -> bool:
    if "line-through" in rules or (_NO_SIZE.search(rules) and not element.xpath("*[@style or @class]")):
        return True
    if _OFF_SCREEN.search(rules) and ("absolute" in rules or "fixed" in rules or "indent:-" in rules):
        return len(text := _text(element)) < _A_PANEL or not legal_words(text)
    if not _NOT_DISPLAYED.search(rules) or ("height:" in rules and "hidden" not in rules and "none" not in rules):
        return False
    if element.xpath("boolean(.//a[starts-with(@href, 'http')])") and not legal_words(_text(element)):
        return element.keys() == ["style"] or element.xpath("count(.//a) > 2") is True  # link spam
    # No script can find a bare paragraph to show it, unless from a control beside it.
    is_bare = element.tag in ("p", "li", "span") and element.keys() == ["style"]
    return is_bare and not _BESIDE_A_CONTROL(element)


def _raise(element: _Element) -> None:
    if (mark := raised(text := _text(element))) != text:
        element.clear(keep_tail=True)
        element.text = mark


def _as_symbol(element: _Element) -> None:
    if len(text := _text(element).strip()) == 1:
        element.clear(keep_tail=True)
        element.text = in_symbol_font(text)


def _text(element: _Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
