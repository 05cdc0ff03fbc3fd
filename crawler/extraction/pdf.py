"""A PDF to blocks: its text layer, and its scanned pages where Tesseract is installed."""

import base64
import re
import threading
import zlib
from contextlib import closing, suppress

import pypdfium2

from crawler.extraction.blocks import ParsedPage
from crawler.extraction.limits import MAX_CHARACTERS, MAX_OCR_PAGES, MAX_PDF_PAGES, MAX_UNPACKED, check_limit
from crawler.extraction.ocr import ocr_problem, recognise, unread_scan
from crawler.extraction.pdf_page import PdfPage, read_page
from crawler.extraction.typesetting import Line, lines_of, page_blocks
from domain.documents import Gap
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome

_PDFIUM = threading.Lock()  # the library is not thread-safe
_LEAST_TEXT = 40  # letters
_SCALE = 300 / 72  # pixels a point, which suits Tesseract
_LONGEST_SIDE = 5000  # pixels
_STREAM = re.compile(rb"(?<!end)stream(?:\r\n?|\n)|>>\s{0,99}stream\r?\n?")
_HEXADECIMAL = re.compile(rb"[0-9a-fA-F\s]++(?=>|\Z)")
_PICTURE = re.compile(rb"/Subtype\s{0,9}/Image")
_MOST_FILTERS = 4  # one inside another


def read_pdf(body: bytes) -> ParsedPage:
    _check_unpacked_size(body)
    pages: list[list[Line]] = []
    ocr, missed, scans, length = False, False, 0, 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(body)) as document:
            check_limit(len(document), MAX_PDF_PAGES, "pages")
            document.init_forms()  # which draws the values of fields that come without a drawing
            for number in range(len(document)):
                page = read_page(document, number)
                length += sum(len(line.text) for line in page.lines)
                check_limit(length, MAX_CHARACTERS, "characters")
                scans += page.unread is not None
                scanned = [] if not page.unread else None if scans > MAX_OCR_PAGES else _scanned(document, number, page)
                pages.append(_merged(page.lines, scanned or []))
                ocr, missed = ocr or page.ocr or bool(scanned), missed or scanned is None
    except pypdfium2.PdfiumError:
        raise UnreadableDocument(Outcome.UNREADABLE, "the PDF is damaged or needs a password") from None
    blocks = page_blocks(pages)
    if sum(map(str.isalpha, "".join(block.text for block in blocks))) < _LEAST_TEXT:
        raise unread_scan("the PDF")
    return ParsedPage(blocks, gaps=(Gap.SCANNED_PAGES,) * missed, ocr=ocr)


def _scanned(document: pypdfium2.PdfDocument, number: int, read: PdfPage) -> list[Line] | None:
    """Return the lines in the page's pictures, placed as its other lines are, or None if they cannot be read."""
    if ocr_problem() or read.unread is None:
        return None
    with closing(document[number]) as page:
        scale = min(_SCALE, _LONGEST_SIDE / max(page.get_size()))
        left, _, _, top = page.get_bbox()
        words = recognise(page.render(scale, grayscale=True).to_pil())
        is_turned = bool(page.get_rotation())
    if words is None:
        return None
    for word in words:
        word.left, word.right = left + word.left / scale, left + word.right / scale
        word.middle, word.height = word.middle / scale - top, word.height / scale
    _, low, _, high = read.unread
    # What the text layer has is read better there.
    return [
        line
        for line in lines_of(words)
        if is_turned
        or (low <= -line.middle <= high and all(abs(line.middle - own.middle) > own.height / 2 for own in read.lines))
    ]


def _merged(lines: list[Line], scanned: list[Line]) -> list[Line]:
    place = next((n for n, line in enumerate(lines) if scanned and line.middle > scanned[0].middle), len(lines))
    return [*lines[:place], *scanned, *lines[place:]]


def _check_unpacked_size(body: bytes) -> None:
    """Refuse streams that unpack past the limit, before pdfium builds ten times as much from them."""
    total, end = 0, 0
    while found := _STREAM.search(body, end):
        is_picture = _PICTURE.search(body, max(end, body.rfind(b" obj", end, found.start())), found.start())
        end = body.find(b"endstream", found.end()) % (len(body) + 1)
        data = b"" if is_picture else body[found.end() : end]
        with suppress(zlib.error, ValueError):
            for _ in range(_MOST_FILTERS):
                if data.rstrip().endswith(b"~>"):
                    data = base64.a85decode(data.strip(), adobe=True)
                elif digits := _HEXADECIMAL.match(data):
                    data = bytes.fromhex(b"".join(digits[0].split()).decode())
                data = zlib.decompressobj().decompress(data, MAX_UNPACKED + 1)
                check_limit(total := total + len(data), MAX_UNPACKED, "bytes once unpacked")
