"""Filling in the years before our first night from a web archive."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from babel.dates import format_timedelta

from crawler.backfill.choosing import months_of
from crawler.backfill.store import Backfilled, Plan
from crawler.extraction import EXTRACTOR_VERSION
from crawler.options import CrawlOptions
from crawler.wayback.index import FIRST_CAPTURE
from crawler.wayback.limits import ArchiveUnavailable, pace_for
from domain.clock import now, start_of_day
from domain.errors import BadInput, LetraChicaError
from domain.merchants import web_address
from letrachica.archives import open_archive
from letrachica.backfilling.store import ArchiveBackfillStore, plan_key
from letrachica.nightly.selection import Candidate, Selection, narrow
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from letrachica.subprocesses import Tell, call_in_subprocess
from storage.archive import Archive
from storage.backfill import close_run, done_merchants
from storage.locks import run_lock
from storage.merchants import all_merchants, paused_ids
from storage.methods import require_method
from storage.queries.scope import plausible
from storage.summaries.refresh import refresh

WAYBACK_MACHINE = "https://web.archive.org"
DENSITY = "quarter"
INDEX_SECONDS = 90.0  # the public index often takes a minute to answer
SECONDS_BETWEEN_ESTIMATES = 30


def backfill(
    settings: Settings,
    archive_url: str | None = None,
    *,
    only: Sequence[str] = (),
    density: str = DENSITY,
    since: date | None = None,
    progress: Progress = QUIET,
) -> list[Backfilled]:
    """Return what was done for each watched merchant, in the order in which they were added."""
    plan = _plan(settings, archive_url or WAYBACK_MACHINE, density, since)
    options = CrawlOptions.from_settings(settings)
    options = replace(options, request_timeout=max(options.request_timeout, INDEX_SECONDS))
    with open_archive(settings) as archive, run_lock(archive):
        require_method(archive, "extractor", int(EXTRACTOR_VERSION))
        chosen = _chosen(archive, only)
        with archive.read() as session:
            earlier = done_merchants(session, plan_key(plan))
        tally = _Tally(left := [id for id in chosen if id not in earlier], progress)
        if len(left) < len(chosen):
            progress.say(f"Resuming a back-fill that was cut short after {len(chosen) - len(left)} merchants.")
        call_in_subprocess(_fill, settings.database, options, plan, left, on_message=tally.add)
        with archive.write() as session:
            close_run(session, list(chosen))
        refresh(archive)
    if left and all(each.errors and not each.listed for each in tally.done.values()):
        raise ArchiveUnavailable(f"nothing could be taken: {next(iter(tally.done.values())).errors[0]}")
    return [tally.done.get(c.slug) or Backfilled(c.merchant.name, c.slug, resumed=True) for c in chosen.values()]


def _plan(settings: Settings, typed: str, density: str, since: date | None) -> Plan:
    archive = web_address(typed).rstrip("/").removesuffix("/cdx/search/cdx").removesuffix("/web")
    if "?" in archive or "#" in archive or not archive.isascii():
        raise BadInput(f"give the web archive's own address, such as {WAYBACK_MACHINE}")
    first = start_of_day(plausible(since)) if since else FIRST_CAPTURE
    if first > now():
        raise BadInput(f"{since} is in the future")
    delay = settings.delay if "delay" in settings.model_fields_set else None
    return Plan(archive, months_of(density), first, pace_for(settings.network, delay))


def _chosen(archive: Archive, only: Sequence[str]) -> dict[int, Candidate]:
    with archive.read() as session:
        watched = [Candidate(merchant, origin, id, slug) for id, slug, origin, merchant in all_merchants(session)]
        paused = paused_ids(session)
    chosen = {each.id: each for each in narrow(watched, Selection(only=only)) if each.id and each.id not in paused}
    if not chosen:
        raise BadInput("no merchant is watched, or those named are paused; run `letrachica crawl` first")
    return chosen


def _fill(tell: Tell, database: str, options: CrawlOptions, plan: Plan, ids: Sequence[int]) -> None:
    from crawler.run import run_spider
    from crawler.spiders.backfill import BackfillSpider

    with Archive(database, create=False) as archive:
        store = ArchiveBackfillStore(archive, plan, ids, tell)
        if not run_spider(BackfillSpider, options, store=store, plan=plan).finished:
            raise LetraChicaError("the back-fill was stopped; the next one resumes it")


class _Tally:
    """Tells how many merchants are done, and how long the rest will take at the pace so far."""

    def __init__(self, ids: Sequence[int], progress: Progress) -> None:
        self.done: dict[str, Backfilled] = {}
        self._total, self._progress = len(ids), progress
        self._began = time.monotonic()
        self._next_estimate = self._began + SECONDS_BETWEEN_ESTIMATES

    def add(self, done: Backfilled) -> None:
        self.done[done.slug] = done
        self._progress.advance("Back-filling", len(self.done), self._total)
        if done.errors:
            self._progress.warn(f"{done.merchant}: {done.errors[0]}; the next backfill tries again")
        left, moment = self._total - len(self.done), time.monotonic()
        if left and moment >= self._next_estimate:
            self._next_estimate = moment + SECONDS_BETWEEN_ESTIMATES
            rest = timedelta(seconds=(moment - self._began) * left / len(self.done))
            self._progress.say(f"About {format_timedelta(rest, threshold=2, locale='en')} left.")
