"""A stored version's clauses."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from domain.documents import Clause, Extraction, Gap, PageKind
from storage.models import ClauseRow, ClauseTextRow, VersionRow

_CLAUSES = (
    select(ClauseRow.id, ClauseTextRow.text, ClauseRow.heading, ClauseRow.number, ClauseTextRow.normal_hash)
    .add_columns(ClauseRow.lineage)
    .join(ClauseTextRow)
    .where(ClauseRow.version_id == bindparam("version"))
    .order_by(ClauseRow.position)
)


@dataclass(frozen=True, slots=True)
class StoredClause:
    id: int
    clause: Clause
    normal_hash: str
    lineage: int


def clauses_of(session: Session, version_id: int) -> list[StoredClause]:
    """Return a version's clauses in order, so that a position is an index into the list."""
    rows = session.execute(_CLAUSES, {"version": version_id}).all()
    return [
        StoredClause(id, Clause(text, tuple(heading), number), normal_hash, lineage)
        for id, text, heading, number, normal_hash, lineage in rows
    ]


def text_of(session: Session, version: VersionRow) -> Extraction:
    """Return the text as it was stored. What kind of page it was is not kept."""
    clauses = tuple(stored.clause for stored in clauses_of(session, version.id))
    gaps = tuple(map(Gap, version.gaps))
    return Extraction(clauses, PageKind.OTHER_LEGAL, version.title, version.language, gaps=gaps, ocr=version.ocr)
