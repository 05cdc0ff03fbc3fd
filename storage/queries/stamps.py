"""Short stamps that change when a published page would, so that a static site can skip the rest."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain.outcomes import READ, Outcome
from storage.bulk import batches
from storage.models import CheckRow, ClauseTextRow, DocumentRow, MerchantRow, RunRow, VersionRow
from storage.models.summaries import EffectRow, FlagRow, SummaryRow, TextBandRow, UseRow
from storage.queries.rankings import shared_families
from storage.queries.scope import published
from storage.queries.wordings import likeness
from storage.summaries.fulltext import words_of
from storage.summaries.sketches import clause_bands
from storage.summaries.steps import month_of

_WORDINGS = select(ClauseTextRow.text, ClauseTextRow.normal_hash)


@dataclass(frozen=True, slots=True)
class MerchantStamps:
    id: int
    slug: str
    texts: str  # of its versions, redlines and timelines
    standing: str  # of its own page, which also says how the reading is going


def stamp(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=12).hexdigest()


def merchant_stamps(session: Session) -> Iterator[MerchantStamps]:
    shared = set(session.scalars(shared_families(session)))
    texts = (
        MerchantRow.id,
        MerchantRow.slug,
        MerchantRow.name,
        MerchantRow.sector,
        SummaryRow.recipe,
        SummaryRow.revision,
    )
    about = (MerchantRow.url, MerchantRow.legal_name, MerchantRow.rut, MerchantRow.paused, SummaryRow.family)
    watch = (DocumentRow.kind, DocumentRow.current_version_id, DocumentRow.last_outcome, DocumentRow.last_read_at)
    query = select(*texts, *about, *watch).join_from(MerchantRow, DocumentRow).where(published(session))
    query = query.join(SummaryRow, SummaryRow.merchant_id == MerchantRow.id).order_by(MerchantRow.id, DocumentRow.kind)
    for merchant, rows in groupby(session.connection().execute(query), key=lambda row: row[: -len(watch)]):
        documents = [
            (kind, outcome == Outcome.ALTERNATING, read_at and month_of(read_at))
            if outcome in READ
            else (kind, outcome, read_at)
            for *_, kind, version_id, outcome, read_at in rows
            if version_id or kind == "terms"
        ]
        standing = stamp(merchant, merchant[-1] in shared, documents)
        yield MerchantStamps(merchant[0], merchant[1], stamp(merchant[: len(texts)]), standing)


def withheld_stamp(session: Session) -> str:
    return stamp(session.scalars(select(MerchantRow.id).where(MerchantRow.withheld).order_by(MerchantRow.id)).all())


def night_stamps(session: Session) -> dict[date, str]:
    stamps: dict[date, str] = defaultdict(str)
    runs = select(RunRow.night, RunRow.id, RunRow.crawled_at, RunRow.outcomes).order_by(RunRow.id)
    changes = (
        select(RunRow.night, EffectRow.__table__, MerchantRow.name, VersionRow.previous_id)
        .join_from(RunRow, VersionRow)
        .join(EffectRow, EffectRow.version_id == VersionRow.id)
        .join(MerchantRow, MerchantRow.id == EffectRow.merchant_id)
        .order_by(VersionRow.id)
    )
    for query in (runs, changes):
        for night, *row in session.connection().execute(query):
            stamps[night] = stamp(stamps[night], row)
    # A run that has not ended may have checked more merchants since we last looked.
    for night in session.scalars(select(RunRow.night).where(RunRow.crawled_at.is_(None))):
        checks = select(func.count()).join_from(CheckRow, RunRow).where(RunRow.night == night)
        stamps[night] = stamp(stamps[night], session.scalar(checks))
    return stamps


def version_ids(session: Session, merchant_id: int) -> list[str]:
    return list(
        session.scalars(select(VersionRow.public_id).join(DocumentRow).where(DocumentRow.merchant_id == merchant_id))
    )


def flagged_wordings(session: Session) -> set[str]:
    """The hashes of the wordings with a finding in some published merchant's current text."""
    flagged = select(FlagRow.text_id).join(MerchantRow, MerchantRow.id == FlagRow.merchant_id)
    flagged = flagged.where(FlagRow.current, published(session))
    return set(session.scalars(select(ClauseTextRow.normal_hash).where(ClauseTextRow.id.in_(flagged))))


def wordings_near(session: Session, merchant_ids: Collection[int]) -> set[str]:
    """The hashes of these merchants' wordings and of the flagged ones like them, whose lists of users name them."""
    if not merchant_ids:
        return set()
    flagged, near = set(session.scalars(select(FlagRow.text_id).where(FlagRow.current))), set[str]()
    theirs = select(UseRow.text_id).distinct()
    used = {id for some in batches(merchant_ids) for id in session.scalars(theirs.where(UseRow.merchant_id.in_(some)))}
    for ids in batches(used, 1000):
        by_band = defaultdict(list)
        for text, wording in session.execute(_WORDINGS.where(ClauseTextRow.id.in_(ids))):
            near.add(wording)
            for band in clause_bands(words_of(text)):
                by_band[band].append(text.lower())
        neighbours: dict[int, set[str]] = defaultdict(set)
        for band, id in session.execute(
            select(TextBandRow.band, TextBandRow.text_id).where(TextBandRow.band.in_(by_band))
        ):
            if id in flagged:
                neighbours[id].update(by_band[band])
        for some in batches(neighbours):
            for text, wording, id in session.execute(
                _WORDINGS.add_columns(ClauseTextRow.id).where(ClauseTextRow.id.in_(some))
            ):
                if any(likeness(text.lower(), other) for other in neighbours[id]):
                    near.add(wording)
    return near
