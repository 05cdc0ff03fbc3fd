"""The crawl step: one check of each merchant."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crawler.options import CrawlOptions
from domain.clock import now
from domain.errors import LetraChicaError
from domain.kinds import KINDS, RETURNS, TERMS
from domain.outcomes import Outcome
from letrachica.history.reextraction import reextract
from letrachica.nightly.crawl_process import crawl_merchants
from letrachica.nightly.crawl_store import ArchiveCrawlStore, CrawlJob
from letrachica.nightly.opening import open_night
from letrachica.nightly.run_warnings import run_warnings
from letrachica.nightly.selection import Selection
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings, load_settings
from storage import runs
from storage.archive import Archive
from storage.outages import retry_on_disconnect


@dataclass(frozen=True, slots=True)
class CrawlSummary:
    """How many checks ended in each outcome."""

    terms: dict[Outcome, int]
    returns: dict[Outcome, int]
    others: dict[str, dict[Outcome, int]] = field(default_factory=dict)  # by kind, for those that were checked


def crawl(settings: Settings, selection: Selection, progress: Progress = QUIET) -> CrawlSummary:
    with open_night(settings, selection, progress, resume_crawled=False) as (archive, job):
        return check_merchants(settings, archive, job, progress)


@contextmanager
def night_for_spider(
    merchants: str, flags: dict[str, Any], items: list[dict[str, Any]]
) -> Iterator[tuple[ArchiveCrawlStore, CrawlOptions]]:
    """Open the night of `scrapy crawl terms -a merchants=FILE`. At its end, add each check to `items`."""
    settings = load_settings(**flags)
    with open_night(settings, Selection(Path(merchants)), QUIET, resume_crawled=False) as (archive, job):
        reextract(archive, QUIET)
        tally = _Tally(archive, job, QUIET)
        yield ArchiveCrawlStore(archive, job, tally.add), CrawlOptions.from_settings(settings)
        if tally.done < len(job.merchant_ids):
            raise LetraChicaError("the crawl was stopped; the next run resumes it")
        _close(archive, job, QUIET)
        with archive.read() as session:
            items += runs.checks_of(session, job.run_id)


def check_merchants(settings: Settings, archive: Archive, job: CrawlJob, progress: Progress) -> CrawlSummary:
    return retry_on_disconnect(archive, lambda: _check_the_rest(settings, archive, job, progress))


def _check_the_rest(settings: Settings, archive: Archive, job: CrawlJob, progress: Progress) -> CrawlSummary:
    reextract(archive, progress)
    tally = _Tally(archive, job, progress)
    if tally.done:
        progress.say(f"Resuming a run that was cut short after {tally.done} merchants.")
    if settings.workers:
        from letrachica.nightly.workers.dispatch import (
            crawl_on_workers,  # it imports the models, which a crawl can spare
        )

        crawl_on_workers(settings, archive, job, tally.recount)
    if tally.done < len(job.merchant_ids):
        crawl_merchants(settings, job, tally.add)
    return _close(archive, job, progress)


def _close(archive: Archive, job: CrawlJob, progress: Progress) -> CrawlSummary:
    with archive.write() as session:
        outcomes = runs.close_crawl(session, job.run_id, now() + job.shift)
        counts = {kind: dict(runs.outcome_counts(session, job.run_id, kind)) for kind in KINDS}
    for warning in run_warnings(outcomes):
        progress.warn(warning)
    terms, returns = counts.pop(TERMS), counts.pop(RETURNS)
    return CrawlSummary(terms, returns, {kind: found for kind, found in counts.items() if found})


class _Tally:
    """How many of a run's merchants are checked."""

    def __init__(self, archive: Archive, job: CrawlJob, progress: Progress) -> None:
        self._archive, self._job, self._progress = archive, job, progress
        self.done = -1  # so that the first count is shown even if it is zero
        self.recount()

    def recount(self) -> None:
        with self._archive.read() as session:
            self.add(runs.outcome_counts(session, self._job.run_id).total() - self.done)

    def add(self, merchants: int) -> None:
        if merchants:
            self.done += merchants
            self._progress.advance("Crawling", self.done, len(self._job.merchant_ids))
