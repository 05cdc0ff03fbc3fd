"""Setting text in lines, and lines in pages. ReportLab writes the file.

Its own layout measures and draws word by word, which took most of the time of publishing a site.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from itertools import accumulate
from threading import Lock
from typing import NamedTuple

from reportlab import rl_config
from reportlab.lib.pagesizes import LETTER
from reportlab.pdfbase.pdfmetrics import getFont
from reportlab.pdfgen.canvas import Canvas

MARGIN = 62  # points, about 22 mm, on the letter paper that Chile uses
PADDING = 6  # points inside the margins and a cell, and around a paragraph with a background
LEFT, RIGHT = MARGIN + PADDING, int(LETTER[0]) - MARGIN - PADDING
TOP, BOTTOM = LETTER[1] - MARGIN - PADDING, MARGIN + PADDING
INK, SOFT, RULE, HIGHLIGHT = "1d1b18", "5d574e", "cfc8b9", "ffefb0"
# ReportLab numbers fonts in the order of their first use.
FONTS = ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Times-Roman", "Times-Bold", "Times-Italic", "Courier")
_ESCAPED = re.compile(rb"[^ -'*-\[\]-~]")  # brackets, backslashes and all but ASCII
_ONE_AT_A_TIME = Lock()  # ReportLab keeps its state in modules
rl_config.useA85 = 0  # spelling each page in ASCII only makes it slower and larger


class Face(NamedTuple):
    font: str = "Helvetica"
    size: float = 9.5
    colour: str = INK
    marked: bool = False
    link: str = ""


class Style(NamedTuple):
    face: Face = Face()
    leading: float = 13.5
    before: float = 0
    after: float = 5
    inset: float = 0
    background: str = ""
    centred: bool = False


class Link(NamedTuple):
    url: str
    left: float
    right: float
    top: float  # below the top of its row
    height: float


class Row(NamedTuple):
    """A strip of the page that is never split."""

    height: float
    ink: str = ""  # PDF operators, with the row's top at zero. Without any, the row is space.
    links: tuple[Link, ...] = ()
    room: float = 0  # points that must be left on the page, or it starts the next


Run = tuple[str, Face]  # words with single spaces; a newline ends the line


@lru_cache(maxsize=2048)  # reasons, articles and notices repeat from one report to the next
def paragraph(runs: tuple[Run, ...], style: Style, left: float, right: float) -> tuple[Row, ...]:
    left, right = left + style.inset, right - style.inset
    pieces = [words.encode("cp1252", "replace") for words, _ in runs]
    text, ends, edges = b"".join(pieces), list(accumulate(map(len, pieces))), [0.0]
    for piece, (_, face) in zip(pieces, runs, strict=True):
        edges[-1:] = accumulate(map(_widths(face.font, face.size).__getitem__, piece), initial=edges[-1])
    lines, rows = list(_lines(text, edges, right - left)), []
    for number, (start, end) in enumerate(lines):
        origin = left - edges[start] + ((right - left - edges[end] + edges[start]) / 2 if style.centred else 0)
        ink, links, base = [], [], style.face.size
        if style.background:
            above, below = PADDING * (number == 0), PADDING * (number == len(lines) - 1)
            size = right - left + 2 * PADDING, -above - style.leading - below - 0.5  # overlapping, to show no seam
            ink.append(_box(style.background, left - PADDING, above, *size))
        while start < end:
            run = bisect_right(ends, start)
            face, stop = runs[run][1], min(end, ends[run])
            x, width = origin + edges[start], edges[stop] - edges[start]
            if face.marked:  # underlined too, for a copy in black and white
                ink += _box(HIGHLIGHT, x, -base - 2.5, width, face.size + 1.5), _box(INK, x, -base - 1.7, width, 0.4)
            if face.link:
                links.append(Link(face.link, x, x + width, base - face.size, face.size + 2))
            ink.append(_words(text[start:stop], face, x, -base))
            start = stop
        room = 2 * style.leading if number == 0 and len(lines) > 1 else 0  # no first line is left behind alone
        rows.append(Row(style.leading, " ".join(ink) or " ", tuple(links), room))
    return Row(style.before), *rows, Row(style.after)


def rule(left: float, right: float) -> Row:
    return Row(0.5, _box(RULE, left, 0, right - left, -0.5))


def beside(label: Iterable[Row], rows: Iterable[Row]) -> Iterator[Row]:
    """Set a short label beside the start of rows that may go on to other pages."""
    side, (first, *rest) = _joined(label), list(_spaced(rows)) or [Row(0)]
    yield Row(first.height, f"{side.ink} {first.ink}", side.links + first.links, max(side.height, first.room))
    yield from rest
    yield Row(max(0, side.height - first.height - sum(row.height for row in rest)), " ")


def framed(rows: Iterable[Row], left: float, right: float) -> Row:
    whole = _joined([Row(PADDING, " "), *rows, Row(PADDING, " ")])
    return whole._replace(ink=f"{whole.ink} {_colour(INK)} RG 1 w {left} 0 {right - left} {-whole.height:.1f} re S")


def write_pdf(rows: Iterable[Row], title: str, language: str | None) -> bytes:
    """Fill pages with the rows, each page with the title and its number at the foot."""
    pages, y = [list[tuple[float, Row]]()], TOP
    for row in _spaced(rows):
        if pages[-1] and y - max(row.height, row.room) < BOTTOM:
            pages.append([])
            y = TOP
        if row.ink:
            pages[-1].append((y, row))
        y -= row.height if pages[-1] else 0
    output = BytesIO()
    with _ONE_AT_A_TIME:
        canvas = Canvas(output, LETTER, invariant=True, lang=language)
        canvas.setTitle(title)
        canvas.setAuthor("Letra Chica")
        for font in FONTS:
            canvas.setFont(font, 1)
        for number, page in enumerate(pages, 1):
            foot, face = str(number).encode(), Face(size=8, colour=SOFT)
            x = RIGHT + PADDING - sum(_widths(face.font, face.size)[digit] for digit in foot)
            ink = [_moved(row.ink, y) for y, row in page]
            ink += (
                _words(title[:100].encode("cp1252", "replace"), face, MARGIN, MARGIN / 2),
                _words(foot, face, x, MARGIN / 2),
            )
            canvas.addLiteral("\n".join(ink))
            for y, row in page:
                for link in row.links:
                    canvas.linkURL(link.url, (link.left, y - link.top - link.height, link.right, y - link.top))
            canvas.showPage()
        canvas.save()
    return output.getvalue()


def _lines(text: bytes, edges: Sequence[float], room: float) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each line. `edges` has the width of the text up to each letter."""
    start = 0
    while start < len(text):
        if text.startswith(b" ", start):
            start += 1
            continue
        end = max(start + 1, bisect_right(edges, edges[start] + room, start) - 1)
        gap = text.find(b"\n", start, end + 1)
        if gap < 0 and end < len(text):
            gap = text.rfind(b" ", start, end + 1)  # with none, a word too wide for a line is cut
        yield start, end if gap < 0 else gap
        start = end if gap < 0 else gap + 1


