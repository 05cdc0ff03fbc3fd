"""The run's side: hand out the work, and wait until it is done or nobody is left to do it."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

from analysis.analyzer import Analyzer
from crawler.extraction import EXTRACTOR_VERSION
from domain.clock import now
from domain.errors import ArchiveError
from domain.kinds import TERMS
from letrachica.nightly.assessing import VERSIONS_PER_BATCH
from letrachica.nightly.crawl_store import CrawlJob
from letrachica.nightly.workers.batches import batches_by_host
from letrachica.nightly.workers.queue import SECONDS_BEFORE_RETRY, named_queue_errors, open_queue
from letrachica.settings import Settings
from storage import assessments, jobs
from storage.archive import Archive
from storage.bulk import batches
from storage.checks import already_checked, watched

if TYPE_CHECKING:
    import procrastinate

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
TAKEN_WITHIN = SECONDS_BEFORE_RETRY + 5  # an idle worker also looks at the queue every five seconds
MANNERS = {"network", "browser", "delay", "contact"}  # the run's settings hold on every machine


def crawl_on_workers(settings: Settings, archive: Archive, job: CrawlJob, on_poll: Callable[[], None]) -> None:
    addresses = {}
    for ids in batches(job.merchant_ids):
        with archive.read() as session:
            sites = watched(session, ids)
            terms = {id: site.documents[TERMS] for id, site in sites.items()}
            checked = already_checked(session, job.run_id, list(terms.values()))
        for id, site in sites.items():
            if terms[id].id not in checked:
                addresses[id] = [site.merchant.url, *(each.url for each in site.documents.values() if each.url)]
    common = {
        "run_id": job.run_id,
        "asked_for": job.asked_for,
        "extractor": EXTRACTOR_VERSION,
        "manners": settings.model_dump(mode="json", include=MANNERS),
    }
    work = [common | {"ids": ids} for ids in batches_by_host(addresses, settings.batch_size)]
    _dispatch(settings, archive, "crawl", work, on_poll)


def discover_on_workers(
    settings: Settings, archive: Archive, ids: Sequence[int], due_at: datetime, on_poll: Callable[[], None]
) -> None:
    common = {"due_at": due_at.isoformat(), "manners": settings.model_dump(mode="json", include=MANNERS)}
    work = [common | {"ids": some} for some in batches(ids, settings.batch_size)]
    _dispatch(settings, archive, "discover", work, on_poll)


def assess_on_workers(settings: Settings, archive: Archive, analyzer: Analyzer) -> int:
    """Returns how many versions the workers assessed."""
    with archive.write() as session:
        analyzer_id = assessments.register_analyzer(session, analyzer.version)
        pending = assessments.pending_version_ids(session, analyzer_id)
    common = {"analyzer_id": analyzer_id, "version": analyzer.version}
    work = [common | {"ids": ids} for ids in batches(pending, VERSIONS_PER_BATCH)]
    _dispatch(settings, archive, "assess", work, lambda: None)
    with archive.read() as session:
        return len(set(pending) - set(assessments.pending_version_ids(session, analyzer_id)))


def _dispatch(
    settings: Settings, archive: Archive, task: str, work: Sequence[dict[str, Any]], on_poll: Callable[[], None]
) -> None:
    queue = open_queue(settings, archive)
    try:
        with named_queue_errors(archive), queue.open():
            # A killed run's jobs hold the same merchants as ours, so they end first.
            with archive.write() as session:
                jobs.drop_idle_jobs(session)
            if work and _wait(queue, settings, archive, on_poll):
                queue.tasks[task].batch_defer(*work)
                _wait(queue, settings, archive, on_poll)
    finally:
        # Also when stopped, or the workers would go through the whole night with no run and no lock.
        with suppress(ArchiveError), archive.write() as session:
            jobs.drop_idle_jobs(session)


def _wait(queue: "procrastinate.App", settings: Settings, archive: Archive, on_poll: Callable[[], None]) -> bool:
    """Wait until no job is open, giving dead workers' jobs to others. False if no worker takes those left."""
    attended_at = time.monotonic()
    while True:
        with archive.read() as session:
            abandoned = jobs.abandoned_jobs(session, settings.worker_timeout)
            waiting, held = jobs.count_jobs(session)
            workers = jobs.count_live_workers(session, settings.worker_timeout)
        for id, task in abandoned.items():
            log.warning("a worker has gone silent; its %s job will be redone", task)
            queue.job_manager.retry_job_by_id(id, now())
        on_poll()
        if not waiting and not held:
            return True
        if workers and held:
            attended_at = time.monotonic()
        unattended = time.monotonic() - attended_at
        if workers and unattended > settings.worker_timeout + TAKEN_WITHIN:
            log.warning("no worker takes these jobs, so this machine does the rest; see the workers' `--queue`")
            return False
        if not workers and unattended > settings.worker_timeout:
            log.warning("no worker is running, so this machine does the rest; start one with `letrachica worker`")
            return False
        time.sleep(POLL_SECONDS)
