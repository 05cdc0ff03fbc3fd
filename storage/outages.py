"""Outlasting a database server that restarts or drops its connections."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import text

from storage.archive import Archive, ConnectionLost

log = logging.getLogger(__name__)

T = TypeVar("T")
WAIT_SECONDS = 120  # a restart or a failover takes less; past it, the next run resumes
POLL_SECONDS = 0.5
RETRIES = 5  # a step that itself brings the server down must not do so for ever


def retry_on_disconnect(archive: Archive, step: Callable[[], T]) -> T:
    """Do a step that is safe to repeat, and do it again when the database is back if it went away."""
    for _ in range(RETRIES):
        try:
            return step()
        except ConnectionLost as error:
            log.warning("%s; waiting up to %d seconds for it", error, WAIT_SECONDS)
            if not _comes_back(archive):
                raise
    return step()


def _comes_back(archive: Archive) -> bool:
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
        with suppress(ConnectionLost), archive.read() as session:
            session.execute(text("SELECT 1"))
            return True
    return False
