"""The limits past which a document is refused, before it can cost the night its time or memory."""

from domain.errors import UnreadableDocument
from domain.outcomes import Outcome

MAX_BYTES = 20_000_000  # a PDF with pictures; also what a DOCX may unpack to
MAX_TAGS = 200_000  # some thirty times a heavy shop page
MAX_ATTRIBUTES = 2000  # of one tag; real ones have dozens, and libxml2's time grows with their square
MAX_DEPTH = 400  # page builders nest about 50 deep, and the walk must fit Python's stack
MAX_PDF_PAGES = 300  # a bank's contract with its annexes has about 100
MAX_UNPACKED = 40_000_000  # bytes in a PDF's streams, pictures aside; 300 pages with their fonts have a quarter
MAX_OCR_PAGES = 30  # at about two seconds each; the rest are a gap
MAX_PIXELS = 40_000_000  # an A4 page at 600 dpi has 35 million
MAX_LINES = 30_000  # or paragraphs of a web page; what the longest allowed PDF can hold
MAX_MARKDOWN = 500_000  # characters; its parser is the slowest of the readers
MAX_CHARACTERS = 2_000_000  # of text; the longest real terms have about a tenth of this


def check_limit(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise UnreadableDocument(Outcome.TOO_LARGE, f"the document has more than {limit:,} {unit}")


def check_size(size: int) -> None:
    check_limit(size, MAX_BYTES, "bytes")
