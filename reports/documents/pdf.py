"""Setting a one-file report as a PDF, so that the two can never say different things. It needs no browser."""

import re
import unicodedata
from collections.abc import Iterator

from lxml import etree

from domain.text import printable
from reports.documents.layout import (
    LEFT,
    PADDING,
    RIGHT,
    SOFT,
    Face,
    Row,
    Run,
    Style,
    beside,
    framed,
    paragraph,
    rule,
    write_pdf,
)

ACCENT, LINK = "9c1f1a", "17497f"
LABEL_WIDTH, GRADE_WIDTH, INDENT = 100, 62, 24  # points
_BODY, _QUOTE = Style(), Style(Face("Times-Roman", 11), 14.5)
# By class or, failing that, by tag.
_STYLES = {
    "kicker": Style(Face("Helvetica-Bold", 8.5, ACCENT)),
    "meta": Style(Face(size=8.5, colour=SOFT), 12),
    "name": Style(Face("Times-Bold", 13), 17),
    "notice": Style(before=12, after=12, background="fdf3dc"),
    "text": _QUOTE,
    "h1": Style(Face("Times-Bold", 26), 30, after=8),
    "h2": Style(Face("Times-Bold", 16), 20, before=18),
    "h3": Style(Face("Times-Bold", 13), 16, before=12),
    "blockquote": _QUOTE._replace(inset=12),
    "dt": Style(Face(size=8, colour=SOFT), 10, after=0),
    "dd": _BODY,
    "p": _BODY,
}
# Points that must be left on the page, so that no title ends one.
_ROOM = {"h2": 150, "h3": 120, "article": 70, "li": 70, "finding": 78, "dt": 40}
_GRADE = Style(Face("Times-Bold", 40), 48, centred=True)
_SLANTED = {"Helvetica": "Helvetica-Oblique", "Times-Roman": "Times-Italic"}
_BOLD = {"Helvetica": "Helvetica-Bold", "Times-Roman": "Times-Bold"}
_SPACES, _SPACES_IN_A_LINE = re.compile(r"\n[ \n]*| [ \n]+"), re.compile(r"  +")
_UNUSUAL = re.compile("[^ -~\xa0-\xff\n]+")
_UNSEEN = ("Mn", "Me", "Cf")  # accents and joiners
_SIGNS = {"→": "->", "←": "<-", "≥": ">=", "≤": "<=", "✓": "[v]", "✗": "[x]", "⁄": "/"}
_BULLETS = str.maketrans(dict.fromkeys("●▪■◦○►▸➢‣⁃\uf0b7", "•") | dict.fromkeys("‐‑‒−", "-") | _SIGNS)


def as_pdf(report: str) -> bytes:
    """Render the HTML report as a PDF. The same report always gives the same bytes."""
    text = printable(report).replace("\t", " ").replace("\r", " ")
    page = etree.fromstring(text, etree.HTMLParser(remove_comments=True))
    language = page.get("lang", "es")[:2]
    title = _spelled_out(page.findtext(".//title") or "", language)
    return write_pdf(_rows(page, LEFT, language), title, page.get("lang"))


def _rows(parent: etree._Element, left: float, language: str) -> Iterator[Row]:
    for element in parent:
        classes = element.get("class", "").split()
        if "screen" in classes:
            continue
        yield from (Row(0, room=_ROOM[name]) for name in (*classes, element.tag) if name in _ROOM)
        if element.tag in _STYLES:
            yield from _paragraph(element, left, RIGHT, language)
        elif element.tag == "table":
            for label, cell in element.iterfind("tbody/tr"):
                yield Row(PADDING)
                yield from beside(
                    _paragraph(label, left + PADDING, left + LABEL_WIDTH - PADDING, language),
                    _paragraph(cell, left + LABEL_WIDTH + PADDING, RIGHT - PADDING, language),
                )
                yield from (Row(4), rule(left, RIGHT))
            yield Row(8)
        elif "verdict" in classes:
            letter = paragraph(((_text(element[0]).strip(), _GRADE.face),), _GRADE, left, left + GRADE_WIDTH)
            words = _rows(element[1], left + GRADE_WIDTH + PADDING, language)
            yield from (Row(PADDING), framed(beside(letter, words), left, RIGHT + PADDING), Row(8))
        elif "finding" in classes:
            yield from (Row(9), *_rows(element, left + INDENT, language))
        else:
            if element.tag in ("article", "li"):
                yield from (Row(4), rule(left, RIGHT), Row(6))
            yield from _rows(element, left, language)


def _paragraph(element: etree._Element, left: float, right: float, language: str) -> tuple[Row, ...]:
    names = (*element.get("class", "").split(), element.tag)
    style = next((_STYLES[name] for name in names if name in _STYLES), _BODY)
    spaces = _SPACES_IN_A_LINE if style.face is _QUOTE.face else _SPACES  # a quotation keeps its lines
    runs: list[Run] = []
    for text, face in _runs(element, style.face):
        if text:
            words = spaces.sub(" ", _spelled_out(text, language))
            runs.append((words.lstrip(" ") if runs and runs[-1][0][-1:] in " " else words, face))
    return paragraph(tuple(runs), style, left, right)


def _runs(element: etree._Element, face: Face) -> Iterator[tuple[str | None, Face]]:
    yield element.text, face
    for child in element:
        classes = child.get("class", "").split()
        if "tag" in classes:
            yield f"[{_text(child)}]", face._replace(font=_BOLD.get(face.font, face.font))
        elif child.tag == "br":
            yield " ", face
        elif "screen" not in classes:
            yield from _runs(child, _face_of(child, face))
        yield child.tail, face


def _text(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _face_of(element: etree._Element, face: Face) -> Face:
    match element.tag:
        case "strong" | "em":
            return face._replace(font=(_BOLD if element.tag == "strong" else _SLANTED).get(face.font, face.font))
        case "mark":
            return face._replace(marked=True)
        case "code":
            return face._replace(font="Courier")
        case "small":
            return face._replace(size=_STYLES["meta"].face.size, colour=SOFT)
        case "a" if element.get("href", "").startswith(("https://", "http://", "mailto:")):
            return face._replace(colour=LINK, link=element.get("href", ""))
    return face


def _spelled_out(text: str, language: str) -> str:
    """Replace each character that the standard fonts lack with its name, so that a quotation loses nothing."""

    def spelled(found: re.Match[str]) -> str:
        if _is_western(found[0]):
            return found[0]
        import emoji  # its tables take a while to load, and few reports need them

        return "".join(map(_western, emoji.demojize(found[0], ("[", "]"), language).replace("_", " ")))

    return _UNUSUAL.sub(spelled, text)


def _western(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character).translate(_BULLETS)
    bare = "".join(each for each in unicodedata.normalize("NFKD", plain) if unicodedata.category(each) not in _UNSEEN)
    named = f"[{unicodedata.name(character, f'U+{ord(character):04X}').lower()}]"
    return next((form for form in (character, plain, bare) if _is_western(form)), named)


def _is_western(text: str) -> bool:
    return text.encode("cp1252", "ignore").decode("cp1252") == text
