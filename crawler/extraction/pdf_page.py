"""One page of a PDF as a viewer shows it: its visible words, and the pictures that may hold more."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from statistics import median

import pypdfium2
import pypdfium2.raw as pdfium

from crawler.extraction.glyphs import in_symbol_font
from crawler.extraction.limits import MAX_CHARACTERS, check_limit
from crawler.extraction.typesetting import Line, Word, lines_of

Rectangle = tuple[float, float, float, float]  # left, bottom, right, top

_SHOWN_ON_THE_PAGE = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)
_HYPHENS = (0x02, 0xFFFE, 0xAD)  # pdfium gives the first two for one at the end of a line
_TILTED = 4  # degrees off the page's own direction
_PALE = 150  # of 255, for a colour's darkest channel; also the opacity below which ink is faint
_WHITE = 250
_SMALLEST = 1.5  # points
_THIN = 2.5  # points; a rule is no thicker
_A_PAGE_OF_TEXT = 200  # letters; a scan has at most a stamp, a header or a page number
_A_PICTURE, _A_SCAN = 0.02, 0.2  # of the page's area
_OUTLINED_TEXT = 300  # shapes on a page that has no text
_MOST_SHAPES = 5000


@dataclass(frozen=True, slots=True)
class PdfPage:
    lines: list[Line]
    unread: Rectangle | None  # the part that may hold text as a picture
    ocr: bool  # its words are a scanner's hidden layer


@dataclass(frozen=True, slots=True)
class _Ink:
    """How a run of characters is drawn."""

    angle: int
    invisible: bool
    white: bool
    faint: bool
    bold: bool
    is_symbol: bool


@dataclass(slots=True)
class _Drawn:
    text: str
    box: Rectangle
    ink: _Ink
    spaced: bool


def read_page(document: pypdfium2.PdfDocument, number: int) -> PdfPage:
    with closing(document[number]) as page:
        notes = list(_annotations(page))
        fields = [box for kind, box in notes if kind in _SHOWN_ON_THE_PAGE]
        pictures, fills, rules = _shapes(page)
        if fields:
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)  # which shows only when the page is loaded anew
    with closing(document[number]) as page, closing(page.get_textpage()) as layer:
        frame: Rectangle = page.get_bbox()
        drawn = [word for word in _drawn_words(layer) if _is_in(word.box, frame)]
    ocr = bool(pictures) and _letters([word for word in drawn if word.ink.invisible]) > _letters(drawn) / 2
    struck = [box for kind, box in notes if kind == pdfium.FPDF_ANNOT_STRIKEOUT]
    seen = [
        word
        for word in _without_watermarks(drawn)
        if (ocr or not word.ink.invisible)
        and word.box[3] - word.box[1] >= _SMALLEST
        and not (word.ink.white and not any(_is_in(word.box, box) for box in (*pictures, *fills)))
        and not any(_is_in(word.box, box) for box in struck)
        and not any(_strikes(rule, word.box) for rule in rules)
    ]
    text = "".join(word.text for word in seen)
    if sum(not (char.isprintable() and char != "\ufffd") for char in text) > len(text) / 3:
        return PdfPage([], frame, False)  # its fonts do not say which letters they draw
    unread = frame if not seen and len(fills) + len(rules) > _OUTLINED_TEXT else _scan(pictures, frame, seen)
    return PdfPage(_with_fields(seen, fields), unread, ocr)


def _annotations(page: pypdfium2.PdfPage) -> Iterator[tuple[int, Rectangle]]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        note, box, quad = pdfium.FPDFPage_GetAnnot(page, index), pdfium.FS_RECTF(), pdfium.FS_QUADPOINTSF()
        kind, lines = pdfium.FPDFAnnot_GetSubtype(note), pdfium.FPDFAnnot_CountAttachmentPoints(note)
        for line in range(lines):
            pdfium.FPDFAnnot_GetAttachmentPoints(note, line, quad)
            across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            yield kind, (min(across), min(up), max(across), max(up))
        if not lines and pdfium.FPDFAnnot_GetRect(note, box):
            yield kind, (box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top))
        pdfium.FPDFPage_CloseAnnot(note)


def _shapes(page: pypdfium2.PdfPage) -> tuple[list[Rectangle], list[Rectangle], list[Rectangle]]:
    """Return where the page has pictures, coloured areas and thin rules."""
    pictures, fills, rules = [], [], []
    kinds = (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_SHADING)
    for _, shape in zip(range(_MOST_SHAPES), page.get_objects(kinds), strict=False):
        box, holder = shape.get_bounds(), shape.container
        while holder is not None:
            box, holder = holder.get_matrix().on_rect(*box), holder.container
        if shape.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictures.append(box)
        elif box[3] - box[1] <= _THIN:
            rules.append(box)
        elif min(_colour(shape.raw)[:3]) < _WHITE:
            fills.append(box)
    return pictures, fills, rules


def _drawn_words(layer: pypdfium2.PdfTextPage) -> list[_Drawn]:
    check_limit(layer.count_chars(), MAX_CHARACTERS, "characters")
    words: list[_Drawn] = []
    raw, at, spaced, inks = layer.raw, pdfium.FS_RECTF(), True, dict[int | None, _Ink]()
    for index in range(layer.count_chars()):
        code = pdfium.FPDFText_GetUnicode(raw, index)
        char = "-" if code in _HYPHENS else chr(code) if 0 < code < 0x110000 else "\ufffd"
        if char.isspace():
            spaced = spaced or char not in "\r\n"  # pdfium also breaks the line at a raised figure
            continue
        run = pdfium.FPDFText_GetTextObject(raw, index)
        key = ctypes.addressof(run.contents) if run else None
        ink = inks.get(key) or inks.setdefault(key, _ink(raw, index, run))
        pdfium.FPDFText_GetLooseCharBox(raw, index, at)
        box = at.left, at.bottom, at.right, at.top
        last = words[-1] if words else None
        if last and not spaced and last.ink == ink and _adjoins(last.box, box, ink.angle):
            last.text += char
            last.box = _around((last.box, box))
        else:
            words.append(_Drawn(char, box, ink, spaced))
        spaced = False
    return words


def _adjoins(word: Rectangle, char: Rectangle, angle: int) -> bool:
    _, right, middle, height = _upright(word, angle)
    start, _, level, size = _upright(char, angle)
    return abs(start - right) < height and abs(level - middle) < 0.15 * height and abs(size - height) < 0.25 * height


def _ink(layer: object, index: int, run: object) -> _Ink:
    *channels, opacity = _colour(run)
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    font, mode = name.value.lower(), pdfium.FPDFTextObj_GetTextRenderMode(run)
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(layer, index, matrix)
    return _Ink(
        angle=round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360,  # of the baseline, which italics keep
        invisible=mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or not opacity,
        white=min(channels) >= _WHITE and mode == pdfium.FPDF_TEXTRENDERMODE_FILL,
        faint=min(channels) >= _PALE or opacity < _PALE,
        bold=b"bold" in font or b"black" in font,
        is_symbol=b"wingdings" in font,
    )


def _colour(shape: object) -> tuple[int, ...]:
    channels = [ctypes.c_uint() for _ in range(4)]
    known = pdfium.FPDFPageObj_GetFillColor(shape, *channels)
    return tuple(channel.value for channel in channels) if known else (0, 0, 0, 255)


def _without_watermarks(words: list[_Drawn]) -> list[_Drawn]:
    """Drop what is drawn aslant, and what is large and faint."""
    if not words:
        return []
    direction = Counter(word.ink.angle for word in words).most_common(1)[0][0]
    if _TILTED < direction % 90 < 90 - _TILTED:
        direction = 0  # a scan has nothing but its watermark
    height = median(_upright(word.box, direction)[3] for word in words)
    return [
        word
        for word in words
        if abs((word.ink.angle - direction + 180) % 360 - 180) <= _TILTED
        and not (word.ink.faint and not word.ink.white and _upright(word.box, direction)[3] > 2 * height)
    ]


def _with_fields(drawn: list[_Drawn], fields: list[Rectangle]) -> list[Line]:
    """Return the lines, with each value typed into a form in its sentence. The page stores those last."""
    typed: list[Word] = []
    words: list[Word] = []
    for word in drawn:
        text = in_symbol_font(word.text) if word.ink.is_symbol else word.text
        is_typed = any(_is_in(word.box, field) for field in fields)
        if not (is_typed and not text.strip("_.…")):  # the blank that the field covers
            placed = Word(text, *_upright(word.box, word.ink.angle), word.ink.bold, word.spaced)
            (typed if is_typed else words).append(placed)
    lines = lines_of(words)
    for value in lines_of(typed):
        level = [n for n, line in enumerate(lines) if abs(line.middle - value.middle) < 0.7 * line.height]
        if not level:
            lines.insert(next((n for n, line in enumerate(lines) if line.middle > value.middle), len(lines)), value)
            continue
        n = min(level, key=lambda n: max(lines[n].left - value.right, value.left - lines[n].right))
        for part in value.words:
            part.middle, part.height, part.spaced = lines[n].middle, lines[n].height, True
        lines[n] = Line(sorted([*lines[n].words, *value.words], key=lambda word: word.left))
    return lines


def _scan(pictures: list[Rectangle], frame: Rectangle, seen: list[_Drawn]) -> Rectangle | None:
    """Return the area of the pictures, if they take much of the page and are no background to its text."""
    large = [box for box in pictures if _area(box) > _A_PICTURE * _area(frame)]
    bare = [box for box in large if _letters([word for word in seen if _is_in(word.box, box)]) < _A_PAGE_OF_TEXT]
    return _around(bare) if sum(map(_area, bare)) > _A_SCAN * _area(frame) else None


def _upright(box: Rectangle, angle: int) -> tuple[float, float, float, float]:
    """Return a box's start, end, middle and height as a reader sees them who turns the page to read it."""
    left, bottom, right, top = box
    match round(angle / 90) % 4:
        case 0:
            return left, right, -(bottom + top) / 2, top - bottom
        case 1:
            return bottom, top, (left + right) / 2, right - left
        case 2:
            return -right, -left, (bottom + top) / 2, top - bottom
    return -top, -bottom, -(left + right) / 2, right - left


def _strikes(rule: Rectangle, box: Rectangle) -> bool:
    """Whether a rule runs through the middle of a word. An underline runs below it."""
    left, bottom, right, top = box
    level = ((rule[1] + rule[3]) / 2 - bottom) / (top - bottom)
    return 0.33 < level < 0.65 and min(right, rule[2]) - max(left, rule[0]) > 0.6 * (right - left)


def _is_in(box: Rectangle, area: Rectangle) -> bool:
    return area[0] <= (box[0] + box[2]) / 2 <= area[2] and area[1] <= (box[1] + box[3]) / 2 <= area[3]


def _around(boxes: "tuple[Rectangle, ...] | list[Rectangle]") -> Rectangle:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _area(box: Rectangle) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _letters(words: list[_Drawn]) -> int:
    return sum(len(word.text) for word in words)
