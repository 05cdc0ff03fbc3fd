"""Recording a capture: lock, load, decide, store. The same copies give the same history in any order."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from crawler.extraction import EXTRACTOR_VERSION
from domain.clock import now
from domain.documents import Extraction, Gap
from domain.errors import UnreadableDocument
from domain.ownership import Ownership, Verdict
from domain.text import wording_hash
from domain.versions import SAME_TIME, Capture, Copy, NewVersion, Source, in_force, is_judged_anew
from letrachica.history.deciding import POLICIES, History, Hold, Refuse, Result, Store, Unchanged, decide
from letrachica.history.loading import load_history, neighbours
from letrachica.history.work import Work, extraction_key
from storage import retractions
from storage.checks import first_unchanged_check
from storage.clauses import text_of
from storage.lineage import relink
from storage.models import DocumentRow, VersionRow
from storage.models.versions import SightingRow
from storage.sightings import EVER, add_sighting, confirm_sightings, copies_of, move_sightings, sighted_capture
from storage.snapshots import capture_of
from storage.versions import delete_version, describe_anew, insert_version, public_id_of

INSTANT = timedelta(microseconds=1)
_SEEN_IN_THE_BYTES = {Gap.CUT_OFF, Gap.SCANNED_PAGES}  # the crawler may have found the others out while fetching


@dataclass(frozen=True, slots=True)
class Recorded:
    result: Result
    version: VersionRow | None = None  # the one that was stored, or that has the wording


def record(session: Session, capture: Capture, text: Extraction, work: Work) -> Recorded:
    """Call it inside `work.write`. Raises `UnreadableDocument` if a later copy cannot be parsed or compared."""
    document = session.get_one(DocumentRow, capture.document_id, with_for_update=True)
    if capture.reextracts is None:
        capture = replace(capture, public_id=capture.public_id or public_id_of(session, document, capture.pages))
        if capture.source is Source.FILE:
            copies = copies_of(session, document.id, capture.seen_at - SAME_TIME)
            capture = _ordered_within_its_day(capture, wording_hash(text.clauses), copies)
    else:
        stored = {Gap(gap) for gap in session.get_one(VersionRow, capture.reextracts).gaps} - _SEEN_IN_THE_BYTES
        text = replace(text, gaps=tuple(sorted(stored.union(text.gaps))))
    history = load_history(session, document, capture, text, work)
    result = decide(capture, text, history, POLICIES[capture.source])
    if isinstance(result, Store):
        result = _not_comparable(capture, text, history, work) or result
    match result:
        case Hold(reason):
            ownership = history.ownership or Ownership(Verdict.DOUBTFUL)
            retractions.hold(session, capture, text, ownership, reason, now())
        case Unchanged(version_id):
            version = session.get_one(VersionRow, version_id)
            _note_unchanged(session, document, version, _at_a_free_instant(capture, history), text, work)
            return Recorded(result, version)
        case Store(cause):
            capture = replace(_at_a_free_instant(capture, history), cause=cause)
            return Recorded(result, _store(session, document, capture, text, history, work))
    return Recorded(result)


def settle(session: Session, document: DocumentRow, work: Work, relinked: list[int], since: datetime = EVER) -> None:
    """Give each sighting its version and link them, after one was added, moved or taken away at or after `since`."""
    while stray := _first_stray(copies := copies_of(session, document.id, since), since):
        standing = in_force(copies, stray.at)
        if standing is None or standing.wording_hash != stray.wording_hash:
            version_id = _promote(session, document, stray, standing, work)
        else:
            version_id = standing.version_id
        move_sightings(session, stray.version_id, version_id, stray.at)
    relink(session, document, work.compare, relinked, since)


def merge_repeat(session: Session, document: DocumentRow, copy: Copy, *, crawled_too: bool = False) -> list[int]:
    """If the version after this one has the same wording, make it a sighting. Return the ids to link anew."""
    copies = copies_of(session, document.id, copy.at)
    later = [each for each in copies if each.sighting_id is None and each.at > copy.at]
    if not later or later[0].wording_hash != copy.wording_hash or (later[1:] and later[1].at == later[0].at):
        return []
    is_crawled = later[0].source == Source.CRAWL
    if copy.withdrawn_at or (is_crawled and not (crawled_too and copy.source == Source.CRAWL)):
        return []
    if not is_crawled and is_judged_anew(document.kind, copy.at, later[0].at):
        return []
    repeat = session.get_one(VersionRow, later[0].version_id)
    add_sighting(session, copy.version_id, capture_of(session, repeat), repeat.confirmed_with or repeat.extractor)
    move_sightings(session, repeat.id, copy.version_id, repeat.fetched_at)
    return delete_version(session, repeat)


def _not_comparable(capture: Capture, text: Extraction, history: History, work: Work) -> Refuse | None:
    """Refuse a capture that cannot be compared with the last version, before anything is written."""
    earlier, _ = neighbours(history.copies, capture)
    if earlier and history.neighbour:
        old = history.neighbour.text
        try:
            work.compare(old.clauses, text.clauses, old.ocr or text.ocr)
        except UnreadableDocument as error:
            return Refuse(error.outcome, f"it could not be compared with the last version: {error}")
    return None


def _ordered_within_its_day(capture: Capture, wording: str, copies: list[Copy]) -> Capture:
    """Order the files of one day by their wordings' hashes, so that the order of imports decides nothing."""
    tied = next((c for c in copies if c.source == Source.FILE and abs(c.at - capture.seen_at) < SAME_TIME), None)
    if tied is None:
        return capture
    return replace(capture, at=tied.at + (int(wording[:4], 16) - int(tied.wording_hash[:4], 16)) * INSTANT)


