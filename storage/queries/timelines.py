"""When a clause first appeared, and how it has been reworded since."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.errors import NotInArchive
from domain.grades import Standing
from storage.models import ChangeRow, ClauseRow, ClauseTextRow, VersionRow
from storage.queries.marked import MarkedClause, assessment_of, marked_clauses
from storage.queries.versions import Version, as_version, document_versions, find_version
from storage.shapes import AnyRow

CLAUSE_ID = re.compile(r"([0-9a-f]{16})-([0-9]{1,7})")


class Event(StrEnum):
    FIRST_SEEN = "first-seen"  # already there when we first read the document, or first read it this way
    ADDED = "added"
    REWORDED = "reworded"
    RETITLED = "retitled"  # the same words, under a heading that changes their sense
    COSMETIC = "cosmetic"
    TECHNICAL = "technical"  # we cut or read the same page differently
    MERGED = "merged"  # into another clause
    REMOVED = "removed"


@dataclass(frozen=True, slots=True)
class Step:
    event: Event
    version: Version
    before: tuple[str, ...]
    after: tuple[MarkedClause, ...]  # several, if the clause was split
    heading_before: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Timeline:
    steps: tuple[Step, ...]  # oldest first
    latest: MarkedClause  # as it was when we last saw it
    status: Standing  # of the analysis of `latest`
    current: bool  # it is in the latest version
    wording: str  # the hash of `latest`, under which its other users are listed


def find_clause(session: Session, clause: str) -> tuple[VersionRow, ClauseRow]:
    if parts := CLAUSE_ID.fullmatch(clause.strip().lower()):
        version = find_version(session, parts[1]).VersionRow
        if row := session.scalar(select(ClauseRow).filter_by(version_id=version.id, position=int(parts[2]))):
            return version, row
    raise NotInArchive(f"no clause {clause!r}; a clause's id is its version's id, a hyphen and its position")


def clause_history(session: Session, clause: str) -> Timeline:
    """A clause through its edits, moves, splits and merges. One that was removed and put back is the same clause."""
    version, asked = find_clause(session, clause)
    places = _places(session, version.document_id, asked)
    history = document_versions(session, version.document_id)
    found: list[tuple[Event, AnyRow, list[int], list[int]]] = []
    changes = _changes(session, version.document_id)
    for row in history:
        before, after = places.get(row.VersionRow.previous_id, []), places.get(row.VersionRow.id, [])
        made = changes.get(row.VersionRow.id, [])
        edited = {position for change in made if change.material for position in change.after}
        if [place.text_id for place in before] != [place.text_id for place in after]:
            event, heirs = _event(session, row.VersionRow, made, before, after)
            found.append((event, row, [place.id for place in before], heirs))
        elif row.VersionRow.material and any(place.position in edited for place in after):
            found.append((Event.RETITLED, row, [place.id for place in before], [place.id for place in after]))
    last = next(places[row.VersionRow.id][0] for row in reversed(history) if row.VersionRow.id in places)
    clauses = marked_clauses(session, {last.id, *(id for _, _, before, after in found for id in before + after)})
    steps = tuple(
        Step(
            event,
            as_version(row),
            tuple(clauses[id].text for id in before),
            tuple(clauses[id] for id in after),
            clauses[before[0]].heading if before else (),
        )
        for event, row, before, after in found
        if event is not Event.RETITLED or clauses[before[0]].heading != clauses[after[0]].heading
    )
    status = assessment_of(session, last.version_id).status
    current = history[-1].VersionRow.id in places and history[-1].VersionRow.valid_until is None
    return Timeline(steps, clauses[last.id], status, current, last.normal_hash)


def _places(session: Session, document_id: int, asked: ClauseRow) -> dict[int, list[AnyRow]]:
    """Return the clause's occurrences by version: its lineage and, where that is absent, clauses with its wording."""
    columns = (ClauseRow.id, ClauseRow.version_id, ClauseRow.position, ClauseRow.text_id, ClauseRow.lineage)
    query = select(*columns, ClauseTextRow.normal_hash).join(ClauseTextRow).join(VersionRow)
    query = query.where(VersionRow.document_id == document_id).order_by(ClauseRow.position, ClauseRow.id)
    lineages: dict[int, list[AnyRow]] = defaultdict(list)
    with_wording: dict[str, set[int]] = defaultdict(set)
    for place in session.connection().execute(query):
        lineages[place.lineage].append(place)
        with_wording[place.normal_hash].add(place.lineage)
    places: dict[int, list[AnyRow]] = {}
    waiting = [asked.lineage]
    for lineage in waiting:
        own = lineages.pop(lineage, [])
        if not any(place.version_id in places for place in own):
            for place in own:
                places.setdefault(place.version_id, []).append(place)
                waiting += sorted(with_wording.pop(place.normal_hash, ()))
    return places


def _changes(session: Session, document_id: int) -> Mapping[int, Sequence[AnyRow]]:
    """Return the document's changes, by the version that they led to."""
    query = select(ChangeRow.__table__).join(VersionRow, VersionRow.id == ChangeRow.version_id)
    changes: dict[int, list[AnyRow]] = defaultdict(list)
    for change in session.connection().execute(query.where(VersionRow.document_id == document_id)):
        changes[change.version_id].append(change)
    return changes


def _event(
    session: Session, version: VersionRow, changes: Sequence[AnyRow], before: Sequence[AnyRow], after: Sequence[AnyRow]
) -> tuple[Event, list[int]]:
    """What happened to the clause in this version, and the ids of the clauses that it became."""
    heirs, old = [place.id for place in after], {place.position for place in before}
    if not before and (version.previous_id is None or version.technical):
        return Event.FIRST_SEEN, heirs
    new = {place.position for place in after}
    own = [change for change in changes if old & set(change.before) or new & set(change.after)]
    if not after and (merged := [position for change in own for position in change.after]):
        query = select(ClauseRow.id).where(ClauseRow.version_id == version.id, ClauseRow.position.in_(merged))
        return Event.TECHNICAL if version.technical else Event.MERGED, list(
            session.scalars(query.order_by(ClauseRow.position))
        )
    if version.technical:
        return Event.TECHNICAL, heirs
    if not (before and after):
        return Event.ADDED if after else Event.REMOVED, heirs
    return Event.REWORDED if any(change.material for change in own) else Event.COSMETIC, heirs
