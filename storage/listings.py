"""Which list each merchant is on, and marking as no longer watched those that were taken off."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from domain.merchants import Origin
from storage.bulk import batches
from storage.models import DocumentRow, MerchantRow, RunRow

USUAL_LIST = "setting"  # the list that the settings name, whatever its file; any other goes by its path
NIGHTS_LEFT_OUT = 30  # a list that is crawled once a month beside the nightly one still counts as watched


def members(session: Session, list_name: str) -> dict[int, str]:
    """The names of the watched merchants that this list may take off, by id."""
    theirs = MerchantRow.listed_in == list_name
    if list_name == USUAL_LIST:
        theirs |= MerchantRow.listed_in.is_(None) & MerchantRow.origin.in_((Origin.LIST, Origin.SHIPPED))
    query = select(MerchantRow.id, MerchantRow.name).where(theirs, MerchantRow.unlisted_at.is_(None))
    return {row.id: row.name for row in session.execute(query)}


def put_on_list(session: Session, ids: Collection[int], list_name: str | None) -> None:
    """These merchants are watched. A side list takes over only those that no other list holds."""
    unlisted: ColumnElement[bool] = MerchantRow.unlisted_at.is_not(None)
    free = MerchantRow.listed_in.is_distinct_from(list_name)
    if list_name != USUAL_LIST:
        free &= MerchantRow.listed_in.is_(None)
    taken = set(session.scalars(select(MerchantRow.id).where(unlisted | free))).intersection(ids)
    for some in batches(taken):
        session.execute(
            update(MerchantRow).where(MerchantRow.id.in_(some)).values(listed_in=list_name, unlisted_at=None)
        )


def long_left_out(session: Session) -> dict[int, str]:
    """The names of the merchants that were checked once, and on none of the last whole nights, by id."""
    nights = select(func.min(RunRow.started_at)).where(~RunRow.partial, RunRow.finished_at.is_not(None))
    since = session.scalar(
        nights.group_by(RunRow.night).order_by(RunRow.night.desc()).offset(NIGHTS_LEFT_OUT - 1).limit(1)
    )
    if since is None:
        return {}
    query = select(MerchantRow.id, MerchantRow.name).join(DocumentRow, DocumentRow.merchant_id == MerchantRow.id)
    query = query.where(MerchantRow.unlisted_at.is_(None), ~MerchantRow.paused).group_by(MerchantRow.id)
    return {row.id: row.name for row in session.execute(query.having(func.max(DocumentRow.last_checked_at) < since))}


def unlist(session: Session, ids: Collection[int], when: datetime) -> None:
    for some in batches(ids):
        session.execute(update(MerchantRow).where(MerchantRow.id.in_(some)).values(unlisted_at=when))
