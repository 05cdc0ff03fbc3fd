"""What a web page shows to be missing from its markup. Each gap costs a browser or an A, so the signs are strict."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from lxml.etree import XPath, _Element

from crawler.extraction.boilerplate import Role, role_of
from crawler.extraction.elements import opens_a_panel
from crawler.extraction.indexes import names_an_index
from crawler.extraction.vocabulary import is_interface_label, named_kinds, plain, unfolds
from domain.documents import Gap, Page
from domain.text import clean, split_number

FRAME = "unread-frame"  # the tag that marks where a framed document stood
_AN_OPENING = 4000  # characters; a longer text is the document itself, whatever it links or folds
_A_SUMMARY = 1500
_A_CAPTION = 600
_NEIGHBOURS = 600  # characters that a wrapper may add to the body and still be the document's own
_MOST_LOOKED_AT = 300  # elements of one sort
_A_LABEL = 150  # characters
_NOT_THE_DOCUMENTS = (Role.BOILERPLATE, Role.DIALOG, Role.CONSENT, Role.SUSPECT, Role.UNSEEN)
_FRAMED_TEXT = re.compile(
    r"\.(?:pdf|docx?)\b|/document/|drive\.google|t[eé]rm|condi[ct]|legal|pol[ií](?:cy|tic)|tyc", re.I
)
_LOADING = re.compile(r"(?:cargando|loading)(?: [a-z]{1,12}){0,4}[ .]*")
_FETCHES = re.compile(rb"fetch\(|\.load\(|XMLHttpRequest|\.ajax\(|\$\.get\(|innerHTML|attachShadow")
_A_SCRIPT = 400  # bytes to either side of an element's name, in which a script shows that it fills it
_FILE = re.compile(r"\.(?:pdf|docx)(?:[?#]|$)|download|descarga|(?:docs|drive)\.google", re.I)
_FULL_TERMS = re.compile(r"(?:terminos|condiciones|texto|version|contrato) (?:complet|integr)[oa]s?\b|full terms")
_IS_A_SUMMARY = re.compile(r"\b(?:es|son) (?:solo )?un (?:resumen|extracto)")
_ANOTHER_TEXT = re.compile(
    r"\b(?:ley|decreto|catalogo|lista|listado|manual|guia|ficha|carta|menu|privacidad|cookies)\b"
)
# What a frame or a script's box may hold that is no part of a document.
_A_WIDGET = re.compile(
    r"(?<![a-z])(?:mapa?s?|videos?|chat|reviews?|newsletter|msg|mensaje|toast|cart|year|anio|ano|fecha|date)(?![a-z])",
    re.I,
)
_A_PANELS_NAME = re.compile(r"body|conten|panel|answer|respuesta|detalle", re.I)
_A_PARTS_NAME = re.compile(r"termin|terms|condici|legal|claus|tyc|resto|continua|seccion|capitulo|anexo", re.I)
_A_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|gif|svg)\b", re.I)
_A_PAGE = 700  # pixels; an upright picture this tall is no illustration
_FULL_TEXT = re.compile(r"resumen|extracto|complet[oa]s?\b|integr[oa]s?\b|summary|\bfull\b")
_CHAPTER = re.compile(r"(?:capitulo|chapter|parte?|seccion|section|anexo) \w")
_NAMES = [re.compile(start + rb"""([\w-]{1,60}+)["']""") for start in (rb"ById\(.", rb"\.define\(.", rb"""\(["']#""")]
_INCLUDE = re.compile(
    r"aria-busy=true|(?:data-include|w3-include-html)=|name=termly-embed|hx-trigger=load|class=otnotice"
)
_IS_HIDDEN = XPath("boolean(ancestor-or-self::*[@hidden or contains(@style, 'none')])")
_DECORATION = re.compile(r"banner|icon|logo|header|sello|badge|\.svg", re.I)
_PLACEHOLDERS = frozenset(("div", "p", "span", "section"))


