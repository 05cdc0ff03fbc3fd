"""Setting a one-file report as a PDF, so that the two can never say different things. It needs no browser."""

import re
import unicodedata
from collections.abc import Iterator
from io import BytesIO
from threading import Lock
from typing import Any

from lxml import html
from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import CondPageBreak, Flowable, HRFlowable, Indenter, SimpleDocTemplate, Table

from domain.text import printable
from reports.documents.paragraphs import Face, Paragraph, Run

MARGIN = 62  # points, about 22 mm, on the letter paper that Chile uses
INK, SOFT, RULE, ACCENT = map(HexColor, ("#1d1b18", "#5d574e", "#cfc8b9", "#9c1f1a"))  # not parsed at each use
_BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=9.5, leading=13.5, spaceAfter=5, textColor=INK)
_TITLE = ParagraphStyle("title", _BODY, fontName="Times-Bold")
_QUOTE = ParagraphStyle("quote", _BODY, fontName="Times-Roman", fontSize=11, leading=14.5)
# By class or, failing that, by tag.
_STYLES = {
    "kicker": ParagraphStyle("kicker", _BODY, fontName="Helvetica-Bold", fontSize=8.5, textColor=ACCENT),
    "meta": ParagraphStyle("meta", _BODY, fontSize=8.5, leading=12, textColor=SOFT),
    "name": ParagraphStyle("name", _TITLE, fontSize=13, leading=17),
    "notice": ParagraphStyle("notice", _BODY, backColor=HexColor("#fdf3dc"), spaceBefore=10, spaceAfter=11),
    "text": _QUOTE,
    "h1": ParagraphStyle("h1", _TITLE, fontSize=26, leading=30, spaceAfter=8),
    "h2": ParagraphStyle("h2", _TITLE, fontSize=16, leading=20, spaceBefore=18),
    "h3": ParagraphStyle("h3", _TITLE, fontSize=13, leading=16, spaceBefore=12),
    "blockquote": ParagraphStyle("blockquote", _QUOTE, leftIndent=12, rightIndent=12),
    "dt": ParagraphStyle("dt", _BODY, fontSize=8, leading=10, spaceAfter=0, textColor=SOFT),
    "dd": _BODY,
    "p": _BODY,
}
# Points that must be left on the page, so that no title ends one. Keeping paragraphs together would set each twice.
_ROOM = {"h2": 150, "h3": 120, "article": 70, "li": 70, "finding": 45, "dt": 40}
_GRADE = ParagraphStyle("grade", _TITLE, fontSize=40, leading=44, alignment=1)
LINK = HexColor("#17497f")
_SLANTED = {"Helvetica": "Helvetica-Oblique", "Times-Roman": "Times-Italic"}
_BOLD = {"Helvetica": "Helvetica-Bold", "Times-Roman": "Times-Bold"}
_SPACES, _SPACES_IN_A_LINE = re.compile(r"[ \n]+"), re.compile(r" +")
_UNUSUAL = re.compile("[^ -~\xa0-\xff\n]+")
_UNSEEN = ("Mn", "Me", "Cf")  # accents and joiners
_SIGNS = {"→": "->", "←": "<-", "≥": ">=", "≤": "<=", "✓": "[v]", "✗": "[x]", "⁄": "/"}
_BULLETS = str.maketrans(dict.fromkeys("●▪■◦○►▸➢‣⁃\uf0b7", "•") | dict.fromkeys("‐‑‒−", "-") | _SIGNS)
_ONE_AT_A_TIME = Lock()  # ReportLab keeps its state in modules
rl_config.useA85 = 0  # spelling each page in ASCII only makes it slower and larger


