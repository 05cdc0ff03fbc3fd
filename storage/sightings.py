"""The dated copies of documents: each version, and each later copy with its wording."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Subquery, bindparam, func, select, union_all, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from domain.versions import Capture, Cause, Copy
from storage.models import VersionRow
from storage.models.versions import SightingRow
from storage.snapshots import pack, unpack

EVER = datetime(1900, 1, 1, tzinfo=UTC)  # before any copy


def recent(model: type[VersionRow | SightingRow], at: InstrumentedAttribute[datetime]) -> ColumnElement[bool]:
    """Return the condition for the rows of a bound `document` from a bound `since` on, and each source's last before.

    A copy bears on nothing earlier, so storing one need not load a long history.
    """
    own, since = model.document_id == bindparam("document"), bindparam("since", type_=at.type)
    last = select(func.max(at)).where(own, at < since).group_by(model.source).correlate(None)
    return own & ((at >= since) | at.in_(last))


# Built once: a night runs them several times for each version, and building one costs more than running it.
_VERSIONS = (
    select(VersionRow.id, VersionRow.source, VersionRow.fetched_at, VersionRow.wording_hash)
    .add_columns(VersionRow.extractor, VersionRow.confirmed_with, VersionRow.withdrawn_at)
    .where(recent(VersionRow, VersionRow.fetched_at))
    .order_by(VersionRow.fetched_at, VersionRow.reextracted, VersionRow.id)
)
_SIGHTINGS = (
    select(SightingRow.id, SightingRow.version_id, SightingRow.source, SightingRow.seen_at, SightingRow.extractor)
    .add_columns(VersionRow.wording_hash)
    .join_from(SightingRow, VersionRow)
    .where(recent(SightingRow, SightingRow.seen_at))
    .order_by(SightingRow.id)
)


def dated_copies() -> Subquery:
    """Select `document_id`, `version_id`, `source` and `seen_at` of every version and sighting."""
    versions = select(
        VersionRow.document_id,
        VersionRow.id.label("version_id"),
        VersionRow.source,
        VersionRow.fetched_at.label("seen_at"),
    )
    sightings = select(SightingRow.document_id, SightingRow.version_id, SightingRow.source, SightingRow.seen_at)
    return union_all(versions, sightings).subquery("dated_copies")


def cited_version(session: Session, public_id: str) -> str:
    """Return the id of the version that a cited id stands for.

    When an earlier copy of the same wording is imported, the later version becomes a sighting of it.
    """
    query = select(VersionRow.public_id).join(SightingRow).where(SightingRow.public_id == public_id)
    return session.scalar(query) or public_id


def copies_of(session: Session, document_id: int, since: datetime = EVER) -> list[Copy]:
    """Return a document's versions and sightings, oldest first. Of those before `since`, only each source's last."""
    document = {"document": document_id, "since": since}
    copies = [
        Copy(id, source, at, wording, frozenset({extractor, confirmed or extractor}), None, withdrawn_at)
        for id, source, at, wording, extractor, confirmed, withdrawn_at in session.execute(_VERSIONS, document)
    ]
    copies += [
        Copy(version_id, source, at, wording, frozenset({extractor}), id)
        for id, version_id, source, at, extractor, wording in session.execute(_SIGHTINGS, document)
    ]
    return sorted(copies, key=lambda copy: copy.at)


def add_sighting(session: Session, version_id: int, capture: Capture, extractor: str) -> None:
    session.add(
        SightingRow(
            public_id=capture.public_id,
            document_id=capture.document_id,
            version_id=version_id,
            source=capture.source,
            seen_at=capture.seen_at,
            extractor=extractor,
            cause=capture.cause,
            capture=pack(session, capture),
        )
    )


def sighted_capture(session: Session, sighting: SightingRow) -> Capture:
    capture = unpack(session, sighting.document_id, sighting.capture)
    return replace(capture, at=sighting.seen_at, cause=Cause(sighting.cause) if sighting.cause else None)


def move_sightings(session: Session, from_id: int, to_id: int, since: datetime) -> None:
    """Make one version's sightings from that time on those of another."""
    later = (SightingRow.version_id == from_id, SightingRow.seen_at >= since)
    session.execute(update(SightingRow).where(*later).values(version_id=to_id))


def confirm_sightings(session: Session, version: VersionRow, extractor: str) -> None:
    """Note that the extractor gives this version's wording, and so that of its sightings from the same source."""
    version.confirmed_with = extractor
    session.execute(
        update(SightingRow).filter_by(version_id=version.id, source=version.source).values(extractor=extractor)
    )
