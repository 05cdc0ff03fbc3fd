"""Running the night, every night."""

import logging
import threading
from datetime import datetime, time, timedelta
from typing import NoReturn

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.cron import CronTrigger

from domain.clock import SANTIAGO, local_date, now
from domain.errors import LetraChicaError
from letrachica.archives import open_archive
from letrachica.nightly import pipeline
from letrachica.nightly.alerting import send_digest
from letrachica.nightly.selection import Selection, listed_merchants
from letrachica.nightly.workers.queue import require_server
from letrachica.progress import QUIET
from letrachica.settings import Settings
from storage.health import night_finished_between

log = logging.getLogger(__name__)

RETRY_MINUTES = 20  # after a failed night or delivery; it also notices that a laptop slept through the hour


def schedule(settings: Settings) -> NoReturn:
    """Until interrupted. The timer only wakes this thread, so nights never overlap and Ctrl-C reaches them."""
    listed_merchants(settings, Selection(), QUIET)  # a bad list, model, folder or database should fail now
    pipeline.prepare(settings)
    with open_archive(settings, create=True) as archive:
        if settings.workers:
            require_server(archive)

    wake, at = threading.Event(), settings.night_at
    timer = BackgroundScheduler(timezone=SANTIAGO, job_defaults={"misfire_grace_time": None, "coalesce": True})
    timer.add_job(wake.set, CronTrigger(hour=at.hour, minute=at.minute, second=at.second, timezone=SANTIAGO))
    timer.add_job(wake.set, "interval", minutes=RETRY_MINUTES)
    timer.start()
    log.info("The night runs at %s, Santiago's time.", at.isoformat("minutes"))
    try:
        while True:
            catch_up(settings)
            wake.wait()
            wake.clear()
    finally:
        timer.shutdown(wait=False)


def catch_up(settings: Settings) -> None:
    """Run the night if it is owed, then send what is undelivered. A failure waits for the next wake."""
    for step in (_run_if_owed, send_digest):
        try:
            step(settings)
        except (LetraChicaError, OSError) as error:
            log.error("%s; trying again within %d minutes", error, RETRY_MINUTES)
        except Exception:
            log.exception("unexpected failure; trying again within %d minutes", RETRY_MINUTES)


def last_due(at: time, moment: datetime) -> datetime:
    today = datetime.combine(local_date(moment), at, SANTIAGO)
    return today if today <= moment else today - timedelta(days=1)


def _run_if_owed(settings: Settings) -> None:
    with open_archive(settings) as archive, archive.read() as session:
        # Up to now: one night under a clock that was years ahead must not cancel all those until then.
        if night_finished_between(session, last_due(settings.night_at, now()), now()):
            return
    log.info("Starting the night.")
    summary = pipeline.run(settings, Selection())
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in sorted(summary.crawl.terms.items()))
    log.info("Night finished: %s. Report: %s", outcomes or "no merchants", summary.report)
