"""Pages of any format to one document's clauses."""

from collections.abc import Sequence
from dataclasses import replace

from crawler.extraction.blocks import Block, ParsedPage
from crawler.extraction.chunking import clauses_from
from crawler.extraction.decoding import decode, repair
from crawler.extraction.docx import docx_blocks, docx_pictures, shows_a_scan
from crawler.extraction.formats import Format, sniff
from crawler.extraction.glyphs import as_seen
from crawler.extraction.kinds import page_kind
from crawler.extraction.limits import MAX_BYTES, MAX_CHARACTERS, check_limit
from crawler.extraction.mhtml import saved_page
from crawler.extraction.ocr import read_pictures, unread_scan
from crawler.extraction.personal import without_emails, without_the_visitor
from crawler.extraction.plain_text import text_blocks
from crawler.extraction.trimming import split_title
from crawler.extraction.web_page import read_html, read_markdown
from domain.documents import Extraction, Gap, Page
from domain.errors import UnreadableDocument
from domain.language import detect_language
from domain.outcomes import Outcome

# Raise it with any change that may cut a page differently: stored snapshots are then read again before a comparison.
EXTRACTOR_VERSION = "7"
_A_COVER = 1500  # characters; a Word file with less may only wrap its scans


def extract(pages: Sequence[Page], *, selector: str | None = None, container: str | None = None) -> Extraction:
    """Return the clauses of one document, which may be spread over several pages.

    `selector` is the operator's CSS selector for the body, and `container` what the last extraction returned.
    Raises `UnreadableDocument` for a scan that cannot be read, a damaged file or one past a limit.
    """
    return extraction_of([parse_page(page, selector, container) for page in pages] or [ParsedPage([])])


def extraction_of(pages: Sequence[ParsedPage]) -> Extraction:
    """Return the document that these pages make. Equal pages give an equal one, so the crawler may stop at them."""
    check_limit(sum(len(block.text) for page in pages for block in page.blocks), MAX_CHARACTERS, "characters")
    titled = [split_title(without_the_visitor(_as_seen(page.blocks))) for page in pages]
    clauses = clauses_from([block for _, blocks in titled for block in blocks])
    title, first = titled[0][0], pages[0]
    return Extraction(
        clauses=tuple(clauses),
        kind=page_kind(clauses, title, first.around),
        title=without_emails(title or first.around.title),
        language=detect_language(" ".join(clause.text for clause in clauses)),
        container=first.container,
        truncated=any(Gap.CUT_OFF in page.gaps for page in pages),
        gaps=_gaps(pages),
        ocr=any(page.ocr for page in pages),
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
            return _read_docx(page.body)
        case Format.PDF:
            from crawler.extraction.pdf import read_pdf  # a crawl seldom needs pdfium

            return read_pdf(page.body)
        case Format.PICTURE:
            if (picture := read_pictures([page.body])).gaps:
                raise unread_scan("the picture")
            return picture
        case Format.TEXT:
            check_limit(len(text := decode(page.body)), MAX_CHARACTERS, "characters")
            return ParsedPage(text_blocks(repair(text)))
        case Format.BINARY:
            message = "the file is not HTML, PDF, DOCX, Markdown, plain text or a picture"
            raise UnreadableDocument(Outcome.UNREADABLE, message)


def _read_docx(body: bytes) -> ParsedPage:
    blocks = docx_blocks(body)
    if sum(len(block.text) for block in blocks) >= _A_COVER and not shows_a_scan(body):
        return ParsedPage(blocks)
    scans = read_pictures(docx_pictures(body))
    return replace(scans, blocks=blocks + scans.blocks)


def _as_seen(blocks: list[Block]) -> list[Block]:
    seen = ((block, as_seen(block.text)) for block in blocks)
    return [block if text is block.text else replace(block, text=text) for block, text in seen if text]


def _gaps(pages: Sequence[ParsedPage]) -> tuple[Gap, ...]:
    """Return the pages' gaps, less the links and pictures that follow as pages of their own."""
    gaps = {gap for page in pages for gap in page.gaps if len(pages) == 1 or gap is not Gap.LINKED_PARTS}
    if any(page.ocr for page in pages) and not any(
        Gap.SCANNED_PAGES in page.gaps for page in pages if not page.around.is_web_page
    ):
        gaps.discard(Gap.SCANNED_PAGES)
    return tuple(gap for gap in Gap if gap in gaps)
