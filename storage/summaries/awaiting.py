"""The decisions that each merchant's findings await."""

from collections.abc import Collection

from sqlalchemy import case, delete, func, insert, select
from sqlalchemy.orm import Session

from storage.models import ClauseTextRow
from storage.models.summaries import AwaitingRow, FlagRow


def list_awaiting(session: Session, merchant_ids: Collection[int]) -> None:
    """Make these merchants' rows anew, from their flags."""
    keys = (ClauseTextRow.normal_hash, FlagRow.category, FlagRow.merchant_id)
    likely = func.max(case((FlagRow.counted, 1), else_=0))
    one_of = likely * func.sum(likely).over(partition_by=FlagRow.merchant_id)
    rows = (
        select(*keys, func.min(FlagRow.clause_id), one_of)
        .join_from(FlagRow, ClauseTextRow, ClauseTextRow.id == FlagRow.text_id)
        .where(FlagRow.merchant_id.in_(merchant_ids), ~FlagRow.reviewed)
        .where(FlagRow.current.is_not(False))  # or SQLite would go through every merchant's current flags
        .group_by(*keys)
    )
    session.connection().execute(delete(AwaitingRow).where(AwaitingRow.merchant_id.in_(merchant_ids)))
    session.connection().execute(insert(AwaitingRow).from_select(AwaitingRow.__table__.c.keys(), rows))
