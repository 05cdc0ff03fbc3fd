"""The crawl step: one check of each merchant, in a process of its own."""

from collections.abc import Callable

from crawler.options import CrawlOptions
from domain.errors import LetraChicaError
from letrachica.night.ledger import ArchiveLedger, CrawlJob
from letrachica.progress import Progress
from letrachica.settings import Settings
from letrachica.subprocesses import Tell, call_in_subprocess
from storage.archive import Archive
from storage.runs import outcome_counts


class Tally:
    """How many of a run's merchants are checked."""

    def __init__(self, archive: Archive, job: CrawlJob, progress: Progress) -> None:
        self._archive, self._job, self._progress = archive, job, progress
        self.done = -1
        self.recount()

    def recount(self) -> None:
        with self._archive.read() as session:
            self.add(outcome_counts(session, self._job.run_id).total() - self.done)

    def add(self, merchants: int) -> None:
        if merchants:
            self.done += merchants
            self._progress.advance("Crawling", self.done, len(self._job.merchant_ids))


def crawl_merchants(settings: Settings, job: CrawlJob, on_recorded: Callable[[int], None] | None = None) -> None:
    """Check those merchants of the job that its run has not checked yet."""
    call_in_subprocess(_crawl, settings.database, CrawlOptions.from_settings(settings), job, on_message=on_recorded)


def _crawl(tell: Tell, database: str, options: CrawlOptions, job: CrawlJob) -> None:
    from crawler.run import crawl

    with Archive(database, create=False) as archive:
        if not crawl(ArchiveLedger(archive, job, tell), options):
            raise LetraChicaError("the crawl was stopped; the next run resumes it")
