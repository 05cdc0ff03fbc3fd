"""What each destination is owed, and the record of each attempt to deliver it."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import func, or_, select, update
from sqlalchemy.orm import Session

from storage.bulk import insert_missing
from storage.models import DeliveryRow, RunRow, VersionRow

PRESUMED_DEAD_AFTER = timedelta(minutes=10)  # a sender that is still alive has timed out long before


@dataclass(frozen=True, slots=True)
class DigestScope:
    """What one digest covers: the state of a night, and every change since the destination last heard from us."""

    run_id: int
    night: date
    finished_at: datetime
    outcomes: dict[str, Any]
    after_version_id: int
    last_version_id: int
    after_run_id: int  # failures are new or old as of this run


def latest_scope(session: Session) -> DigestScope | None:
    """Of the last whole night, with the changes that runs narrowed by hand saw since the one before."""
    whole = select(RunRow).where(~RunRow.partial, RunRow.finished_at.is_not(None))
    runs = session.scalars(whole.order_by(RunRow.finished_at.desc(), RunRow.id.desc()).limit(2)).all()
    if not runs or not runs[0].finished_at:
        return None
    last, *earlier = runs
    after, after_run = (_last_version_id(session, earlier[0]), earlier[0].id) if earlier else (0, 0)
    span = (after, _last_version_id(session, last))
    return DigestScope(last.id, last.night, runs[0].finished_at, last.outcomes, *span, after_run)


def owed(session: Session, destination: str, latest: DigestScope) -> DigestScope | None:
    """The digest that this destination is owed, from where it last heard from us. None if it has had this night's."""
    theirs = DeliveryRow.destination == destination
    delivered = select(DeliveryRow).where(theirs, DeliveryRow.delivered_at.is_not(None))
    if session.scalar(delivered.where(DeliveryRow.run_id == latest.run_id)):
        return None
    told, told_run = session.execute(
        delivered.with_only_columns(func.max(DeliveryRow.last_version_id), func.max(DeliveryRow.run_id))
    ).one()
    first_tried = session.scalar(select(func.min(DeliveryRow.after_version_id)).where(theirs))
    start = next(start for start in (told, first_tried, latest.after_version_id) if start is not None)
    return replace(latest, after_version_id=start, after_run_id=told_run or latest.after_run_id)


def claim(session: Session, destination: str, scope: DigestScope, when: datetime) -> bool:
    """Count an attempt, unless another process has delivered this digest or is at it."""
    key = {"destination": destination, "run_id": scope.run_id}
    span = {"after_version_id": scope.after_version_id, "last_version_id": scope.last_version_id}
    insert_missing(session, DeliveryRow, [key | span | {"attempts": 0, "sending": False, "error": ""}])
    free = or_(~DeliveryRow.sending, DeliveryRow.attempted_at < when - PRESUMED_DEAD_AFTER)
    taken = update(DeliveryRow).filter_by(**key).where(DeliveryRow.delivered_at.is_(None), free)
    taken = taken.values(**span, attempts=DeliveryRow.attempts + 1, attempted_at=when, sending=True)
    return session.connection().execute(taken).rowcount == 1


def settle(session: Session, destination: str, run_id: int, error: str, when: datetime) -> None:
    """Record how an attempt ended. No error means that it was delivered."""
    row = session.get_one(DeliveryRow, (destination, run_id))
    row.sending, row.error, row.delivered_at = False, error, None if error else when


def last_attempt(session: Session, destination: str) -> dict[str, Any]:
    """Return a destination's last attempt, with None in every field if there was none."""
    columns = (RunRow.night, DeliveryRow.attempts, DeliveryRow.attempted_at, DeliveryRow.delivered_at)
    query = select(*columns, DeliveryRow.error).join_from(DeliveryRow, RunRow)
    query = query.where(DeliveryRow.destination == destination).order_by(DeliveryRow.attempted_at.desc())
    return dict(session.execute(query.limit(1)).mappings().first() or dict.fromkeys(query.selected_columns.keys()))


def _last_version_id(session: Session, run: RunRow) -> int:
    """Runs never overlap, so those begun by the time this one finished have stored all that it can tell of."""
    query = select(VersionRow.id).join(RunRow).where(RunRow.started_at <= run.finished_at)
    return session.scalar(query.order_by(VersionRow.id.desc()).limit(1)) or 0
