"""How two versions differ, clause by clause."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.changes import Change, ChangeKind
from domain.effects import Effect, categories_of, weigh
from domain.errors import BadInput
from storage.clauses import clauses_of
from storage.lineage import Compare
from storage.models import ChangeRow, VersionRow
from storage.queries.marked import MarkedClause, marked_text
from storage.queries.versions import Version, as_version, document_versions, find_version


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
    start, end = sorted([row.VersionRow for row in history].index(version) for version in given)
    earlier, later = history[start].VersionRow, history[end].VersionRow
    if later.previous_id == earlier.id:
        changes, technical = _stored_changes(session, later), later.technical
    else:
        texts = ([stored.clause for stored in clauses_of(session, version.id)] for version in (earlier, later))
        changes = list(compare(*texts).changes)
        technical = (
            any(row.VersionRow.technical for row in history[start + 1 : end + 1]) or earlier.source != later.source
        )
    before, after = marked_text(session, earlier), marked_text(session, later)
    balance = weigh(changes, before.side, after.side) if not technical and any(c.material for c in changes) else None
    return Redline(
        old=as_version(history[start]),
        new=as_version(history[end]),
        technical=technical,
        effect=balance.effect if balance else None,
        gained=tuple(categories_of(balance.gained)) if balance else (),
        lost=tuple(categories_of(balance.lost)) if balance else (),
        kept=tuple(categories_of(balance.kept)) if balance else (),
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


def _stored_changes(session: Session, version: VersionRow) -> list[Change]:
    rows = session.scalars(select(ChangeRow).where(ChangeRow.version_id == version.id).order_by(ChangeRow.position))
    return [Change(ChangeKind(row.kind), tuple(row.before), tuple(row.after), row.material) for row in rows]
