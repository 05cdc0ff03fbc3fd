"""A paragraph of styled runs for ReportLab.

Its own `Paragraph` parses markup and measures every word again, which took most of the time of publishing a site.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from reportlab.lib.colors import Color, HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Flowable

HIGHLIGHT = HexColor("#ffefb0")
PADDING = 5  # points around a paragraph with a background
_PIECE = re.compile(r"\n|[^ \n]+| ")


class Face(NamedTuple):
    font: str
    size: float
    colour: Color
    marked: bool = False
    link: str = ""


Run = tuple[str, Face]  # words with single spaces; a newline ends the line
Line = list[tuple[str, Face, float]]  # with each stretch's width


class Paragraph(Flowable):  # type: ignore[misc]  # reportlab has no types
    width: float

    def __init__(self, runs: Iterable[Run], style: ParagraphStyle) -> None:
        super().__init__()
        self.runs, self.style = list(runs), style
        self._lines: list[Line] = []

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        if width != self.width:
            self._lines = list(_lines(self.runs, width - self.style.leftIndent - self.style.rightIndent))
        self.width, self.height = width, len(self._lines) * self.style.leading
        return self.width, self.height

    def split(self, width: float, height: float) -> list["Paragraph"]:
        """Break it across pages, never leaving just its first line behind."""
        self.wrap(self.width or width, height)  # a frame leaves its indent out of the width given here
        fitting = int(height / self.style.leading)
        if fitting >= len(self._lines):
            return [self]
        return [self._of(self._lines[:fitting]), self._of(self._lines[fitting:])] if fitting > 1 else []

    def draw(self) -> None:
        canvas, style = self.canv, self.style
        if style.backColor:
            canvas.setFillColor(style.backColor)
            canvas.rect(-PADDING, -PADDING, self.width + 2 * PADDING, self.height + 2 * PADDING, stroke=0, fill=1)
        text, last = canvas.beginText(), None
        for number, line in enumerate(self._lines):
            x, y = style.leftIndent, round(self.height - style.fontSize - number * style.leading, 2)
            x += (self.width - sum(width for _, _, width in line)) / 2 if style.alignment else 0
            for words, face, width in line:
                self._decorate(face, x, y, width)
                if face is not last:
                    text.setFont(face.font, face.size)
                    text.setFillColor(face.colour)
                text.setTextOrigin(x, y)
                text.textLine(words)
                x, last = x + width, face
        canvas.drawText(text)

    def _decorate(self, face: Face, x: float, y: float, width: float) -> None:
        if face.marked:  # underlined too, for a copy in black and white
            self.canv.setFillColor(HIGHLIGHT)
            self.canv.rect(x, y - 2.5, width, face.size + 1.5, stroke=0, fill=1)
            self.canv.setLineWidth(0.4)
            self.canv.line(x, y - 1.5, x + width, y - 1.5)
        if face.link:
            self.canv.linkURL(face.link, (x, y - 2, x + width, y + face.size), relative=1)

    def _of(self, lines: list[Line]) -> "Paragraph":
        runs = (run for line in lines for run in (*((words, face) for words, face, _ in line), ("\n", self.runs[0][1])))
        part = Paragraph(runs, self.style)
        part.width, part._lines = self.width, lines
        return part


def _lines(runs: Iterable[Run], room: float) -> Iterator[Line]:
    line: Line = []
    used = 0.0
    for word in _words(runs, room):
        width = sum(each for _, _, each in word)
        if word[0][0] == "\n" or (line and word[0][0] != " " and used + width > room):
            yield line
            line, used = [], 0.0
        if word[0][0] != "\n" and (word[0][0] != " " or (line and line[-1][0][-1] != " ")):
            for piece, face, its_width in word:
                if line and line[-1][1] is face:
                    line[-1] = line[-1][0] + piece, face, line[-1][2] + its_width
                else:
                    line.append((piece, face, its_width))
            used += width
    if line:
        yield line


def _words(runs: Iterable[Run], room: float) -> Iterator[Line]:
    """Yield each space, newline and word. A word may change face, and one too wide for a line comes in letters."""
    word: Line = []
    for text, face in runs:
        for piece in _PIECE.findall(text):
            width = _width(piece, face.font) * face.size
            if piece not in " \n" and width <= room:
                word.append((piece, face, width))
                continue
            if word:
                yield word
            word = []
            yield from ([(letter, face, _width(letter, face.font) * face.size)] for letter in piece)
    if word:
        yield word


@lru_cache(maxsize=2**16)
def _width(word: str, font: str) -> float:
    return float(stringWidth(word, font, 1))
