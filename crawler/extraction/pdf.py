"""The text layer of a PDF, without its running headers, footers, page numbers and hyphenation."""

import re
import threading
from collections import Counter
from contextlib import closing

from crawler.extraction.limits import MAX_CHARACTERS, MAX_PDF_PAGES, check_limit
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome
from domain.text import clean

_PDFIUM = threading.Lock()  # the library is not thread-safe
_MARGIN_LINES = 3  # at the top and at the bottom of a page
_LEAST_TEXT = 40  # letters a page; a scan has at most a stamp or a page number
_PAGE_NUMBER = re.compile(r"(?:p[aá]g(?:ina|e)?\.?|seite)?[ –-]*\d{1,3}(?: ?(?:de|of|von|/) ?\d{1,3})?[ –-]*", re.I)
_PRINTED_BY_A_BROWSER = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d{2,4}, \d\d?:\d\d\b.*|(?:https?|file)://\S+ \d+/\d+")
_HYPHENATED = re.compile(r"(?<=[^\W\d_])-\n(?=[a-záéíóúñäöü])")
_JOINED_BY_PDFIUM = re.compile("[\x02\ufffe]\\s*")  # it marks so a hyphen at the end of a line


def pdf_text(body: bytes) -> str:
    pages = [[line for line in map(clean, page.splitlines()) if line] for page in _page_texts(body)]
    text = "\n".join(line for page in _without_margins(pages) for line in page)
    if sum(map(str.isalpha, text)) < _LEAST_TEXT * max(len(pages), 1):
        raise UnreadableDocument(Outcome.SCANNED_PDF, "the PDF has no text layer: it is probably a scan")
    return _HYPHENATED.sub("", text)


def _page_texts(body: bytes) -> list[str]:
    import pypdfium2  # a crawl seldom needs it

    texts, length = [], 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(body)) as document:
            check_limit(len(document), MAX_PDF_PAGES, "pages")
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    length += layer.count_chars()
                    check_limit(length, MAX_CHARACTERS, "characters")
                    texts.append(_JOINED_BY_PDFIUM.sub("-\n", layer.get_text_range()))
    except pypdfium2.PdfiumError:
        raise UnreadableDocument(Outcome.UNREADABLE, "the PDF is damaged or needs a password") from None
    return texts


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """A running line recurs at the edge of most pages, the same but for the page's number."""
    seen: Counter[str] = Counter()
    for number, page in enumerate(pages, 1):
        seen.update({form for line in page[:_MARGIN_LINES] + page[-_MARGIN_LINES:] for form in _forms(line, number)})

    def is_running(line: str, number: int) -> bool:
        recurs = max(seen[form] for form in _forms(line, number)) >= max(2, len(pages) / 2)
        return recurs or _PAGE_NUMBER.fullmatch(line) is not None or _PRINTED_BY_A_BROWSER.fullmatch(line) is not None

    kept = []
    for number, page in enumerate(pages, 1):
        start, end = 0, len(page)
        while start < min(end, _MARGIN_LINES) and is_running(page[start], number):
            start += 1
        while end > max(start, len(page) - _MARGIN_LINES) and is_running(page[end - 1], number):
            end -= 1
        kept.append(page[start:end])
    return kept


def _forms(line: str, page_number: int) -> list[str]:
    """The line as it is, and with each number that may be the page's masked."""
    numbers = re.finditer(rf"(?<![\d.,]){page_number}(?![\d.,])", line)
    return [line, *(f"{line[: found.start()]}#{line[found.end() :]}" for found in numbers)]
