"""Running the crawler against the archive, in a process of its own."""

from collections.abc import Callable
from contextlib import closing

from crawler.options import CrawlOptions
from domain.errors import LetraChicaError
from letrachica.nightly.crawl_store import ArchiveCrawlStore, CrawlJob
from letrachica.settings import Settings
from letrachica.subprocesses import Tell, call_in_subprocess, lower_priority
from storage.archive import Archive
from storage.locks import HostClaims


def crawl_merchants(settings: Settings, job: CrawlJob, on_recorded: Callable[[int], None] | None = None) -> None:
    """Check those merchants of the job that its run has not checked yet."""
    options = CrawlOptions.from_settings(settings)
    call_in_subprocess(_crawl, settings.database, options, job, settings.workers, on_message=on_recorded)


def _crawl(tell: Tell, database: str, options: CrawlOptions, job: CrawlJob, among_workers: bool) -> None:
    from crawler.run import crawl

    lower_priority()
    with Archive(database, create=False) as archive, closing(HostClaims(archive)) as claims:
        if not crawl(ArchiveCrawlStore(archive, job, tell), options, claims=claims if among_workers else None):
            raise LetraChicaError("the crawl was stopped; the next run resumes it")
