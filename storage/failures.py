"""The steps of the night that failed, and have not succeeded since."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from storage.models.operations import FailureRow


def record_failure(session: Session, step: str, cause: str, when: datetime) -> None:
    session.merge(FailureRow(step=step, cause=cause, failed_at=when))


def clear_failure(session: Session, step: str) -> None:
    session.execute(delete(FailureRow).filter_by(step=step))


def failures(session: Session) -> Sequence[FailureRow]:
    return session.scalars(select(FailureRow).order_by(FailureRow.failed_at)).all()
