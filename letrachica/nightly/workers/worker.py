"""The worker's side: take jobs until told to stop."""

import asyncio
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from letrachica.archives import open_archive
from letrachica.nightly.workers.queue import named_queue_errors, open_queue
from letrachica.settings import Settings
from letrachica.subprocesses import stop_subprocesses
from storage.archive import Archive, ConnectionLost

log = logging.getLogger(__name__)

HEARTBEATS_PER_TIMEOUT = 6  # so that a few late ones do not cost the worker its job
RECONNECT_SECONDS = 5


def work(settings: Settings, queues: Sequence[str] = ()) -> None:
    """Take jobs until SIGTERM or Ctrl-C, which hand the job in progress back to the queue."""
    with open_archive(settings) as archive, suppress(asyncio.CancelledError):
        asyncio.run(_work(settings, archive, queues))


async def _work(settings: Settings, archive: Archive, queues: Sequence[str]) -> None:
    task = asyncio.current_task()
    assert task
    loop = asyncio.get_running_loop()

    def stop() -> None:
        task.cancel()
        stop_subprocesses()

    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform == "win32":  # whose event loops take no signal handlers
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
        else:
            loop.add_signal_handler(number, stop)
    while not task.cancelling():
        cause = "lost the database"
        try:
            await _take_jobs(settings, archive, queues)
        except ConnectionLost as error:
            cause = str(error)
        if not task.cancelling():
            log.warning("%s; connecting again in %d seconds", cause, RECONNECT_SECONDS)
            await asyncio.sleep(RECONNECT_SECONDS)


async def _take_jobs(settings: Settings, archive: Archive, queues: Sequence[str]) -> None:
    queue = open_queue(settings, archive)  # a new one each time, since one that failed to open stays broken
    with named_queue_errors(archive):
        async with queue.open_async():
            log.info("Waiting for jobs.")
            await queue.run_worker_async(
                queues=list(queues or ("crawl", "assess")),
                install_signal_handlers=False,
                delete_jobs="always",
                update_heartbeat_interval=settings.worker_timeout / HEARTBEATS_PER_TIMEOUT,
                stalled_worker_timeout=settings.worker_timeout,
            )
