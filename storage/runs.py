"""Starting, resuming and closing a night."""

import hashlib
from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from domain.clock import local_date
from domain.kinds import TERMS
from domain.outcomes import Outcome
from storage.models import CheckRow, DocumentRow, MerchantRow, RunRow, VersionRow

RESUME_WITHIN = timedelta(hours=20)  # past it, the checks already made are stale and the next night is due


def open_run(
    session: Session, merchant_ids: Collection[int], when: datetime, *, resume_crawled: bool, partial: bool = False
) -> RunRow:
    """A new run, or the last one if it was cut short lately while checking the same merchants."""
    selection = hashlib.sha256(repr(sorted(merchant_ids)).encode()).hexdigest()
    last = session.scalar(select(RunRow).where(RunRow.selection == selection).order_by(RunRow.id.desc()).limit(1))
    cut_short = last and not last.finished_at and (resume_crawled or not last.crawled_at)
    if last and cut_short and when - last.started_at < RESUME_WITHIN:
        last.partial &= partial
        # What stopped the run may be what kept these from being stored, so they get another try.
        session.execute(delete(CheckRow).filter_by(run_id=last.id, outcome=Outcome.NOT_STORED))
        return last
    run = RunRow(
        night=local_date(when), selection=selection, merchants=len(merchant_ids), partial=partial, started_at=when
    )
    session.add(run)
    session.flush()
    return run


def outcome_counts(session: Session, run_id: int, kind: str = TERMS) -> Counter[Outcome]:
    query = select(CheckRow.outcome, func.count()).join(DocumentRow).group_by(CheckRow.outcome)
    rows = session.execute(query.where(CheckRow.run_id == run_id, DocumentRow.kind == kind))
    return Counter({Outcome(outcome): number for outcome, number in rows})


def checks_of(session: Session, run_id: int) -> list[dict[str, Any]]:
    """Return how each of a run's checks ended, and whose document it was."""
    query = select(MerchantRow.name.label("merchant"), DocumentRow.kind, DocumentRow.key, DocumentRow.url)
    query = query.add_columns(CheckRow.outcome, CheckRow.detail).join_from(CheckRow, DocumentRow).join(MerchantRow)
    ordered = query.where(CheckRow.run_id == run_id).order_by(MerchantRow.id, DocumentRow.id)
    return [dict(row) for row in session.execute(ordered).mappings()]


def close_crawl(session: Session, run_id: int, when: datetime) -> dict[str, int]:
    run = session.get_one(RunRow, run_id)
    run.crawled_at = run.crawled_at or when
    run.outcomes = {outcome.value: count for outcome, count in outcome_counts(session, run_id).items()}
    return run.outcomes


def finish_run(session: Session, run_id: int, when: datetime) -> None:
    session.get_one(RunRow, run_id).finished_at = when


def discard_if_empty(session: Session, run_id: int) -> None:
    """Delete a run that checked nobody."""
    if not any(session.scalar(select(row.run_id).filter_by(run_id=run_id).limit(1)) for row in (CheckRow, VersionRow)):
        session.delete(session.get_one(RunRow, run_id))