def as_pdf(report: str) -> bytes:
    """Render the HTML report as a PDF. The same report always gives the same bytes."""
    page = html.document_fromstring(re.sub("[\t\r]", " ", printable(report)))
    language = page.get("lang", "es")[:2]
    for element in page.iter():
        element.text, element.tail = (
            _spelled_out(element.text or "", language),
            _spelled_out(element.tail or "", language),
        )
    title, output = page.findtext(".//title") or "", BytesIO()

    def footer(canvas: Any, _: Any) -> None:
        canvas.setFont("Helvetica", 8)
        canvas.setFillColor(SOFT)
        canvas.drawString(MARGIN, MARGIN / 2, title[:100])
        canvas.drawRightString(LETTER[0] - MARGIN, MARGIN / 2, str(canvas.getPageNumber()))

    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), MARGIN)
    with _ONE_AT_A_TIME:
        document = SimpleDocTemplate(
            output, pagesize=LETTER, title=title, author="Letra Chica", lang=page.get("lang"), invariant=True, **margins
        )
        document.build(list(_blocks(page)), onFirstPage=footer, onLaterPages=footer)
    return output.getvalue()


def _blocks(parent: html.HtmlElement) -> Iterator[Flowable]:
    for element in parent:
        if "screen" in element.classes:
            continue
        if room := next((_ROOM[name] for name in (*element.classes, element.tag) if name in _ROOM), 0):
            yield CondPageBreak(room)
        if element.tag in _STYLES:
            yield _paragraph(element)
        elif element.tag == "table":
            rows = [[_paragraph(cell) for cell in row] for row in element.iterfind("tbody/tr")]
            yield _table(rows, 100, [("LINEBELOW", (0, 0), (-1, -1), 0.5, RULE)])
        elif "verdict" in element.classes:
            letter = Paragraph(
                [(element[0].text_content().strip(), Face(_GRADE.fontName, _GRADE.fontSize, INK))], _GRADE
            )
            yield _table([[letter, list(_blocks(element[1]))]], 62, [("BOX", (0, 0), (-1, -1), 1, INK)])
        elif "finding" in element.classes:
            yield from (Indenter(24), *_blocks(element), Indenter(-24))
        else:
            if element.tag in ("article", "li"):
                yield HRFlowable(width="100%", thickness=0.5, color=RULE, spaceBefore=4, spaceAfter=6)
            yield from _blocks(element)


def _table(rows: list[list[Any]], first_column: int, lines: list[Any]) -> Table:
    style = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("TOPPADDING", (0, 0), (-1, -1), 5),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 5),
        *lines,
    ]
    widths = [first_column, LETTER[0] - 2 * MARGIN - 12 - first_column]  # a frame keeps 6 points on each side
    return Table(rows, widths, style=style, spaceBefore=6, spaceAfter=8, splitInRow=True)


def _paragraph(element: html.HtmlElement) -> Paragraph:
    style = next((_STYLES[name] for name in (*element.classes, element.tag) if name in _STYLES), _BODY)
    spaces = _SPACES_IN_A_LINE if style.fontName == _QUOTE.fontName else _SPACES  # a quotation keeps its lines
    runs = _runs(element, Face(style.fontName, style.fontSize, style.textColor))
    return Paragraph(((spaces.sub(" ", text), face) for text, face in runs if text), style)


def _runs(element: html.HtmlElement, face: Face) -> Iterator[Run]:
    yield element.text or "", face
    for child in element:
        classes = child.get("class", "").split()
        if "tag" in classes:
            yield f"[{child.text_content()}]", face._replace(font=_BOLD.get(face.font, face.font))
        elif child.tag == "br":
            yield " ", face
        elif "screen" not in classes:
            yield from _runs(child, _face_of(child, face))
        yield child.tail or "", face


def _face_of(element: html.HtmlElement, face: Face) -> Face:
    match element.tag:
        case "strong" | "em":
            return face._replace(font=(_BOLD if element.tag == "strong" else _SLANTED).get(face.font, face.font))
        case "mark":
            return face._replace(marked=True)
        case "code":
            return face._replace(font="Courier")
        case "small":
            return face._replace(size=_STYLES["meta"].fontSize, colour=SOFT)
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
