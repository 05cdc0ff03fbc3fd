"""A Word document to blocks, as Word shows it with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from crawler.extraction.blocks import BULLET, Block
from crawler.extraction.glyphs import in_symbol_font, raised
from crawler.extraction.limits import MAX_BYTES, MAX_TAGS, check_limit
from crawler.extraction.list_numbers import marker
from crawler.extraction.rows import row_text
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome
from domain.text import clean

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a text box's second copy
_HEADING_STYLE = re.compile(r"(?:heading|t[ií]?tulo|[uü]?berschrift) ?([1-6])|(?:title|t[ií]?tulo|titel)$", re.I)
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "bullet": BULLET}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_UNSEEN = ("vanish", "strike", "dstrike")
_ON = ("1", "true", "on")
_DAMAGE = (zipfile.BadZipFile, zlib.error, etree.LxmlError, KeyError, EOFError, RuntimeError, ValueError, OSError)
_PICTURE = re.compile(r"word/media/[^/]+\.(?:png|jpe?g|gif|webp)", re.I)
_EXTENT = re.compile(rb'<wp:extent cx="(\d{1,12})" cy="(\d{1,12})"')
_A_SCAN = 100 * 360_000**2  # 100 cm², in Word's units
_A_PICTURE = 20_000  # bytes; a logo has fewer, and a page of text more


def docx_blocks(body: bytes) -> list[Block]:
    """Return the body's blocks, and after them those of its footnotes and endnotes."""
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            document = _part(archive, "word/document.xml")
            numbering, styles, *notes = (
                _part(archive, name) if name in archive.namelist() else etree.Element("none")
                for name in (f"word/{part}.xml" for part in ("numbering", "styles", "footnotes", "endnotes"))
            )
    except _DAMAGE:
        raise UnreadableDocument(Outcome.UNREADABLE, "the file is not a Word document, or is damaged") from None
    reader = _Reader(_Lists(numbering), styles)
    return [block for part in (document, *notes) for block in reader.blocks(part) if block.text]


def shows_a_scan(body: bytes) -> bool:
    """Whether a document that `docx_blocks` has read shows a picture as large as a good part of a page."""
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        sizes = _EXTENT.findall(_read(archive, "word/document.xml"))
    return any(int(width) * int(height) >= _A_SCAN for width, height in sizes)


def docx_pictures(body: bytes) -> list[bytes]:
    """Return the pictures that are large enough to be scanned pages, in the order in which they were added."""
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            media = [member for member in archive.infolist() if _PICTURE.fullmatch(member.filename)]
            check_limit(sum(member.file_size for member in media), 2 * MAX_BYTES, "bytes of pictures once unpacked")
            media.sort(key=lambda member: (len(member.filename.rpartition(".")[0]), member.filename))
            return [_read(archive, member.filename) for member in media if member.file_size > _A_PICTURE]
    except _DAMAGE:
        raise UnreadableDocument(Outcome.UNREADABLE, "the Word document's pictures are damaged") from None


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    check_limit(archive.getinfo(name).file_size, MAX_BYTES, "bytes once unpacked")
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile  # Word writes no other, and only these unpack in bounded steps
    with archive.open(name) as part:
        return part.read(MAX_BYTES)


def _part(archive: zipfile.ZipFile, name: str) -> etree._Element:
    content = _read(archive, name)
    check_limit(content.count(b"<") - content.count(b"</"), 2 * MAX_TAGS, "tags")
    part = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    etree.strip_elements(part, _FALLBACK, f"{_W}moveFrom", f"{_W}del")
    return part


class _Lists:
    """Numbers the items of lists. Word stores only which list a paragraph is in."""

    def __init__(self, numbering: etree._Element) -> None:
        formats = {
            abstract.get(f"{_W}abstractNumId"): [_value(level, "numFmt") for level in abstract.iter(f"{_W}lvl")]
            for abstract in numbering.iter(f"{_W}abstractNum")
        }
        self._formats = {
            instance.get(f"{_W}numId"): formats.get(_value(instance, "abstractNumId"), [])
            for instance in numbering.iter(f"{_W}num")
        }
        self._counts: dict[str, list[int]] = {}

    def next_marker(self, name: str, level: int) -> str:
        counts = (self._counts.get(name, []) + [0] * (level + 1))[: level + 1]
        counts[level] += 1
        self._counts[name] = counts
        style = _STYLES.get("".join(self._formats.get(name, [])[level : level + 1]))
        if style is None:
            return "".join(f"{max(count, 1)}." for count in counts)
        return BULLET if style == BULLET else marker(counts[level], style)


