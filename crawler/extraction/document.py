"""Pages of any format to one document's clauses."""

from collections.abc import Sequence

from crawler.extraction.chunking import clauses_from
from crawler.extraction.decoding import decode, repair
from crawler.extraction.docx import docx_blocks
from crawler.extraction.formats import Format, sniff
from crawler.extraction.kinds import page_kind
from crawler.extraction.limits import MAX_BYTES, MAX_CHARACTERS, check_limit
from crawler.extraction.mhtml import saved_page
from crawler.extraction.pdf import pdf_text
from crawler.extraction.plain_text import text_blocks
from crawler.extraction.trimming import split_title
from crawler.extraction.web_page import ParsedPage, read_html, read_markdown
from domain.documents import Extraction, Page
from domain.errors import UnreadableDocument
from domain.language import detect_language
from domain.outcomes import Outcome

# Raise it with any change that may cut a page differently: stored snapshots are then read again before a comparison.
EXTRACTOR_VERSION = "7"


def extract(pages: Sequence[Page], *, selector: str | None = None, container: str | None = None) -> Extraction:
    """The clauses of one document, which may be spread over several pages.

    `selector` is the operator's CSS selector for the body, and `container` what the last extraction returned.
    Raises `UnreadableDocument` for a scan, a damaged file or one past a limit.
    """
    return extraction_of([parse_page(page, selector, container) for page in pages] or [ParsedPage([])])


def extraction_of(sheets: Sequence[ParsedPage]) -> Extraction:
    """It depends on the sheets alone, which lets the crawler stop at a sheet that it has seen."""
    check_limit(sum(len(block.text) for sheet in sheets for block in sheet.blocks), MAX_CHARACTERS, "characters")
    titled = [split_title(sheet.blocks) for sheet in sheets]
    clauses = clauses_from([block for _, blocks in titled for block in blocks])
    title, first = titled[0][0], sheets[0]
    return Extraction(
        clauses=tuple(clauses),
        kind=page_kind(clauses, title, first.around),
        title=title or first.around.title,
        language=detect_language(" ".join(clause.text for clause in clauses)),
        container=first.container,
        truncated=any(sheet.truncated for sheet in sheets),
    )


def parse_page(page: Page, selector: str | None, container: str | None) -> ParsedPage:
    check_limit(len(page.body), MAX_BYTES, "bytes")
    match sniff(page):
        case Format.HTML:
            return read_html(page, selector, container)
        case Format.MHTML:
            return read_html(saved_page(page), selector, container)
        case Format.MARKDOWN:
            return read_markdown(page)
        case Format.DOCX:
            return ParsedPage(docx_blocks(page.body))
        case Format.PDF:
            text = pdf_text(page.body)
        case Format.TEXT:
            text = repair(decode(page.body, page.content_type))
        case Format.BINARY:
            raise UnreadableDocument(Outcome.UNREADABLE, "the file is not HTML, PDF, DOCX, Markdown or plain text")
    check_limit(len(text), MAX_CHARACTERS, "characters")
    return ParsedPage(text_blocks(text))