def _spaced(rows: Iterable[Row]) -> Iterator[Row]:
    """Keep the largest of the spaces between two rows, and none at either end."""
    space, room, started = 0.0, 0.0, False
    for row in rows:
        if not row.ink:
            space, room = max(space, row.height), max(room, row.room)
            continue
        if started and (space or room):
            yield Row(space, room=room)
        yield row
        space, room, started = 0, 0, True


def _joined(rows: Iterable[Row]) -> Row:
    height, ink, links = 0.0, [], list[Link]()
    for row in _spaced(rows):
        ink.append(_moved(row.ink, -height))
        links += (link._replace(top=link.top + height) for link in row.links)
        height += row.height
    return Row(height, " ".join(ink), tuple(links))


def _moved(ink: str, y: float) -> str:
    return f"q 1 0 0 1 0 {y:.1f} cm {ink} Q"


def _words(text: bytes, face: Face, x: float, y: float) -> str:
    spelled = _ESCAPED.sub(lambda found: b"\\%03o" % found[0][0], text).decode()
    return (
        f"BT /F{FONTS.index(face.font) + 1} {face.size} Tf {_colour(face.colour)} rg {x:.2f} {y} Td ({spelled}) Tj ET"
    )


def _box(colour: str, x: float, y: float, width: float, height: float) -> str:
    return f"{_colour(colour)} rg {x:.1f} {y:.1f} {width:.1f} {height:.1f} re f"


@lru_cache
def _colour(digits: str) -> str:
    return " ".join(f"{part / 255:.2f}" for part in bytes.fromhex(digits))


@lru_cache
def _widths(font: str, size: float) -> list[float]:
    """Return the width of each byte of Windows-1252, in points."""
    return [width * size / 1000 for width in getFont(font).widths]