def _at_a_free_instant(capture: Capture, history: History) -> Capture:
    """Put the capture just after any copies that have its very time."""
    at, taken = capture.seen_at, {copy.at for copy in history.copies}
    while at in taken and capture.reextracts is None:
        at += INSTANT
    return replace(capture, at=at)


def _note_unchanged(
    session: Session, document: DocumentRow, version: VersionRow, capture: Capture, text: Extraction, work: Work
) -> None:
    extractor = extraction_key(capture.selector)
    if capture.reextracts is not None:
        confirm_sightings(session, version, extractor)
        describe_anew(session, version, text)
    elif capture.source is Source.CRAWL:
        if version.id == document.current_version_id:
            describe_anew(session, version, text)
    else:
        add_sighting(session, version.id, capture, extractor)
        _, later = neighbours(copies_of(session, document.id, capture.seen_at), capture)
        # The next version from this source may until now have had no copy of its kind to be compared with.
        is_new_neighbour = (
            later and later.sighting_id is None and session.get_one(VersionRow, later.version_id).technical
        )
        also = [later.version_id] if later and is_new_neighbour else []
        relink(session, document, work.compare, also, capture.seen_at)


def _store(
    session: Session, document: DocumentRow, capture: Capture, text: Extraction, history: History, work: Work
) -> VersionRow:
    ownership = history.ownership
    if ownership and capture.accepted:
        ownership = replace(ownership, verdict=Verdict.ACCEPTED)
    last, _ = neighbours(history.copies, capture)
    new = _new_version(capture, text, ownership)
    if capture.source is Source.CRAWL and last and capture.reextracts is None and not capture.accepted:
        new = replace(new, last_seen_before=document.last_read_at)
    version = insert_version(session, document, new)
    relinked = []
    if ownership is None and (standing := in_force(history.copies, capture.seen_at)):
        version.ownership = session.get_one(VersionRow, standing.version_id).ownership  # its wording is known
    if capture.reextracts is not None:
        version.ownership = session.get_one(VersionRow, capture.reextracts).ownership
        move_sightings(session, capture.reextracts, version.id, version.fetched_at)
        confirm_sightings(session, version, extraction_key(capture.selector))
    elif any(copy.at > version.fetched_at for copy in history.copies):
        relinked = merge_repeat(
            session, document, Copy(version.id, version.source, version.fetched_at, version.wording_hash)
        )
    _resume_crawled(session, document, version)
    settle(session, document, work, relinked, version.fetched_at)
    return version


def _new_version(capture: Capture, text: Extraction, ownership: Ownership | None) -> NewVersion:
    return NewVersion(
        capture.pages,
        text,
        EXTRACTOR_VERSION if capture.source is Source.CRAWL else extraction_key(capture.selector),
        capture.source,
        reextracted=capture.reextracts is not None,
        presentation=capture.presentation,
        run_id=capture.run_id,
        cause=capture.cause,
        at=capture.seen_at,
        public_id=capture.public_id if capture.reextracts is None else None,
        provenance=capture.provenance,
        ownership=ownership,
    )


def _first_stray(copies: list[Copy], since: datetime) -> Copy | None:
    """Return the first sighting from that time on that is not of the version in force."""
    standing = None
    for copy in copies:
        if copy.sighting_id is None:
            standing = copy
        elif copy.at >= since and (standing is None or standing.version_id != copy.version_id):
            return copy
    return None


def _promote(session: Session, document: DocumentRow, stray: Copy, standing: Copy | None, work: Work) -> int:
    """Make a sighting a version, since another text has turned up before it. Return the version's id."""
    sighting = session.get_one(SightingRow, stray.sighting_id)
    capture = sighted_capture(session, sighting)
    text = work.parse(capture)
    if standing and standing.wording_hash == wording_hash(text.clauses):  # today's extractor reads it otherwise
        return standing.version_id
    session.delete(sighting)
    version = insert_version(session, document, _new_version(capture, text, None))
    version.ownership = session.get_one(VersionRow, stray.version_id).ownership
    _resume_crawled(session, document, version)
    return version.id


def _resume_crawled(session: Session, document: DocumentRow, imported: VersionRow) -> None:
    """Store the crawled text again after an imported copy, if later nights went on reading it."""
    if imported.source == Source.CRAWL or not document.last_read_at or document.last_read_at <= imported.fetched_at:
        return
    versions = [copy for copy in copies_of(session, document.id, imported.fetched_at) if copy.sighting_id is None]
    crawled = [copy for copy in versions if copy.source == Source.CRAWL and copy.at <= imported.fetched_at]
    until = next((copy.at for copy in versions if copy.at > imported.fetched_at), None)
    if not crawled or not (at := first_unchanged_check(session, document.id, imported.fetched_at, until)):
        return
    last = session.get_one(VersionRow, crawled[-1].version_id)
    capture = capture_of(session, last)
    capture = replace(
        capture, at=at, cause=None, public_id=public_id_of(session, document, capture.pages, at.isoformat())
    )
    resumed = insert_version(
        session, document, replace(_new_version(capture, text_of(session, last), None), extractor=last.extractor)
    )
    resumed.ownership = last.ownership
