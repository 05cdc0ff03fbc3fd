"""A capture on its way into the archive, and the rules that make a history of a document's dated copies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from domain.clock import local_date
from domain.documents import Clause, Extraction, Page, Presentation
from domain.kinds import GRADED_KINDS
from domain.law_dates import law_in_force
from domain.merchants import address_key
from domain.outcomes import Outcome
from domain.ownership import Ownership
from domain.ownership.resemblance import has_little_in_common, shares_clauses

SAME_TIME = timedelta(seconds=1)  # copies that give one time are stored microseconds apart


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
    PARTS = "parts"  # a part that was read in one of the two was not read in the other
    UNRECORDED = "unrecorded"  # an earlier release did not store the cause
    SOURCE = "source"  # the two copies come from different sources
    FORMAT = "format"  # only one of the two is a PDF, or was read by OCR
    CUT = "cut"  # the two were cut by different extractors or selectors
    UNRELATED = "unrelated"  # the two are different documents, or in different languages
    SAME_DAY = "same-day"  # the two are saved files of one day, and nothing says which came first
    REFORM = "reform"  # the same wording, first seen under a new law, by which it is judged anew


class AsideState(StrEnum):
    HELD = "held"  # it may be someone else's, and waits for the operator
    REJECTED = "rejected"  # it was held, and the operator said that it is not the merchant's
    RETRACTED = "retracted"  # it was a version


@dataclass(frozen=True, slots=True)
class Provenance:
    private: bool = False  # saved by a person, who may have been signed in
    file_name: str | None = None
    archive_url: str | None = None  # the capture in a web archive


@dataclass(frozen=True, slots=True)
class Capture:
    """The bytes of one document at one time, from any source."""

    document_id: int
    pages: tuple[Page, ...]  # the first one gives the address and the time
    source: Source
    selector: str | None = None
    reextracts: int | None = None  # the id of the version whose pages these are
    cause: Cause | None = None  # the source knows that any difference is technical
    at: datetime | None = None  # its place in the history, if that is not the time of its first page
    public_id: str | None = None  # if it has had one
    provenance: Provenance = field(default_factory=Provenance)
    presentation: Presentation = field(default_factory=Presentation)
    run_id: int | None = None
    redirects: tuple[str, ...] = ()  # the addresses that led to it, from the one asked for
    home_ended_at: str | None = None  # where the merchant's listed address led
    last_outcome: Outcome | None = None  # of this source's capture before it
    streak: int = 0  # how many in a row ended so
    accepted: bool = False  # the operator has said that it is the merchant's
    needs_a_tie: bool = False  # nobody chose it, and in its day the address may have been someone else's

    @property
    def url(self) -> str:
        return self.pages[0].url

    @property
    def seen_at(self) -> datetime:
        return self.at or self.pages[0].fetched_at


@dataclass(frozen=True, slots=True)
class NewVersion:
    pages: tuple[Page, ...]  # the first one gives the address and the time
    extraction: Extraction
    extractor: str
    source: Source = Source.CRAWL
    reextracted: bool = False  # it replaces the version of the same time
    presentation: Presentation = field(default_factory=Presentation)
    run_id: int | None = None
    last_seen_before: datetime | None = None
    cause: Cause | None = None
    at: datetime | None = None
    public_id: str | None = None
    provenance: Provenance = field(default_factory=Provenance)
    ownership: Ownership | None = None


@dataclass(frozen=True, slots=True)
class Copy:
    """A stored version, or a later sighting of its wording."""

    version_id: int
    source: str
    at: datetime
    wording_hash: str
    extractors: frozenset[str] = frozenset()  # those known to give this wording, each with its selector
    sighting_id: int | None = None
    withdrawn_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class VersionText:
    """What is needed to tell whether two versions can be compared."""

    url: str
    clauses: tuple[Clause, ...]
    language: str = "und"
    gaps: frozenset[str] = frozenset()
    ocr: bool = False
    is_pdf: bool = False


def in_force(copies: Sequence[Copy], when: datetime) -> Copy | None:
    """Return the last version up to that time, unless the document had been withdrawn by then."""
    last = next((copy for copy in reversed(copies) if copy.sighting_id is None and copy.at <= when), None)
    return None if last and last.withdrawn_at and last.withdrawn_at <= when else last


def is_judged_anew(kind: str, first_seen: datetime, seen_again: datetime) -> bool:
    """Whether a past copy with a known wording is a version all the same: each is judged by the law of its own day."""
    return kind in GRADED_KINDS and _reform_between(first_seen, seen_again)


def _reform_between(one: datetime, other: datetime) -> bool:
    return law_in_force(local_date(one)) != law_in_force(local_date(other))


def predecessors(copies: Sequence[Copy]) -> Iterator[tuple[Copy, Copy | None]]:
    """Pair each version with the last copy from its own source, since sources cut a text differently.

    The first from a source is paired with the last version of any.
    """
    by_source: dict[str, Copy] = {}
    last_version = None
    for copy in copies:
        if copy.sighting_id is None:
            yield copy, by_source.get(copy.source, last_version)
            last_version = copy
        by_source[copy.source] = copy


def seam_between(earlier: Copy, old: VersionText, later: Copy, new: VersionText) -> Cause | None:
    """Return why the two cannot be compared as the merchant's edit, whatever the order in which they came."""
    if earlier.source != later.source:
        return Cause.SOURCE
    if old.ocr != new.ocr:
        return Cause.FORMAT
    if later.source == Source.CRAWL:
        return None  # a night knows what it did, and gives the cause with the capture
    if earlier.wording_hash == later.wording_hash and _reform_between(earlier.at, later.at):
        return Cause.REFORM
    if earlier.extractors.isdisjoint(later.extractors):
        return Cause.CUT
    if old.is_pdf != new.is_pdf or old.gaps != new.gaps:  # a page printed to PDF brings its menus and banners
        return Cause.FORMAT
    if is_translation(old.language, new.language) and has_little_in_common(old.clauses, new.clauses):
        return Cause.UNRELATED
    if later.source == Source.FILE and later.at - earlier.at < SAME_TIME:
        return Cause.SAME_DAY
    moved = later.source in (Source.WARC, Source.WEB_ARCHIVE) and address_key(old.url) != address_key(new.url)
    return Cause.UNRELATED if moved and not shares_clauses(old.clauses, new.clauses) else None


# `seam_between` finds these anew whenever a version gets another predecessor. The other causes stay with it.
SEAMS = frozenset({Cause.SOURCE, Cause.FORMAT, Cause.CUT, Cause.UNRELATED, Cause.SAME_DAY, Cause.REFORM})


def is_translation(one: str, other: str) -> bool:
    return one != other and "und" not in (one, other)
