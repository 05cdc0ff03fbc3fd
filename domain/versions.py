"""A version on its way into the archive."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from domain.documents import Extraction, Page, Presentation


class Source(StrEnum):
    CRAWL = "crawl"
    OPEN_TERMS_ARCHIVE = "open-terms-archive"
    WARC = "warc"
    FILE = "file"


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
