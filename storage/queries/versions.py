"""Versions as people see them: what kind of change each was, and the evidence for it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cache
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, aliased

from domain.effects import Effect
from domain.errors import NotInArchive
from storage.models import CaptureRow, DocumentRow, MerchantRow, SnapshotRow, VersionRow
from storage.models.summaries import AnyEffectRow
from storage.queries.cache import remember, remembered
from storage.queries.scope import MERCHANT_COLUMNS, MerchantRef, audience_of, effects_for, published
from storage.shapes import AnyRow, AnySelect
from storage.sightings import cited_version
from storage.snapshots import read_snapshot
from storage.summaries.histories import CHRONOLOGICAL

_SUFFIXES = {
    "text/html": "html",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/json": "json",
    "text/markdown": "md",
    "text/plain": "txt",
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/webp": "webp",
}


class Nature(StrEnum):
    FIRST = "first"  # already there when first seen
    MATERIAL = "material"
    COSMETIC = "cosmetic"  # order, numbering or a date alone
    TECHNICAL = "technical"  # our doing


@dataclass(frozen=True, slots=True)
class Version:
    id: str
    company: MerchantRef
    kind: str
    url: str
    language: str
    source: str
    nature: Nature
    fetched_at: datetime
    changed_after: datetime | None  # when we last read the previous text: the change lies between the two times
    valid_until: datetime | None
    previous: str | None
    effect: Effect | None  # of a material change
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    kept: tuple[str, ...]  # of a flagged-edited change: the categories that the edited clauses still have
    quote: str  # the words of the first finding gained or kept
    confirmed: bool  # a person has confirmed the finding on those words
    corrected_at: datetime | None  # when a review or a new analysis last changed the effect
    cause: str | None  # of a technical version
    withdrawn_at: datetime | None  # the merchant took the document down, and it stopped counting
    gaps: tuple[str, ...]  # the parts that were not read
    ocr: bool  # recognised from images, so it may have misreadings
    archive_url: str | None  # its capture in a web archive


@dataclass(frozen=True, slots=True)
class Evidence:
    number: int
    url: str
    fetched_at: datetime
    sha256: str
    size: int
    content_type: str
    rendered: bool  # a browser's copy of the page, not the server's answer
    private: bool  # a person saved it, perhaps while signed in: only the operator may have its bytes

    @property
    def suffix(self) -> str:
        """Return the file extension with which the page opens in the right program."""
        kind = self.content_type.partition(";")[0].strip().lower()
        name = _SUFFIXES.get(kind) or PurePosixPath(urlsplit(self.url).path).suffix[1:].lower()
        return name if name in _SUFFIXES.values() else "html"


_PREVIOUS = aliased(VersionRow)
_CAPTURES = (
    select(CaptureRow, SnapshotRow.size)
    .join(SnapshotRow)
    .where(CaptureRow.version_id == bindparam("version"))
    .order_by(CaptureRow.position)
)


def select_versions(session: Session) -> AnySelect:
    """Select the versions of published merchants, as rows for `as_version`."""
    return _versions(effects_for(session)).where(published(session))


@cache  # building it takes longer than running it
def _versions(model: type[AnyEffectRow]) -> AnySelect:
    effects = aliased(model, name="effect")
    previous = (_PREVIOUS.public_id.label("previous"), _PREVIOUS.fetched_at.label("previous_at"))
    return (
        select(VersionRow, effects, DocumentRow.kind, MERCHANT_COLUMNS, *previous)
        .select_from(VersionRow)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .join(MerchantRow, MerchantRow.id == DocumentRow.merchant_id)
        .outerjoin(effects, effects.version_id == VersionRow.id)
        .outerjoin(_PREVIOUS, _PREVIOUS.id == VersionRow.previous_id)
    )


def as_version(row: AnyRow) -> Version:
    version, effect = row.VersionRow, row.effect if row.VersionRow.material else None
    nature = Nature.MATERIAL if version.material else Nature.TECHNICAL if version.technical else Nature.COSMETIC
    named = tuple(effect.gained) if effect else ()
    edited = bool(effect and effect.effect == Effect.FLAGGED_EDITED)
    return Version(
        id=version.public_id,
        company=MerchantRef(*row.company),
        kind=row.kind,
        url=version.url,
        language=version.language,
        source=version.source,
        nature=nature if row.previous else Nature.FIRST,
        fetched_at=version.fetched_at,
        changed_after=row.previous and max(version.last_seen_before or row.previous_at, row.previous_at),
        valid_until=version.valid_until,
        previous=row.previous,
        effect=Effect(effect.effect) if effect else Effect.PENDING if version.material else None,
        gained=() if edited else named,
        lost=tuple(effect.lost) if effect else (),
        kept=named if edited else (),
        quote=effect.quote if effect else "",
        confirmed=bool(effect and effect.confirmed),
        corrected_at=effect.corrected_at if effect else None,
        cause=version.cause if version.technical else None,
        withdrawn_at=version.withdrawn_at,
        gaps=tuple(version.gaps),
        ocr=version.ocr,
        archive_url=version.archive_url,
    )


@remembered
def find_version(session: Session, public_id: str) -> AnyRow:
    cited = cited_version(session, public_id.strip().lower())
    row = session.execute(select_versions(session).where(VersionRow.public_id == cited)).first()
    if row is None:
        raise NotInArchive(f"no version {public_id!r}")
    return row


@remembered
def document_versions(session: Session, document_id: int) -> Sequence[AnyRow]:
    """Return the rows of a document's versions, oldest first."""
    query = select_versions(session).where(VersionRow.document_id == document_id)
    rows = session.execute(query.order_by(*CHRONOLOGICAL)).all()
    for row in rows:
        remember(session, find_version, row.VersionRow.public_id, row)
    return rows


def place_in(history: Sequence[AnyRow], version: VersionRow) -> int:
    """Return a version's index among the rows of `document_versions`."""
    first = bisect_left(history, version.fetched_at, key=lambda row: row.VersionRow.fetched_at)
    return next(place for place in range(first, len(history)) if history[place].VersionRow.id == version.id)


def versions_named(session: Session, ids: Sequence[int]) -> dict[int, Version]:
    rows = session.execute(select_versions(session).where(VersionRow.id.in_(ids)))
    return {row.VersionRow.id: as_version(row) for row in rows}


@remembered
def evidence_of(session: Session, version_id: int) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(
            page.position + 1,
            page.url,
            page.fetched_at,
            page.sha256,
            size,
            page.content_type,
            page.rendered,
            page.private,
        )
        for page, size in session.execute(_CAPTURES, {"version": version_id})
    )


def snapshot(session: Session, version: str, number: int) -> bytes:
    """The bytes of one of a version's pages, as they were fetched."""
    for evidence in evidence_of(session, find_version(session, version).VersionRow.id):
        if evidence.number == number and (audience_of(session).sees_private or not evidence.private):
            return read_snapshot(session, evidence.sha256)
    raise NotInArchive(f"version {version} has no page {number} that may be shown")
