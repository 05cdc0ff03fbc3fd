"""The crawl step: one check of each merchant, in a process of its own."""

from collections.abc import Callable

from crawler.options import CrawlOptions
from domain.errors import LetraChicaError
from letrachica.night.ledger import ArchiveLedger, CrawlJob
from letrachica.settings import Settings
from letrachica.subprocesses import Tell, call_in_subprocess
from storage.archive import Archive


def crawl_merchants(settings: Settings, job: CrawlJob, on_recorded: Callable[[int], None] | None = None) -> None:
    """Check those merchants of the job that its run has not checked yet."""
    if job.merchant_ids:
        options = CrawlOptions.from_settings(settings)
        call_in_subprocess(_crawl, settings.database, options, job, on_message=on_recorded)


def _crawl(tell: Tell, database: str, options: CrawlOptions, job: CrawlJob) -> None:
    from crawler.run import crawl

    with Archive(database, create=False) as archive:
        if not crawl(ArchiveLedger(archive, job, tell), options):
            raise LetraChicaError("the crawl was stopped; the next run resumes it")
