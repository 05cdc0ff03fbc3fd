"""The night from end to end: crawl, assess, report. Each step can also run alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from analysis.analyzer import Analyzer
from crawler.connectivity import ensure_online
from crawler.options import CrawlOptions
from domain.clock import now
from domain.documents import DocumentKind
from domain.errors import NoNetwork
from domain.outcomes import Outcome
from letrachica.analyzers import load_analyzer
from letrachica.archives import open_archive
from letrachica.night.assessing import AssessSummary, assess_pending
from letrachica.night.crawling import Tally, crawl_merchants
from letrachica.night.ledger import CrawlJob
from letrachica.night.plausibility import doubts
from letrachica.night.reextraction import reextract
from letrachica.night.selection import Selection, default_merchants, enrol, listed_merchants, narrow
from letrachica.progress import QUIET, Progress
from letrachica.publishing import refresh, report
from letrachica.settings import Settings
from letrachica.workers.dispatch import assess_on_workers, crawl_on_workers
from storage import runs
from storage.archive import Archive
from storage.locks import run_lock


@dataclass(frozen=True, slots=True)
class CrawlSummary:
    terms: dict[Outcome, int]
    returns: dict[Outcome, int]


@dataclass(frozen=True, slots=True)
class RunSummary:
    crawl: CrawlSummary
    assess: AssessSummary
    report: Path


def run(
    settings: Settings,
    selection: Selection,
    out: Path | None = None,
    progress: Progress = QUIET,
    shift: timedelta = timedelta(),
) -> RunSummary:
    """`shift` moves the clock, for simulated nights."""
    analyzer = load_analyzer(settings)  # a damaged model should not be found out after hours of crawling
    with _night(settings, selection, progress, shift, resume_crawled=True) as (archive, job):
        crawled = _crawl(settings, archive, job, progress)
        assessed = _assess(settings, archive, analyzer, progress)
        return RunSummary(crawled, assessed, report(settings, out or settings.report_dir))


def crawl(settings: Settings, selection: Selection, progress: Progress = QUIET) -> CrawlSummary:
    with _night(settings, selection, progress, timedelta(), resume_crawled=False) as (archive, job):
        return _crawl(settings, archive, job, progress)


def assess(settings: Settings, progress: Progress = QUIET) -> AssessSummary:
    with open_archive(settings) as archive:
        assessed = _assess(settings, archive, load_analyzer(settings), progress)
        refresh(archive)
        return assessed


@contextmanager
def _night(
    settings: Settings, selection: Selection, progress: Progress, shift: timedelta, *, resume_crawled: bool
) -> Iterator[tuple[Archive, CrawlJob]]:
    """Hold the run's lock. A night that is left by an error stays open, for the next run to resume."""
    listed = listed_merchants(selection.merchants or settings.merchants, progress)
    with open_archive(settings, create=True) as archive, run_lock(archive):
        candidates = listed or default_merchants(archive, progress)
        chosen = narrow(candidates, selection)
        hosts = [urlsplit(candidate.merchant.url).hostname or "" for candidate in chosen]
        ensure_online(hosts, CrawlOptions.from_settings(settings))
        ids = enrol(archive, chosen)
        partial = len(chosen) < len(candidates)
        del candidates, listed, chosen, hosts  # tens of megabytes on a long list, and the night is long
        with archive.write() as session:
            run_id = runs.open_run(session, ids, now() + shift, resume_crawled=resume_crawled, partial=partial).id
        try:
            yield archive, CrawlJob(run_id, ids, asked_for=bool(selection.only), shift=shift)
        except NoNetwork:
            with archive.write() as session:
                runs.discard_if_empty(session, run_id)
            raise
        with archive.write() as session:
            runs.finish_run(session, run_id, now() + shift)


def _crawl(settings: Settings, archive: Archive, job: CrawlJob, progress: Progress) -> CrawlSummary:
    reextract(archive, progress)
    tally = Tally(archive, job, progress)
    if tally.done:
        progress.say(f"Resuming a run that was cut short after {tally.done} merchants.")
    if settings.workers:
        crawl_on_workers(settings, archive, job, tally.recount)
    if tally.done < len(job.merchant_ids):
        crawl_merchants(settings, job, tally.add)
    with archive.write() as session:
        outcomes = runs.close_crawl(session, job.run_id, now() + job.shift)
        summary = CrawlSummary(*(dict(runs.outcome_counts(session, job.run_id, kind)) for kind in DocumentKind))
    for doubt in doubts(outcomes):
        progress.warn(doubt)
    return summary


def _assess(settings: Settings, archive: Archive, analyzer: Analyzer, progress: Progress) -> AssessSummary:
    by_workers = assess_on_workers(settings, archive, analyzer) if settings.workers else 0
    return AssessSummary(by_workers) + assess_pending(archive, analyzer, progress)
