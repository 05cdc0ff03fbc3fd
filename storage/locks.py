"""Locks that keep two runs, or two workers, apart. The system frees them when their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from domain.errors import LetraChicaError
from storage.archive import Archive

RUN_LOCKS, BATCH_LOCKS = 19496, 19497  # any numbers that no other PostgreSQL advisory lock uses
KEEPALIVE_SECONDS = 60  # by default, the server takes two hours to notice that a holder's machine is gone


class AlreadyRunning(LetraChicaError):
    def __init__(self, archive: Archive) -> None:
        super().__init__(f"another run is in progress on {archive.name}")


@contextmanager
def run_lock(archive: Archive) -> Iterator[None]:
    with _file_lock(archive) if archive.path else _advisory_lock(archive, RUN_LOCKS, 0, wait=False):
        yield


@contextmanager
def batch_lock(archive: Archive, batch: int) -> Iterator[None]:
    """Waits, in case the worker that was given up for dead is still at this batch."""
    with _advisory_lock(archive, BATCH_LOCKS, batch, wait=True):
        yield


@contextmanager
def _file_lock(archive: Archive) -> Iterator[None]:
    lock = FileLock(f"{archive.path}.run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AlreadyRunning(archive) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _advisory_lock(archive: Archive, family: int, key: int, *, wait: bool) -> Iterator[None]:
    name = "(CAST(:family AS integer), CAST(:key AS integer))"
    values = {"family": family, "key": key}
    with archive.named_errors("lock"), archive.engine.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        connection.execute(text(f"SET tcp_keepalives_idle = {KEEPALIVE_SECONDS}"))
        if not connection.scalar(text(f"SELECT pg_try_advisory_lock{name}"), values):
            if not wait:
                raise AlreadyRunning(archive)
            connection.execute(text(f"SELECT pg_advisory_lock{name}"), values)
        try:
            yield
        finally:
            with suppress(DBAPIError):  # a dropped connection has freed it already
                connection.execute(text(f"SELECT pg_advisory_unlock{name}"), values)
