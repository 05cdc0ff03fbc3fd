"""A stored version's clauses."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.documents import Clause
from storage.models import ClauseRow, ClauseTextRow


@dataclass(frozen=True, slots=True)
class StoredClause:
    id: int
    clause: Clause
    normal_hash: str
    lineage: int


def clauses_of(session: Session, version_id: int) -> list[StoredClause]:
    """In order, so that a position is an index into the list."""
    rows = session.execute(
        select(
            ClauseRow.id,
            ClauseTextRow.text,
            ClauseRow.heading,
            ClauseRow.number,
            ClauseTextRow.normal_hash,
            ClauseRow.lineage,
        )
        .join(ClauseTextRow)
        .where(ClauseRow.version_id == version_id)
        .order_by(ClauseRow.position)
    )
    return [
        StoredClause(id, Clause(text, tuple(heading), number), normal_hash, lineage)
        for id, text, heading, number, normal_hash, lineage in rows
    ]
