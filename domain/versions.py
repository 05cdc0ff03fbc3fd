"""A version on its way into the archive."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from domain.documents import Extraction, Page, Presentation


class Source(StrEnum):
    CRAWL = "crawl"
    OPEN_TERMS_ARCHIVE = "open-terms-archive"
    WARC = "warc"
    WEB_ARCHIVE = "web-archive"
    FILE = "file"


class Cause(StrEnum):
    """Why a version differs from the one before, when that is no edit by the merchant."""

    EXTRACTOR = "extractor"  # the same page, cut by a newer extractor or another selector
    PIN = "pin"  # the operator pinned another address, or undid a pin
    UPGRADE = "upgrade"  # Open Terms Archive marked it as its own technical upgrade
    ALTERNATING = "alternating"  # the page went back to a text that it has swapped with before
    REPLACED = "replaced"  # the address has kept showing another document, or a translation
    UNRECORDED = "unrecorded"  # an earlier release did not store the cause
    SOURCE = "source"  # the two copies come from different sources
    FORMAT = "format"  # only one of the two is a PDF, or was read by OCR
    CUT = "cut"  # the two were cut by different extractors or selectors
    PARTS = "parts"  # a part that was read in one of the two was not read in the other
    UNRELATED = "unrelated"  # the two are different documents, or in different languages


class AsideState(StrEnum):
    HELD = "held"  # it may be someone else's, and waits for the operator
    REJECTED = "rejected"  # it was held, and the operator said that it is not the merchant's
    RETRACTED = "retracted"  # it was a version


@dataclass(frozen=True, slots=True)
class NewVersion:
    pages: tuple[Page, ...]  # the first one gives the address and the time
    extraction: Extraction
    extractor: str
    source: Source = Source.CRAWL
    reextracted: bool = False
    presentation: Presentation = field(default_factory=Presentation)
    run_id: int | None = None
    last_seen_before: datetime | None = None