def mark_frames(root: _Element) -> None:
    """Leave a mark for each frame that may hold text, which outlasts the removal of frames."""
    for frame in list(root.iter("iframe", "embed", "object")):
        source = frame.get("data-src") or frame.get("src") or frame.get("data") or ""
        is_own = source and ":" not in source[:11] and not source.startswith("//") and frame.tag == "iframe"
        is_shown = frame.get("width") not in ("0", "1") and "none" not in frame.get("style", "").partition("display")[2]
        is_named = _FRAMED_TEXT.search(f"{source.partition('?')[0]} {frame.get('title', '')}") or ".pdf" in source
        is_own = is_own and not _A_WIDGET.search(f"{source} {frame.get('title', '')}")
        if is_shown and (is_own or is_named or frame.get("srcdoc")):
            frame.clear(keep_tail=True)
            frame.tag, frame.attrib["named"] = FRAME, "yes" if is_named else ""


def gaps_in(page: Page, body: _Element, text: str, *, is_terms: bool) -> tuple[Gap, ...]:
    """Return the gaps in and beside `body`, the element from which `text` was read."""
    area = _Area(body)
    found = {
        Gap.SCANNED_PAGES: (len(text) < _A_CAPTION and _shows_terms_as_an_image(area)) or _has_a_pictured_section(area),
        Gap.CLOSED_PANELS: _has_empty_panels(area) or _has_unmarked_panels(area, page) or _is_folded(area, page, text),
        Gap.SCRIPT_CONTENT: not page.rendered and _awaits_content(area, page, text),
        Gap.LINKED_PARTS: len(text) < _AN_OPENING
        and (_links_chapters(area, page) or _links_full_text(area, page, text, is_terms)),
    }
    return tuple(gap for gap, is_there in found.items() if is_there)


class _Area:
    """The part of a page that belongs to the document: its body, and wrappers that add little."""

    def __init__(self, body: _Element) -> None:
        self.body = body
        self.element, most = body, _length(body) + _NEIGHBOURS
        for parent in body.iterancestors():
            if self.element.tag in ("main", "article") or parent.tag == "html" or _length(parent) > most:
                break
            self.element = parent
        self.controls: list[_Element] = []
        self.empty: list[_Element] = []  # but for a label or a spinner
        for element in self.element.iterdescendants():
            tag = str(element.tag)
            if (
                tag == "button"
                or (tag == "a" and _is_unlinked(element))
                or element.get("aria-expanded")
                or element.get("role") in ("button", "tab")
            ):
                self.controls.append(element)
            elif (tag in _PLACEHOLDERS or "-" in tag) and _is_bare(element):
                self.empty.append(element)

    def own(self, elements: list[_Element]) -> Iterator[_Element]:
        """Yield those that stand in no menu, dialog or form."""
        return filter(self._is_own, elements[:_MOST_LOOKED_AT])

    def links(self) -> Iterator[tuple[str, str]]:
        for link in self.own(self.element.xpath(".//a[@href]")):
            yield link.get("href", "").strip(), _label(link)

    def _is_own(self, element: _Element) -> bool:
        for box in (element, *element.iterancestors()):
            if box is self.element:
                break
            role = None if box.get("role") == "tablist" else role_of(box, str(box.tag))
            if role in _NOT_THE_DOCUMENTS or (role is Role.HEADER and box.getparent() is self.element):
                return False
        return True


def _has_empty_panels(area: _Area) -> bool:
    """Whether an accordion or tab has an empty panel, or several titles have no panel at all."""
    missing = 0
    for control in area.own(area.controls):
        is_closed = "false" in (control.get("aria-expanded"), control.get("aria-selected"))
        if not (is_closed and (opens_a_panel(control) or control.get("role") == "tab") and _is_a_title(control)):
            continue
        target = control.get("aria-controls") or control.get("data-bs-target") or control.get("data-target") or ""
        panels = control.xpath("//*[@id=$name]", name=target.lstrip("#")) if target else []
        if panels and _is_empty(panels[0]):
            return True
        missing += not panels and (control.get("role") == "tab" or _stands_alone(control)) and _is_unlinked(control)
    empty = area.own(area.element.xpath(".//details[summary][normalize-space() = normalize-space(summary)]"))
    return missing > 1 or any(_is_a_title(details) and details.find(".//img") is None for details in empty)


