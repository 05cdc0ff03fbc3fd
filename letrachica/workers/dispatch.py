"""The run's side: hand out the work, and wait until it is done or nobody is left to do it."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from analysis.analyzer import Analyzer
from crawler.extraction import EXTRACTOR_VERSION
from domain.errors import ArchiveError
from letrachica.night.assessing import VERSIONS_PER_BATCH
from letrachica.night.ledger import CrawlJob
from letrachica.settings import Settings
from letrachica.workers.batches import batches_by_host
from letrachica.workers.queue import open_queue
from storage import assessments, jobs
from storage.archive import Archive
from storage.bulk import batches
from storage.checks import watched

if TYPE_CHECKING:
    import procrastinate

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
MANNERS = {"network", "browser", "delay", "contact"}  # the run's settings hold on every machine


def crawl_on_workers(settings: Settings, archive: Archive, job: CrawlJob, on_poll: Callable[[], None]) -> None:
    addresses = {}
    for ids in batches(job.merchant_ids):
        with archive.read() as session:
            for id, site in watched(session, ids).items():
                addresses[id] = [site.merchant.url, *(each.url for each in site.documents.values() if each.url)]
    common = {
        "run_id": job.run_id,
        "asked_for": job.asked_for,
        "extractor": EXTRACTOR_VERSION,
        "manners": settings.model_dump(mode="json", include=MANNERS),
    }
    work = [common | {"ids": ids} for ids in batches_by_host(addresses, settings.batch_size)]
    asyncio.run(_dispatch(settings, archive, "crawl", work, on_poll))


def assess_on_workers(settings: Settings, archive: Archive, analyzer: Analyzer) -> int:
    """Returns how many versions the workers assessed."""
    with archive.write() as session:
        analyzer_id = assessments.register_analyzer(session, analyzer.version)
        pending = assessments.pending_version_ids(session, analyzer_id)
    common = {"analyzer_id": analyzer_id, "version": analyzer.version}
    work = [common | {"ids": ids} for ids in batches(pending, VERSIONS_PER_BATCH)]
    asyncio.run(_dispatch(settings, archive, "assess", work, lambda: None))
    with archive.read() as session:
        return len(set(pending) - set(assessments.pending_version_ids(session, analyzer_id)))


async def _dispatch(
    settings: Settings, archive: Archive, task: str, work: Sequence[dict[str, Any]], on_poll: Callable[[], None]
) -> None:
    queue = open_queue(settings, archive)
    from procrastinate.exceptions import ConnectorException

    try:
        async with queue.open_async():
            # A killed run's jobs hold the same merchants as ours, so they end first.
            with archive.write() as session:
                jobs.drop_idle_jobs(session)
            if work and await _wait(queue, settings, archive, on_poll):
                await queue.tasks[task].batch_defer_async(*work)
                await _wait(queue, settings, archive, on_poll)
    except ConnectorException as error:
        raise ArchiveError(f"cannot use the queue in {archive.name}: {error.__cause__ or error}") from error
    with archive.write() as session:
        jobs.drop_idle_jobs(session)


async def _wait(queue: "procrastinate.App", settings: Settings, archive: Archive, on_poll: Callable[[], None]) -> bool:
    """Until no job is open, giving dead workers' jobs to others. False if no worker is left."""
    attended_at = time.monotonic()
    while True:
        for job in await queue.job_manager.get_stalled_jobs(seconds_since_heartbeat=settings.worker_timeout):
            log.warning("a worker has gone silent; its %s job will be redone", job.task_name)
            await queue.job_manager.retry_job(job)
        with archive.read() as session:
            open_jobs, workers = (
                jobs.count_open_jobs(session),
                jobs.count_live_workers(session, settings.worker_timeout),
            )
        on_poll()
        if not open_jobs:
            return True
        if workers:
            attended_at = time.monotonic()
        elif time.monotonic() - attended_at > settings.worker_timeout:
            log.warning("no worker is running, so this machine does the rest; start one with `letrachica worker`")
            return False
        await asyncio.sleep(POLL_SECONDS)
