"""Merchants, their checks, their versions and what changed between them."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session, aliased

from domain.changes import Change, ChangeKind
from domain.documents import Clause
from domain.effects import ACCUSING
from domain.outcomes import READ
from storage.assessments import active_analyzer
from storage.bulk import batches
from storage.discovery import popularity
from storage.exports.scope import WHOSE, Record, Scope, streamed
from storage.models import (
    AssessmentRow,
    CaptureRow,
    ChangeRow,
    CheckRow,
    ClauseRow,
    ClauseTextRow,
    DocumentRow,
    MerchantRow,
    RunRow,
    VersionRow,
)
from storage.models.documents import IS_MAIN_TERMS
from storage.models.summaries import EffectRow, SummaryRow
from storage.models.versions import SightingRow

VERSIONS_AT_ONCE = 40  # their clauses are held together, and the longest terms have a thousand
_Previous = aliased(VersionRow)


def merchants(session: Session, scope: Scope) -> Iterator[Record]:
    ranks = popularity()
    query = (
        select(
            *(MerchantRow.name.label("merchant"), MerchantRow.slug, MerchantRow.sector, MerchantRow.url),
            *(MerchantRow.legal_name, MerchantRow.rut, DocumentRow.url.label("terms_url"), DocumentRow.found_by),
            *(MerchantRow.paused, MerchantRow.added_at, DocumentRow.last_outcome, DocumentRow.last_read_at),
            *(SummaryRow.grade, SummaryRow.provisional, SummaryRow.points, SummaryRow.status.label("standing")),
            *(MerchantRow.unlisted_at, MerchantRow.extra, MerchantRow.origin),
            *(ranks.c.source.label("listed_by"), ranks.c.band, ranks.c.ranked_by),
        )
        .join_from(MerchantRow, DocumentRow)
        .outerjoin(SummaryRow, SummaryRow.merchant_id == MerchantRow.id)
        .outerjoin(ranks, ranks.c.merchant_id == MerchantRow.id)
        .where(IS_MAIN_TERMS, scope.merchants(session))
        .where(scope.covers(MerchantRow.added_at))
    )
    return streamed(session, query.order_by(MerchantRow.slug))


def list_headings(session: Session, scope: Scope) -> list[str]:
    """The headings of the other columns of the user's lists."""
    extras = session.scalars(select(MerchantRow.extra).where(scope.merchants(session)).order_by(MerchantRow.id))
    return list(dict.fromkeys(heading for extra in extras for heading in extra))


def sightings(session: Session, scope: Scope) -> Iterator[Record]:
    query = (
        select(*WHOSE, VersionRow.public_id.label("version"), SightingRow.source, SightingRow.seen_at)
        .join_from(SightingRow, VersionRow, VersionRow.id == SightingRow.version_id)
        .join(DocumentRow, DocumentRow.id == SightingRow.document_id)
        .join(MerchantRow)
        .where(scope.merchants(session), scope.covers(SightingRow.seen_at))
    )
    return streamed(session, query.order_by(MerchantRow.slug, DocumentRow.id, SightingRow.seen_at, SightingRow.id))


def checks(session: Session, scope: Scope) -> Iterator[Record]:
    query = (
        select(*WHOSE, RunRow.night, CheckRow.checked_at, CheckRow.outcome, CheckRow.detail)
        .join_from(CheckRow, RunRow)
        .join(DocumentRow, DocumentRow.id == CheckRow.document_id)
        .join(MerchantRow)
        .where(scope.merchants(session), scope.covers(CheckRow.checked_at))
    )
    for record in streamed(session, query.order_by(CheckRow.run_id, CheckRow.document_id)):
        yield record | {"was_read": record["outcome"] in READ}


def versions(session: Session, scope: Scope) -> Iterator[Record]:
    query = scope.versions(
        session,
        *(*WHOSE, VersionRow.public_id.label("version"), _Previous.public_id.label("previous_version")),
        *(VersionRow.url, VersionRow.fetched_at, VersionRow.last_seen_before, VersionRow.valid_until),
        *(VersionRow.source, VersionRow.technical, VersionRow.material, VersionRow.title, VersionRow.language),
        *(VersionRow.length.label("characters"), VersionRow.extractor, CaptureRow.sha256.label("snapshot_sha256")),
        *(VersionRow.gaps, VersionRow.ocr, VersionRow.cause, VersionRow.withdrawn_at, VersionRow.archive_url),
        AssessmentRow.status.label("analysis"),
    )
    assessed = (AssessmentRow.version_id == VersionRow.id) & (AssessmentRow.analyzer_id == active_analyzer())
    query = (
        query.outerjoin(_Previous, _Previous.id == VersionRow.previous_id)
        .outerjoin(CaptureRow, (CaptureRow.version_id == VersionRow.id) & (CaptureRow.position == 0))
        .outerjoin(AssessmentRow, assessed)
    )
    for record in streamed(session, query):
        yield record | {
            "analysis": record["analysis"] or "pending",
            "cause": record["cause"] if record["technical"] else None,
        }


def changes(session: Session, scope: Scope) -> Iterator[Record]:
    query = scope.versions(
        session,
        *(*WHOSE, VersionRow.id, VersionRow.previous_id),
        *(VersionRow.public_id.label("version"), _Previous.public_id.label("previous_version")),
        *(VersionRow.fetched_at, VersionRow.last_seen_before, VersionRow.source),
        *(VersionRow.technical, VersionRow.material, EffectRow.effect),
        (EffectRow.effect.in_(ACCUSING) & ~EffectRow.confirmed).label("provisional"),
    )
    query = query.join(_Previous, _Previous.id == VersionRow.previous_id)
    query = query.outerjoin(EffectRow, EffectRow.version_id == VersionRow.id)
    for pairs in batches(streamed(session, query), VERSIONS_AT_ONCE):
        stored = _changes_of(session, [pair["id"] for pair in pairs])
        places = {
            (pair[version], position)
            for pair in pairs
            for change in stored[pair["id"]]
            for version, positions in (("previous_id", change.before), ("id", change.after))
            for position in positions
        }
        clauses = _clauses_at(session, places)
        for pair in pairs:
            new, old = pair.pop("id"), pair.pop("previous_id")
            yield pair | {"changes": [change.described(clauses[old], clauses[new]) for change in stored[new]]}


def _changes_of(session: Session, version_ids: Collection[int]) -> dict[int, list[Change]]:
    query = select(ChangeRow.__table__).where(ChangeRow.version_id.in_(version_ids))
    found = defaultdict(list)
    for row in session.connection().execute(query.order_by(ChangeRow.version_id, ChangeRow.position)):
        found[row.version_id].append(Change(ChangeKind(row.kind), tuple(row.before), tuple(row.after), row.material))
    return found


def _clauses_at(session: Session, places: Collection[tuple[int, int]]) -> dict[int, dict[int, Clause]]:
    """Return these clauses alone, by version and position."""
    keys = (ClauseRow.version_id, ClauseRow.position)
    query = select(*keys, ClauseTextRow.text, ClauseRow.heading).join_from(ClauseRow, ClauseTextRow)
    found: dict[int, dict[int, Clause]] = defaultdict(dict)
    for some in batches(sorted(places)):
        wanted = (ClauseRow.version_id.in_({id for id, _ in some}), tuple_(*keys).in_(some))  # the first, for the index
        for version_id, position, text, heading in session.connection().execute(query.where(*wanted)):
            found[version_id][position] = Clause(text, tuple(heading))
    return found