class _Reader:
    def __init__(self, lists: _Lists, styles: etree._Element) -> None:
        self._lists = lists
        self._styles = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}

    def blocks(self, parent: etree._Element) -> Iterator[Block]:
        header: list[str] = []
        for element in parent:
            if element.tag == f"{_W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{_W}tr" and len(cells := element.findall(f"{_W}tc")) > 1:
                texts = [" ".join(block.text for block in self.blocks(cell)).strip() for cell in cells]
                yield Block(row_text(texts, header), is_row=True)
                header = header or texts
            else:
                yield from self.blocks(element)

    def _paragraph(self, paragraph: etree._Element) -> Iterator[Block]:
        """Yield a block for each line that a break ends, and then the blocks of its text boxes."""
        style = _value(paragraph, f"pPr/{_W}pStyle")
        boxes = paragraph.findall(f".//{_W}txbxContent")
        boxed = {run for box in boxes for run in box.iter(f"{_W}r")}
        lines, plain_lines = [""], set()
        for run in paragraph.iter(f"{_W}r"):
            if run not in boxed and not any(self._is_set(name, run, style) for name in _UNSEEN):
                for position, piece in enumerate(_text(run).split("\n")):
                    lines += [""] * bool(position)
                    lines[-1] += piece
                    if piece.strip() and not self._is_set("b", run, style):
                        plain_lines.add(len(lines) - 1)
        heading = _HEADING_STYLE.match(style)
        numbered = paragraph if paragraph.find(f"{_W}pPr/{_W}numPr") is not None else self._styles.get(style, paragraph)
        name, level = (_value(numbered, f"pPr/{_W}numPr/{_W}{field}") for field in ("numId", "ilvl"))
        depth = 0 if name in ("", "0") else 1 + (int(level) if level in tuple("012345678") else 0)
        number = self._lists.next_marker(name, depth - 1) if depth else ""
        for n, line in enumerate(lines):
            if text := clean(line):
                continues = n > 0 and bool(lines[n - 1].strip())
                yield Block(
                    text, int(heading[1] or 1) if heading else 0, n not in plain_lines, number, depth, continues
                )
                number = ""
        for box in boxes:
            if next(box.iterancestors(f"{_W}p")) is paragraph:
                yield from self.blocks(box)

    def _is_set(self, name: str, run: etree._Element, paragraph_style: str) -> bool:
        """Whether a run has a property: its own, else its style's, else its paragraph's style's."""
        for holder in (run, self._styles.get(_value(run, f"rPr/{_W}rStyle")), self._styles.get(paragraph_style)):
            if holder is not None and (value := _value(holder, f"rPr/{_W}{name}", "1")):
                return value in _ON
        return False


def _text(run: etree._Element) -> str:
    text = "".join(map(_characters, run))
    fonts = run.find(f"{_W}rPr/{_W}rFonts")
    if fonts is not None and fonts.get(f"{_W}ascii", "").startswith(("Wingdings", "Symbol")):
        return in_symbol_font(text)
    return raised(text) if _value(run, f"rPr/{_W}vertAlign") == "superscript" else text


def _characters(part: etree._Element) -> str:
    if part.tag == f"{_W}t":
        return (part.text or "").replace("\n", " ")
    if part.tag == f"{_W}sym" and re.fullmatch("[0-9A-Fa-f]{4}", code := part.get(f"{_W}char", "")):
        return chr(0xF000 | int(code, 16) & 0xFF)
    return _CHARACTERS.get(str(part.tag), "")


def _value(parent: etree._Element, path: str, when_bare: str = "") -> str:
    element = parent.find(_W + path)
    return "" if element is None else element.get(f"{_W}val", when_bare)
