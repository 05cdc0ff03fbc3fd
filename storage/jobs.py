"""The state of procrastinate's queue, which lives in the archive's PostgreSQL database."""

from sqlalchemy import inspect, text
from sqlalchemy.orm import Session

from storage.schema import MIGRATION_LOCK

_LIVE_WORKERS = "FROM procrastinate_workers WHERE last_heartbeat > now() - make_interval(secs => :timeout)"


def create_queue(session: Session, schema: str) -> None:
    session.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
    if not inspect(session.connection()).has_table("procrastinate_jobs"):
        session.connection().exec_driver_sql(schema.replace("%", "%%"))


def drop_idle_jobs(session: Session) -> None:
    """Delete the jobs that no worker holds. They are planned anew from the archive."""
    session.execute(text("DELETE FROM procrastinate_jobs WHERE status <> 'doing'"))


def count_jobs(session: Session) -> tuple[int, int]:
    """Count the jobs that wait, and those that a worker holds."""
    counts = "count(*) FILTER (WHERE status = 'todo'), count(*) FILTER (WHERE status = 'doing')"
    waiting, held = session.execute(text(f"SELECT {counts} FROM procrastinate_jobs")).one()
    return waiting, held


def count_live_workers(session: Session, timeout: float) -> int:
    return session.scalar(text(f"SELECT count(*) {_LIVE_WORKERS}"), {"timeout": timeout}) or 0


def abandoned_jobs(session: Session, timeout: float) -> dict[int, str]:
    """The task of each job whose worker has gone silent, by id."""
    query = f"""SELECT id, task_name FROM procrastinate_jobs AS job
        WHERE status = 'doing' AND NOT EXISTS (SELECT {_LIVE_WORKERS} AND id = job.worker_id)"""
    return {row.id: row.task_name for row in session.execute(text(query), {"timeout": timeout})}
