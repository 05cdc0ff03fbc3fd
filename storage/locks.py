"""Locks that keep two runs, or two workers, apart. The system frees them when their holder dies."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text

from domain.errors import ArchiveError, LetraChicaError
from storage.archive import Archive
from storage.sqlite_files import PRIVATE

log = logging.getLogger(__name__)

KEEPALIVE_SECONDS = 60  # by default, the server takes two hours to notice that a holder's machine is gone
HOST_POLL_SECONDS = 0.5
RENEW_SECONDS = 1.0  # how long the run's lock may stay free after the server comes back


class AlreadyRunning(LetraChicaError):
    def __init__(self, archive: Archive) -> None:
        super().__init__(f"another run is in progress on {archive.name}")


@contextmanager
def run_lock(archive: Archive) -> Iterator[None]:
    with _file_lock(archive) if archive.path else _server_lock(archive):
        yield


class HostClaims:
    """The hosts that this process is crawling, as every worker on the same PostgreSQL sees them."""

    def __init__(self, archive: Archive) -> None:
        self._locks, self._thread = _AdvisoryLocks(archive), ThreadPoolExecutor(1)

    async def claim(self, host: str) -> None:
        while not await asyncio.wrap_future(self._thread.submit(self._locks.take, f"host {host}")):
            await asyncio.sleep(HOST_POLL_SECONDS)

    async def release(self, host: str) -> None:
        await asyncio.wrap_future(self._thread.submit(self._locks.free, f"host {host}"))

    def close(self) -> None:
        self._thread.shutdown()
        self._locks.close()


class _AdvisoryLocks:
    """Named locks on one connection. If it drops they are lost, and the next one is taken on a new connection."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._connection: Connection | None = None

    def take(self, name: str) -> bool:
        with suppress(ArchiveError):
            return self._call("pg_try_advisory_lock", name)
        return self._call("pg_try_advisory_lock", name)

    def free(self, name: str) -> None:
        with suppress(ArchiveError):
            self._call("pg_advisory_unlock", name)

    def free_all(self) -> None:
        if self._connection:
            with suppress(ArchiveError), self._archive.named_errors("lock"):
                self._connection.execute(text("SELECT pg_advisory_unlock_all()"))

    def close(self) -> None:
        if self._connection:
            self._connection.invalidate()  # back in the pool, it would keep its locks
            self._connection.close()
            self._connection = None

    def _call(self, function: str, name: str) -> bool:
        try:
            with self._archive.named_errors("lock"):
                if self._connection is None:
                    self._connection = self._archive.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
                    self._connection.execute(text(f"SET tcp_keepalives_idle = {KEEPALIVE_SECONDS}"))
                query = text(f"SELECT {function}(hashtextextended(:name, 0))")
                return bool(self._connection.scalar(query, {"name": f"letrachica {name}"}))
        except ArchiveError:
            self.close()
            raise


@contextmanager
def _file_lock(archive: Archive) -> Iterator[None]:
    lock = FileLock(f"{archive.path}.run.lock", mode=PRIVATE)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AlreadyRunning(archive) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _server_lock(archive: Archive) -> Iterator[None]:
    with closing(_AdvisoryLocks(archive)) as locks:
        if not locks.take("run"):
            raise AlreadyRunning(archive)
        over = threading.Event()
        keeper = threading.Thread(target=_keep_run_lock, args=(locks, over), daemon=True)
        keeper.start()
        try:
            yield
        finally:
            over.set()
            keeper.join()
            locks.free_all()  # closing frees it too, but not before the next run may ask


def _keep_run_lock(locks: _AdvisoryLocks, over: threading.Event) -> None:
    """Take the run's lock again whenever its connection drops."""
    held = True
    while not over.wait(RENEW_SECONDS):
        with suppress(ArchiveError):
            held, was_held = locks.take("run"), held
            if was_held and not held:
                log.warning("another run took the lock while the database was away")
