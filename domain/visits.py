"""What the crawler is told about a merchant, and what it brings back."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from domain.documents import Extraction, Page, Presentation
from domain.outcomes import Outcome


class FoundBy(StrEnum):
    PINNED = "pinned"
    LINK = "link"
    HUB = "hub"
    SITEMAP = "sitemap"
    USUAL_PATH = "usual-path"
    MODAL = "modal"
    IMPORT = "import"


@dataclass(frozen=True, slots=True)
class Location:
    url: str
    found_by: FoundBy
    confidence: float = 1.0

    @property
    def pinned(self) -> bool:
        return self.found_by is FoundBy.PINNED


@dataclass(frozen=True, slots=True)
class Hints:
    """What the last good reading left to make the next one cheap. Stored whole, as JSON."""

    etag: str | None = None
    last_modified: str | None = None
    raw_hash: str | None = None
    fingerprint: str | None = None  # of the page without its volatile markup
    container: str | None = None
    needs_browser: bool = False
    may_need_browser: bool = False  # it looks unfinished, though the browser added nothing; tried again weekly
    needs_cookies: bool = False  # the address shows another text unless the home page is visited first
    country: str = ""  # the code of another country, if the text seemed to be for one
    unread: str = ""  # which part of the document was not read
    method: int = 0  # the crawler's `METHOD` at the time


@dataclass(frozen=True, slots=True)
class KnownDocument:
    kind: str
    location: Location | None = None
    selector: str | None = None  # the operator's CSS selector
    hints: Hints = field(default_factory=Hints)
    wording_hash: str | None = None  # of the current version; None before the first
    length: int = 0  # of the current version, in characters
    last_outcome: Outcome | None = None
    streak: int = 0  # how many checks in a row ended in `last_outcome`
    key: str = ""  # tells apart a merchant's documents of one kind; empty for the first


@dataclass(frozen=True, slots=True)
class Target:
    merchant_id: int
    name: str
    home_url: str
    documents: tuple[KnownDocument, ...] = ()
    home_due: bool = True  # read the home page even if the terms' address is known
    terms_only: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    """The result of checking one document on one night.

    A text that the archive may not have comes with its confirmed pages and extraction, and no outcome: the archive
    decides whether it is new, changed or neither.
    """

    kind: str
    outcome: Outcome | None
    detail: str = ""  # why it was not read, or which part of it was not
    location: Location | None = None  # None keeps the known one
    hints: Hints | None = None  # None keeps the known ones
    pages: tuple[Page, ...] = ()
    extraction: Extraction | None = None
    presentation: Presentation = field(default_factory=Presentation)
    key: str = ""  # as in `KnownDocument`
    redirects: tuple[str, ...] = ()  # the addresses that led to the first page, from the one asked for
    gone: bool = False  # its address answered 404 or 410
    linked: bool | None = None  # by the home page or the terms; None if we could not see both
    technical: bool = False  # the text differs because we read other parts of the document than last time

    @property
    def was_read(self) -> bool:
        return self.outcome is None or self.outcome.was_read


@dataclass(frozen=True, slots=True)
class Visit:
    """All of a merchant's readings, the terms first. They are stored together or not at all."""

    merchant_id: int
    readings: tuple[Reading, ...]
    home_read: bool = False
    retry_after: datetime | None = None  # the site asked us to stay away until then
    home_ended_at: str | None = None  # where the listed address led, after redirects; None if it was not read
