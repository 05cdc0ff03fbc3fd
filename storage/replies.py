"""The right of reply: which findings a merchant was told of, and what it answered."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from storage.models import ClauseRow, ClauseTextRow, DocumentRow, VersionRow
from storage.models.replies import ReplyRow
from storage.shapes import AnyRow
from storage.sightings import cited_version

_OWNERS = select(DocumentRow.merchant_id).join(VersionRow).where(VersionRow.id.in_(bindparam("versions")))
_OWNERS_REPLIES = select(ReplyRow).where(ReplyRow.merchant_id.in_(_OWNERS))


@dataclass(frozen=True, slots=True)
class Reply:
    told_on: date | None
    answered_on: date | None
    answer: str | None  # the merchant's latest, verbatim
    earlier_wording: bool = False  # it is about this clause as it stood before an edit


def reply_of(rows: Iterable[ReplyRow]) -> Reply:
    """The first notice and the latest answer among the rows of one finding."""
    ordered = sorted(rows, key=lambda row: (row.day, row.id))
    told = next((row.day for row in ordered if row.answer is None), None)
    answer = next((row for row in reversed(ordered) if row.answer is not None), None)
    return Reply(told, answer.day if answer else None, answer.answer if answer else None)


def replies_in(session: Session, version_ids: Collection[int]) -> dict[tuple[int, str], Reply]:
    """By clause id and category. A reply stays with its wording, and with the later wordings of its clause."""
    rows = session.scalars(_OWNERS_REPLIES, {"versions": list(version_ids)}).all()
    if not rows:
        return {}
    places = (
        select(ClauseRow.id, ClauseRow.lineage, ClauseTextRow.normal_hash, DocumentRow.merchant_id)
        .add_columns(VersionRow.document_id, VersionRow.fetched_at)
        .select_from(ClauseRow)
        .join(ClauseTextRow)
        .join(VersionRow)
        .join(DocumentRow)
    )
    origins = {}
    for clause in {row.clause for row in rows}:
        version, _, position = clause.partition("-")
        cited = (VersionRow.public_id == cited_version(session, version), ClauseRow.position == int(position))
        origins[clause] = session.execute(places.where(*cited)).first()
    found: dict[tuple[int, str], list[ReplyRow]] = defaultdict(list)
    wordings = {}
    for place in session.execute(places.where(ClauseRow.version_id.in_(version_ids))):
        wordings[place.id] = place.normal_hash
        for row in rows:
            same_words = (row.merchant_id, row.normal_hash) == (place.merchant_id, place.normal_hash)
            if same_words or _descends(place, origins[row.clause]):
                found[place.id, row.category].append(row)
    return {key: _beside(some, wordings[key[0]]) for key, some in found.items()}


def _descends(place: AnyRow, origin: "AnyRow | None") -> bool:
    if origin is None or (place.document_id, place.lineage) != (origin.document_id, origin.lineage):
        return False
    return bool(place.fetched_at >= origin.fetched_at)


def _beside(rows: Sequence[ReplyRow], normal_hash: str) -> Reply:
    own = [row for row in rows if row.normal_hash == normal_hash]
    return reply_of(own) if own else replace(reply_of(rows), earlier_wording=True)
