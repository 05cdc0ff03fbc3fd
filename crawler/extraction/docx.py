"""A Word document to blocks: its heading styles, lists and tables, with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from crawler.extraction.blocks import BULLET, Block
from crawler.extraction.limits import MAX_BYTES, MAX_TAGS, check_limit
from crawler.extraction.list_numbers import marker
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome
from domain.text import clean

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING_STYLE = re.compile(r"(?:heading|t[ií]?tulo|[uü]?berschrift) ?([1-6])|(?:title|t[ií]?tulo|titel)$", re.I)
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "bullet": BULLET}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}


def docx_blocks(body: bytes) -> list[Block]:
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            document = _part(archive, "word/document.xml")
            has_lists = "word/numbering.xml" in archive.namelist()
            lists = _Lists(_part(archive, "word/numbering.xml") if has_lists else etree.Element("none"))
    except (zipfile.BadZipFile, zlib.error, etree.LxmlError, KeyError, EOFError, RuntimeError, ValueError, OSError):
        raise UnreadableDocument(Outcome.UNREADABLE, "the file is not a Word document, or is damaged") from None
    return [block for block in _blocks(document, lists) if block.text]


def _part(archive: zipfile.ZipFile, name: str) -> etree._Element:
    check_limit(archive.getinfo(name).file_size, MAX_BYTES, "bytes once unpacked")
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile  # Word writes no other, and only these unpack in bounded steps
    with archive.open(name) as part:
        content = part.read(MAX_BYTES)
    check_limit(content.count(b"<") - content.count(b"</"), 2 * MAX_TAGS, "tags")
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


class _Lists:
    """Word stores which list a paragraph is in, and leaves the counting to its reader."""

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


def _blocks(parent: etree._Element, lists: _Lists) -> Iterator[Block]:
    for element in parent:
        if element.tag == f"{_W}p":
            yield _paragraph(element, lists)
        elif element.tag == f"{_W}tr" and len(cells := element.findall(f"{_W}tc")) > 1:
            texts = (" ".join(block.text for block in _blocks(cell, lists)).strip() for cell in cells)
            yield Block(" | ".join(filter(None, texts)), is_row=True)
        else:
            yield from _blocks(element, lists)


def _paragraph(paragraph: etree._Element, lists: _Lists) -> Block:
    runs = [
        (run, _text(run)) for run in paragraph.iter(f"{_W}r") if next(run.iterancestors(f"{_W}moveFrom"), None) is None
    ]
    bold = all(_value(run, f"rPr/{_W}b", "1") in ("1", "true") for run, text in runs if text.strip())
    heading = _HEADING_STYLE.match(_value(paragraph, f"pPr/{_W}pStyle"))
    block = Block(clean("".join(text for _, text in runs)), int(heading[1] or 1) if heading else 0, bold)
    name, level = (_value(paragraph, f"pPr/{_W}numPr/{_W}{field}") for field in ("numId", "ilvl"))
    if name not in ("", "0"):
        block.depth = 1 + (int(level) if level in tuple("012345678") else 0)
        block.marker = lists.next_marker(name, block.depth - 1)
    return block


def _text(run: etree._Element) -> str:
    return "".join(part.text or "" if part.tag == f"{_W}t" else _CHARACTERS.get(str(part.tag), "") for part in run)


def _value(parent: etree._Element, path: str, when_bare: str = "") -> str:
    element = parent.find(_W + path)
    return "" if element is None else element.get(f"{_W}val", when_bare)
