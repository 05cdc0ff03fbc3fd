"""Outlasting a database server that restarts or drops its connections."""

import logging
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import text
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, stop_after_delay, wait_fixed

from storage.archive import Archive, ConnectionLost

log = logging.getLogger(__name__)

T = TypeVar("T")
WAIT_SECONDS = 120  # a restart or a failover takes less; past it, the next run resumes
POLL_SECONDS = 0.5
ATTEMPTS = 6  # a step that itself brings the server down must not do so for ever


def retry_on_disconnect(archive: Archive, step: Callable[[], T]) -> T:
    """Do a step that is safe to repeat, and do it again when the database is back if it went away."""
    retrying = Retrying(retry=retry_if_exception_type(ConnectionLost), wait=wait_fixed(POLL_SECONDS), reraise=True)

    def ping() -> None:
        with archive.read() as session:
            session.execute(text("SELECT 1"))

    def wait_for_the_server(_: object) -> None:
        log.warning("lost the database %s; waiting up to %d seconds for it", archive.name, WAIT_SECONDS)
        retrying.copy(stop=stop_after_delay(WAIT_SECONDS))(ping)

    return retrying.copy(stop=stop_after_attempt(ATTEMPTS), before_sleep=wait_for_the_server)(step)
