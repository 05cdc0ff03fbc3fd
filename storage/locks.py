"""The lock that keeps two runs apart. The system frees it when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from domain.errors import LetraChicaError
from storage.archive import Archive

RUN_LOCK = 19496_02  # any number that no other PostgreSQL advisory lock uses


class AlreadyRunning(LetraChicaError):
    def __init__(self, archive: Archive) -> None:
        super().__init__(f"another run is in progress on {archive.name}")


@contextmanager
def run_lock(archive: Archive) -> Iterator[None]:
    with _file_lock(archive) if archive.path else _advisory_lock(archive):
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
def _advisory_lock(archive: Archive) -> Iterator[None]:
    with archive.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        if not connection.scalar(text("SELECT pg_try_advisory_lock(:key)"), {"key": RUN_LOCK}):
            raise AlreadyRunning(archive)
        try:
            yield
        finally:
            with suppress(DBAPIError):  # a dropped connection has freed it already
                connection.execute(text("SELECT pg_advisory_unlock(:key)"), {"key": RUN_LOCK})
