"""The night from end to end: crawl, assess, report."""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from analysis.analyzer import METHOD, Analyzer
from letrachica.archives import open_archive
from letrachica.models.analyzers import load_analyzer
from letrachica.nightly.assessing import AssessSummary, assess_pending
from letrachica.nightly.crawling import CrawlSummary, check_merchants
from letrachica.nightly.opening import open_night
from letrachica.nightly.selection import Selection
from letrachica.nightly.steps import Step, watching
from letrachica.nightly.workers.dispatch import assess_on_workers
from letrachica.progress import QUIET, Progress
from letrachica.publishing import site
from letrachica.settings import Settings
from storage.archive import Archive
from storage.methods import require_method
from storage.outages import retry_on_disconnect


@dataclass(frozen=True, slots=True)
class RunSummary:
    crawl: CrawlSummary
    assess: AssessSummary
    report: Path


def run(
    settings: Settings, selection: Selection, progress: Progress = QUIET, shift: timedelta = timedelta()
) -> RunSummary:
    """Crawl, assess and report. `shift` moves the clock, for simulated nights."""
    analyzer = prepare(settings)
    with open_night(settings, selection, progress, resume_crawled=True, shift=shift) as (archive, job):
        crawled = check_merchants(settings, archive, job, progress)
        assessed = _assess(settings, archive, analyzer, progress)
        index = report(settings, progress)
    return RunSummary(crawled, assessed, index)


def prepare(settings: Settings) -> Analyzer:
    """Load the analyzer, whose faults should not be found after hours of crawling."""
    with watching(settings, Step.ASSESS, completes=False):
        return load_analyzer(settings)


def assess(settings: Settings, progress: Progress = QUIET) -> AssessSummary:
    with open_archive(settings) as archive:
        return _assess(settings, archive, prepare(settings), progress)


def report(settings: Settings, progress: Progress = QUIET) -> Path:
    with watching(settings, Step.REPORT), open_archive(settings) as archive:
        return retry_on_disconnect(archive, lambda: site.report(settings, settings.report_dir, progress))


def _assess(settings: Settings, archive: Archive, analyzer: Analyzer, progress: Progress) -> AssessSummary:
    def assess_the_rest() -> AssessSummary:
        by_workers = assess_on_workers(settings, archive, analyzer) if settings.workers else 0
        assessed = AssessSummary(by_workers) + assess_pending(archive, analyzer, progress, settings)
        site.refresh(archive)
        return assessed

    with watching(settings, Step.ASSESS):
        require_method(archive, "analysis", METHOD)
        return retry_on_disconnect(archive, assess_the_rest)
