"""Making one merchant of two. Nothing is moved or rewritten, so every link and citation holds and it can be undone.

The absorbed one is no longer checked, ranked or sampled. Its pages stay, and each of the two links the other's.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Select, bindparam, delete, or_, select
from sqlalchemy.orm import Session

from domain.errors import BadInput
from storage.models import MerchantRow
from storage.models.base import BIG_INTEGER
from storage.models.discovery import MergeRow

_MERGED, _GIVEN = select(MerchantRow).where(MergeRow.merged), bindparam("merchant", type_=BIG_INTEGER)
_KEPT = _MERGED.where(MergeRow.absorbed_id == _GIVEN, MergeRow.kept_id == MerchantRow.id)
_ABSORBED = _MERGED.where(MergeRow.kept_id == _GIVEN, MergeRow.absorbed_id == MerchantRow.id).order_by(MerchantRow.slug)


def merge(session: Session, absorbed: MerchantRow, kept: MerchantRow, when: datetime) -> None:
    if absorbed is kept:
        raise BadInput(f"{kept.slug} cannot be merged with itself")
    for merchant in (absorbed, kept):
        require_unmerged(session, merchant)
    if absorbed.url and (not kept.url or kept.unlisted_at):
        raise BadInput(f"{kept.slug} is not watched, so neither would be; merge them the other way round")
    _decide(session, absorbed, kept, True, when)
    absorbed.unlisted_at = absorbed.unlisted_at or when


def keep_apart(session: Session, one: MerchantRow, other: MerchantRow, when: datetime) -> None:
    for merchant in (one, other):
        require_unmerged(session, merchant)
    _decide(session, one, other, False, when)


def unmerge(session: Session, absorbed: MerchantRow) -> None:
    row = session.scalar(select(MergeRow).where(MergeRow.absorbed_id == absorbed.id, MergeRow.merged))
    if row is None:
        raise BadInput(f"{absorbed.slug} was not merged into another merchant")
    if absorbed.unlisted_at == row.decided_at:
        absorbed.unlisted_at = None
    row.merged = False


def require_unmerged(session: Session, merchant: MerchantRow) -> None:
    if kept := merged_into(session, merchant.id):
        raise BadInput(f"{merchant.slug} was merged into {kept.slug}; `letrachica merchant unmerge` undoes that")


def merged_into(session: Session, merchant_id: int) -> MerchantRow | None:
    return session.scalar(_KEPT, {"merchant": merchant_id})


def absorbed_by(session: Session, merchant_id: int) -> list[MerchantRow]:
    return list(session.scalars(_ABSORBED, {"merchant": merchant_id}))


def merged_names(session: Session) -> dict[int, list[tuple[str, str, str]]]:
    """By id, the slug, name and sector of each published merchant that it was merged with, in either direction."""
    found = defaultdict(list)
    for own, other in ((MergeRow.absorbed_id, MergeRow.kept_id), (MergeRow.kept_id, MergeRow.absorbed_id)):
        query = select(own, MerchantRow.slug, MerchantRow.name, MerchantRow.sector).join(
            MerchantRow, MerchantRow.id == other
        )
        for id, slug, name, sector in session.execute(
            query.where(MergeRow.merged, ~MerchantRow.withheld).order_by(other)
        ):
            found[id].append((slug, name, sector))
    return found


def absorbed_ids() -> Select[int]:
    return select(MergeRow.absorbed_id).where(MergeRow.merged)


def surviving_ids(session: Session, ids: Iterable[int]) -> list[int]:
    """These ids, with each absorbed merchant's replaced by that of the one that goes on."""
    kept = dict(session.execute(select(MergeRow.absorbed_id, MergeRow.kept_id).where(MergeRow.merged)).all())

    def survivor(id: int) -> int:
        while id in kept:
            id = kept[id]
        return id

    return list(map(survivor, ids))


def _decide(session: Session, absorbed: MerchantRow, kept: MerchantRow, merged: bool, when: datetime) -> None:
    pairs = ((absorbed.id, kept.id), (kept.id, absorbed.id))
    session.execute(
        delete(MergeRow).where(or_(*((MergeRow.absorbed_id == a) & (MergeRow.kept_id == b) for a, b in pairs)))
    )
    session.add(MergeRow(absorbed_id=absorbed.id, kept_id=kept.id, merged=merged, decided_at=when))
    session.flush()
