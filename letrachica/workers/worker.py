"""The worker's side: take jobs until told to stop."""

import asyncio
import logging
import signal
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from letrachica.archives import open_archive
from letrachica.settings import Settings
from letrachica.subprocesses import stop_subprocesses
from letrachica.workers.queue import open_queue

if TYPE_CHECKING:
    import procrastinate

log = logging.getLogger(__name__)

HEARTBEATS_PER_TIMEOUT = 6  # so that a few late ones do not cost the worker its job
RECONNECT_SECONDS = 5


def work(settings: Settings, queues: Sequence[str] = ()) -> None:
    """Until SIGTERM or Ctrl-C, which hand the job in progress back to the queue."""
    with open_archive(settings) as archive, suppress(asyncio.CancelledError):
        asyncio.run(_work(open_queue(settings, archive), settings, queues))


async def _work(queue: "procrastinate.App", settings: Settings, queues: Sequence[str]) -> None:
    from procrastinate.exceptions import ConnectorException

    task = asyncio.current_task()
    assert task

    def stop() -> None:
        task.cancel()
        stop_subprocesses()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop)
    log.info("Waiting for jobs.")
    while not task.cancelling():
        with suppress(ConnectorException):
            async with queue.open_async():
                await queue.run_worker_async(
                    queues=list(queues or ("crawl", "assess")),
                    install_signal_handlers=False,
                    delete_jobs="always",
                    update_heartbeat_interval=settings.worker_timeout / HEARTBEATS_PER_TIMEOUT,
                    stalled_worker_timeout=settings.worker_timeout,
                )
        if not task.cancelling():
            log.warning("lost the database; connecting again in %d seconds", RECONNECT_SECONDS)
            await asyncio.sleep(RECONNECT_SECONDS)
