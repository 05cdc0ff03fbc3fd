"""What the back-fill needs of our archive, and what it reports."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from crawler.wayback.client import Replayed
from crawler.wayback.index import Row
from crawler.wayback.limits import Pace


@dataclass(frozen=True, slots=True)
class Plan:
    archive: str
    months: int  # in a period
    since: datetime
    pace: Pace


@dataclass(frozen=True, slots=True)
class PastDocument:
    id: int
    url: str | None
    until: datetime  # our own readings begin here
    home: str | None = None  # the page whose older captures may link it elsewhere
    pinned: bool = False
    selector: str | None = None


@dataclass(frozen=True, slots=True)
class Note:
    """What came of a capture, so that it is never fetched again."""

    at: datetime
    url: str
    digest: str  # empty unless any capture with this digest would come to the same
    refusal: str | None = None  # an `Outcome`
    link: str | None = None  # of a home page: its terms
    sha256: str | None = None  # of a document: its stored bytes
    content_type: str = ""


@dataclass(slots=True)
class Backfilled:
    """What one run did for one merchant."""

    merchant: str  # its name
    slug: str
    listed: int = 0  # captures in the web archive's index
    fetched: int = 0  # captures asked of the web archive, of home pages too
    versions: int = 0  # added
    sightings: int = 0  # added: captures with the wording of a version
    held: int = 0  # captures that may be someone else's, and wait for the operator
    refused: dict[str, int] = field(default_factory=dict)  # captures, by outcome
    excluded: list[str] = field(default_factory=list)  # addresses that the web archive does not show
    errors: list[str] = field(default_factory=list)  # what the next run tries again
    resumed: bool = False  # a run that was cut short had already done it


class BackfillStore(Protocol):
    """The storage that a back-fill needs. Its methods block, and are called from one thread."""

    def merchants(self) -> Iterator[tuple[Backfilled, list[PastDocument]]]: ...

    def notes(self, document: PastDocument, of_home: bool) -> list[Note]: ...

    def note(self, document: PastDocument, of_home: bool, note: Note) -> None: ...

    def record(self, document: PastDocument, row: Row, copy: Replayed | Note, done: Backfilled) -> Note:
        """Put a capture in the document's history. A note stands for the stored bytes of one with the same digest."""
        ...

    def finish(self, done: Backfilled) -> None: ...