def _has_unmarked_panels(area: _Area, page: Page) -> bool:
    """Whether several titles each precede an empty box named as their content, as in a home-made accordion."""
    if page.rendered:
        return False
    boxes = area.own([box for box in area.empty if _A_PANELS_NAME.search(box.get("class", "")) and _is_empty(box)])
    titles = [title for box in boxes if (title := box.getprevious()) is not None and _is_a_title(title)]
    return sum("onclick" in title.attrib or role_of(title, "div") is Role.TOGGLE for title in titles) > 1


def _is_a_title(control: _Element) -> bool:
    label = _label(control)
    return 3 < len(label) < _A_LABEL and not names_an_index(label) and not is_interface_label(label)


def _is_unlinked(control: _Element) -> bool:
    return control.get("href", "#") == "#"


def _stands_alone(control: _Element) -> bool:
    """Whether the next text on the page is another control's, or there is none."""
    following = control.xpath("following::text()[normalize-space()][1]")
    holder = following[0].getparent() if following else None
    return holder is None or bool(not following[0].is_tail and holder.xpath("ancestor-or-self::*[@aria-expanded]"))


def _is_folded(area: _Area, page: Page, text: str) -> bool:
    """Whether the text ends at a "Ver más" button. VTEX sends nothing of what lies below such a button."""
    is_vtex = b"vtex" in page.body
    for control in area.own(area.controls):
        if unfolds(_label(control)):
            after = control.xpath("following::text()[string-length(normalize-space()) > 40][1]")
            is_last = not after or clean(after[0]) not in text
            if is_last and (is_vtex or len(text) < _AN_OPENING or text.endswith(("…", "..."))):
                return True
    return False


def _awaits_content(area: _Area, page: Page, text: str) -> bool:
    marked = [frame for frame in area.element.iter(FRAME) if frame.get("named") or len(text) < _AN_OPENING]
    marked += (element for element in area.empty if _is_an_include(element))
    if b"<script" in page.body:
        marked += (
            box for box in area.empty if _LOADING.fullmatch(plain(box.text or "").strip()) and not _IS_HIDDEN(box)
        )
        boxes = [box for box in area.empty if not (box.text or "").strip() and (box.get("id") or "-" in str(box.tag))]
        boxes = [box for box in boxes if not _A_WIDGET.search(str(box.get("id") or box.tag))]
        filled = _filled_by_scripts(page.body) if boxes else ()
        marked += (box for box in boxes if str(box.get("id") or box.tag).encode() in filled)
        marked += _unwritten_sections(area)
        marked += (box for box in area.empty[:_MOST_LOOKED_AT] if _has_a_text_placeholder(box, area))
    return any(True for _ in area.own(marked))


def _has_a_text_placeholder(box: _Element, area: _Area) -> bool:
    """Whether an empty box says where its text comes from, or ends the document and is named as a part of it."""
    if box.tag not in ("div", "section") or len(box) or (box.text or "").strip():
        return False
    source = box.get("data-src") or box.get("data-url") or box.get("data-endpoint") or ""
    if not _A_PARTS_NAME.search(f"{source} {box.get('id', '')}") or _A_PICTURE.search(source):
        return False
    return bool(source) or area.body not in box.xpath("following::text()[normalize-space()][1]/ancestor::*")


def _unwritten_sections(area: _Area) -> list[_Element]:
    """Return the last two headings, if they are numbered sections and neither has any text."""
    last = [heading for heading in area.element.iter("h2", "h3") if split_number(_label(heading))[0]][-2:]
    if len(last) < 2 or last[0].tag != last[1].tag or last[0].find(".//a") is not None:
        return []
    ending = "".join(map(_label, last)).replace(" ", "")
    return last if any(_label(box).replace(" ", "").endswith(ending) for box in (area.body, area.element)) else []


