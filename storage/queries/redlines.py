"""How two versions differ, clause by clause."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.changes import Change, ChangeKind
from domain.effects import Balance, Effect, categories_of, weigh
from domain.errors import BadInput
from domain.versions import Cause
from storage.clauses import clauses_of
from storage.lineage import Compare
from storage.models import ChangeRow, DocumentRow, VersionRow
from storage.queries.marked import MarkedClause, marked_text
from storage.queries.scope import audience_of
from storage.queries.versions import Version, as_version, document_versions, find_version, place_in
from storage.summaries.histories import elsewhere, lasting, load_histories


@dataclass(frozen=True, slots=True)
class ClauseChange:
    kind: ChangeKind
    material: bool
    before: tuple[MarkedClause, ...]
    after: tuple[MarkedClause, ...]


@dataclass(frozen=True, slots=True)
class Redline:
    old: Version
    new: Version
    technical: bool  # all or part of the difference may be our doing, so it is given no effect
    effect: Effect | None
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    kept: tuple[str, ...]
    changes: tuple[ClauseChange, ...]


def redline(session: Session, old: str, new: str, *, compare: Compare) -> Redline:
    """The changes between any two versions of one document, from the earlier to the later."""
    given = [find_version(session, id).VersionRow for id in (old, new)]
    if given[0].document_id != given[1].document_id:
        raise BadInput("the two versions belong to different documents")
    history = document_versions(session, given[0].document_id)
    start, end = sorted(place_in(history, version) for version in given)
    earlier, later = history[start].VersionRow, history[end].VersionRow
    if later.previous_id == earlier.id:
        changes, technical = _stored_changes(session, later), later.technical
    else:
        texts = ([stored.clause for stored in clauses_of(session, version.id)] for version in (earlier, later))
        changes = list(compare(*texts).changes)
        between = (row.VersionRow for row in history[start + 1 : end + 1])
        is_recut = any(version.technical and version.cause != Cause.REFORM for version in between)
        technical = is_recut or earlier.source != later.source
    before, after = marked_text(session, earlier), marked_text(session, later)
    new_version = as_version(history[end])
    effect, gained, lost, kept = new_version.effect, new_version.gained, new_version.lost, new_version.kept
    if technical or not any(change.material for change in changes):
        effect, gained, lost, kept = None, (), (), ()
    elif later.previous_id != earlier.id:
        balance = _balance(session, changes, earlier, later)
        effect = balance.effect
        gained, lost, kept = (tuple(categories_of(marks)) for marks in (balance.gained, balance.lost, balance.kept))
    return Redline(
        old=as_version(history[start]),
        new=new_version,
        technical=technical,
        effect=effect,
        gained=gained,
        lost=lost,
        kept=kept,
        changes=tuple(
            ClauseChange(
                change.kind,
                change.material,
                tuple(before.clauses[position] for position in change.before),
                tuple(after.clauses[position] for position in change.after),
            )
            for change in changes
        ),
    )


def _balance(session: Session, changes: Sequence[Change], earlier: VersionRow, later: VersionRow) -> Balance:
    merchant_id = session.get_one(DocumentRow, later.document_id).merchant_id
    history = load_histories(session, [merchant_id])[merchant_id]
    before, after = (next(each for each in history if each.id == version.id) for version in (earlier, later))
    balance = lasting(weigh(changes, before.side, after.side, elsewhere(history, after, before.at)), history, after)
    return balance if audience_of(session).sees_unreviewed else balance.confirmed()


def _stored_changes(session: Session, version: VersionRow) -> list[Change]:
    rows = session.scalars(select(ChangeRow).where(ChangeRow.version_id == version.id).order_by(ChangeRow.position))
    return [Change(ChangeKind(row.kind), tuple(row.before), tuple(row.after), row.material) for row in rows]
