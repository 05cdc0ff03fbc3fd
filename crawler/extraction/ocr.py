"""Reading images of text with Tesseract, where it is installed."""

import io
import os
import subprocess
from collections.abc import Sequence
from functools import cache
from statistics import mean, median
from typing import TYPE_CHECKING

from crawler.extraction.blocks import ParsedPage
from crawler.extraction.limits import MAX_OCR_PAGES, MAX_PIXELS, check_limit
from crawler.extraction.typesetting import Word, lines_of, page_blocks
from crawler.parsing.worker import restart_clock
from domain.documents import Gap
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome

if TYPE_CHECKING:
    from PIL.Image import Image

INSTALL = "`apt install tesseract-ocr tesseract-ocr-spa`, or `brew install tesseract tesseract-lang`"
_LANGUAGE = "spa"
_SECONDS = 55  # for a page, which takes about two
_LEGIBLE = 70  # Tesseract's mean confidence, of 100; a clean scan gives over 90
_A_WORD = 30  # confidence; with less it is a speck or a part of a picture
_A_TEXT = 15  # words; a photograph yields a few
_SMALL = 1500  # pixels across, under which text made for a screen is read better enlarged


@cache
def ocr_problem() -> str | None:
    """Return why scans cannot be read on this machine and how to mend that, or None if they can."""
    try:
        listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, timeout=_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError):
        return f"Tesseract is not installed: {INSTALL}"
    return None if _LANGUAGE.encode() in listed.stdout.split() else f"Tesseract lacks Spanish: {INSTALL}"


def unread_scan(what: str) -> UnreadableDocument:
    cause = ocr_problem() or "Tesseract found no legible text"
    return UnreadableDocument(Outcome.SCANNED_PDF, f"{what} has no text of its own: it is probably a scan. {cause}")


def read_pictures(pictures: Sequence[bytes]) -> ParsedPage:
    found = [recognise(_opened(body)) for body in pictures[:MAX_OCR_PAGES]]
    missed = None in found or len(pictures) > MAX_OCR_PAGES
    blocks = page_blocks([lines_of(words) for words in found if words])
    return ParsedPage(blocks, gaps=(Gap.SCANNED_PAGES,) * missed, ocr=bool(blocks))


def _opened(body: bytes) -> "Image":
    """Return a picture as it shows on a white page."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(body), formats=("PNG", "JPEG", "WEBP", "GIF")) as opened:
            check_limit(opened.width * opened.height, MAX_PIXELS, "pixels")
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise UnreadableDocument(Outcome.TOO_LARGE, f"the document has more than {MAX_PIXELS:,} pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise UnreadableDocument(Outcome.UNREADABLE, "the picture is damaged") from None
    grey = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("L")
    return ImageOps.scale(grey, 2) if grey.width < _SMALL and 4 * grey.width * grey.height < MAX_PIXELS else grey


def recognise(picture: "Image") -> list[Word] | None:
    """Return a picture's words in reading order, in pixels; none for a photograph, and None if it cannot be read."""
    if ocr_problem():
        return None
    restart_clock()
    if (words := _words_in(picture)) is not None:
        return words
    # A sheet is often scanned upside down or on its side.
    return next(filter(None, (_words_in(picture.rotate(angle, expand=True)) for angle in (180, 270))), None)


def _words_in(picture: "Image") -> list[Word] | None:
    picture.convert("L").save(file := io.BytesIO(), "PPM")
    command = ["tesseract", "stdin", "stdout", "-l", _LANGUAGE, "-c", "tessedit_create_tsv=1"]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            command, input=file.getvalue(), capture_output=True, timeout=_SECONDS, env=environment, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    rows = [line.split("\t") for line in done.stdout.decode(errors="replace").splitlines()[1:]]
    lines = {tuple(row[2:5]): (int(row[7]), int(row[9])) for row in rows if row[0] == "4"}
    found = [row for row in rows if row[0] == "5" and row[11].strip()]
    if not found or mean(float(row[10]) for row in found) < _LEGIBLE:
        return [] if len(found) < _A_TEXT else None
    height = median(height for _, height in lines.values())
    words = []
    for row in found:
        if float(row[10]) >= _A_WORD or len(row[11]) > 1 or row[11].isdigit():
            (top, line_height), left = lines[tuple(row[2:5])], int(row[6])
            words.append(Word(row[11], left, left + int(row[8]), top + line_height / 2, height))
    return words