def _is_an_include(element: _Element) -> bool:
    """Whether an element is the placeholder of a library or a policy service that loads text."""
    if element.tag in ("include-fragment", "turbo-frame"):
        return element.get("src") is not None
    return any(_INCLUDE.match(f"{name}={value[:99]}") for name, value in element.items())


def _filled_by_scripts(body: bytes) -> set[bytes]:
    """Return the ids and the custom tags that a script names close to where it fetches or writes."""
    named = (found for pattern in _NAMES for found in islice(pattern.finditer(body), _MOST_LOOKED_AT))
    return {at[1] for at in named if _FETCHES.search(body, max(0, at.start() - _A_SCRIPT), at.end() + _A_SCRIPT)}


def _links_chapters(area: _Area, page: Page) -> bool:
    here, chapters = urlsplit(page.url).path.rstrip("/"), set()
    for address, label in area.links():
        if _ANOTHER_TEXT.search(plain(label)) and f"{here}/" not in address:
            continue
        if label and not address.startswith(("#", "mailto:", "tel:", "javascript:")):
            is_below = bool(here) and f"{here}/" in address and not address.partition("#")[0].endswith(f"{here}/")
            is_numbered = split_number(label)[0][:1].isalnum() or _CHAPTER.match(plain(label))
            if "#" not in address and (is_numbered or (is_below and not re.search(r"20\d\d", label))):
                chapters.add(address)
    return len(chapters) > 1


def _links_full_text(area: _Area, page: Page, text: str, is_terms: bool) -> bool:
    says_so, here = _FULL_TEXT.search(plain(text)), urlsplit(page.url).path.rstrip("/")
    for address, label in area.links():
        if _ANOTHER_TEXT.search(plain(label)):
            continue
        leads_away = "#" not in address and not (here and address.rstrip("/").endswith(here))
        if is_terms and leads_away and _FULL_TERMS.search(plain(label)):
            return True
        if _FILE.search(address):
            if _IS_A_SUMMARY.search(plain(text)):
                return True
            names_terms = "terms" in named_kinds(f"{label} {address}") or "tyc" in address.lower()
            if _FULL_TEXT.search(plain(label)) or (names_terms and (says_so or len(text) < _A_SUMMARY)):
                return True
    return False


def _shows_terms_as_an_image(area: _Area) -> bool:
    names = (
        f"{image.get('alt', '')} {image.get('src', '')[:300]}" for image in area.own(area.element.findall(".//img"))
    )
    return any("terms" in named_kinds(name) and not _DECORATION.search(name) for name in names)


def _has_a_pictured_section(area: _Area) -> bool:
    """Whether a section holds only a picture that is named as a policy or shaped as a page."""
    for image in area.own(area.element.findall(".//img")):
        name = f"{image.get('alt', '')} {image.get('src', '')[:300]}"
        width, height = (
            int(side) if re.fullmatch(r"\d{1,6}", side := image.get(each, "")) else 0 for each in ("width", "height")
        )
        is_named = not {"terms", "returns"}.isdisjoint(named_kinds(name)) and not 0 < width < _A_PAGE / 2
        if (is_named or height >= max(_A_PAGE, 1.2 * width)) and not _DECORATION.search(name):
            before = image.xpath(
                "preceding::text()[normalize-space()][1]/ancestor::*[self::h2 or self::h3 or self::h4]"
            )
            after = image.xpath("following::text()[normalize-space()][1]/ancestor::*")
            if before and (area.body not in after or any(box.tag == before[-1].tag for box in after)):
                return area.body in before[-1].iterancestors()
    return False


def _is_bare(element: _Element) -> bool:
    if len(element.text or "") >= _A_LABEL or len(element) > 1:
        return False
    return not any(len(child) or child.text or (child.tail or "").strip() for child in element)


def _is_empty(panel: _Element) -> bool:
    label = plain(_label(panel))
    return panel.find(".//img") is None and (not label or _LOADING.fullmatch(label) is not None)


def _label(element: _Element) -> str:
    return clean(str(element.xpath("string()")))


def _length(element: _Element) -> float:
    return float(element.xpath("string-length(normalize-space())"))
