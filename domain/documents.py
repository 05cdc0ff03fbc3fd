"""A page as fetched, and the clauses cut from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from domain.clock import now

HEADING_SEPARATOR = " › "


class PageKind(StrEnum):
    """What a page turned out to be on reading it."""

    TERMS = "terms"
    RETURNS = "returns"
    OTHER_LEGAL = "other-legal"  # shipping, payment, promotions, privacy
    ARTICLE = "article"  # news or advice about terms
    OTHER = "other"
    CHALLENGE = "challenge"
    LOGIN = "login"
    ERROR = "error"  # soft 404s and error notices
    SHELL = "shell"  # no text until scripts run
    PARKED = "parked"  # the domain has lapsed or is for sale
    CLOSED = "closed"  # a suspended account, a server's default page or a shop behind a password

    @property
    def is_legal(self) -> bool:
        return self in (PageKind.TERMS, PageKind.RETURNS, PageKind.OTHER_LEGAL)


class Gap(StrEnum):
    """A part of a document that we know of and did not read."""

    CUT_OFF = "cut-off"
    SCANNED_PAGES = "scanned-pages"  # or images of text
    CLOSED_PANELS = "closed-panels"  # filled only on a click
    SCRIPT_CONTENT = "script-content"  # loaded later, or in a frame
    LINKED_PARTS = "linked-parts"  # chapters, help articles or the full text as a file


@dataclass(frozen=True, slots=True)
class Page:
    """Raw bytes and where they came from. For a local file, `url` is its name."""

    url: str
    body: bytes
    content_type: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    fetched_at: datetime = field(default_factory=now)
    rendered: bool = False  # the body is a browser's DOM, not the server's answer


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    heading: tuple[str, ...] = ()  # outermost first
    number: str = ""

    @property
    def heading_path(self) -> str:
        return HEADING_SEPARATOR.join(self.heading)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # Clauses go to and from the parser processes by the million, and a dataclass's own way is slow.
        return Clause, (self.text, self.heading, self.number)


@dataclass(frozen=True, slots=True)
class Extraction:
    clauses: tuple[Clause, ...]
    kind: PageKind
    title: str = ""
    language: str = "und"  # ISO 639-1, or "und" when it cannot be told
    container: str | None = None  # where the body was found, to look there first next time
    truncated: bool = False  # the markup stops short
    gaps: tuple[Gap, ...] = ()  # empty when it was read whole
    ocr: bool = False  # some of the text was recognised from images

    @property
    def is_terms(self) -> bool:
        return self.kind is PageKind.TERMS

    @property
    def length(self) -> int:
        return sum(len(clause.text) for clause in self.clauses)


@dataclass(frozen=True, slots=True)
class Presentation:
    """How a document was shown to consumers. None means that we do not know."""

    linked_from_home: bool | None = None
    smallest_font_px: float | None = None
    can_be_saved: bool | None = None
