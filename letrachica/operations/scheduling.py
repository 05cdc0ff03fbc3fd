"""Running the night, every night."""

import logging
import os
import signal
import subprocess
import tempfile
import threading
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.cron import CronTrigger

from crawler.discovery.sources import SOURCES
from domain.clock import SANTIAGO, last_due, local_date, now
from domain.errors import LetraChicaError
from letrachica.archives import open_archive
from letrachica.discovery.discovering import discover
from letrachica.nightly import pipeline
from letrachica.nightly.alerting import send_digest
from letrachica.nightly.notes import read_note, write_note
from letrachica.nightly.selection import Selection, listed_merchants
from letrachica.nightly.steps import Step, watching
from letrachica.nightly.workers.queue import require_server
from letrachica.operations.backups import nightly_backup
from letrachica.progress import QUIET
from letrachica.settings import Settings
from storage.health import night_finished_between

log = logging.getLogger(__name__)

RETRY_MINUTES = 20  # after a failed night or delivery; it also notices that a laptop slept through the hour
COMMAND_HOURS = 6  # a command that hangs must not cost the next night
SITES_AT_A_WAKE = 20_000  # about a quarter of an hour, at five seconds a visit
OUTPUT_SHOWN = 300  # bytes


def schedule(settings: Settings) -> NoReturn:
    """Run the nights until interrupted. All work is in this thread, so nights never overlap and Ctrl-C works."""
    with watching(settings, Step.CRAWL, completes=False):  # a bad list, model or database should fail now
        listed_merchants(settings, Selection(), QUIET)
        with open_archive(settings, create=True) as archive:
            if settings.workers:
                require_server(archive)
    pipeline.prepare(settings)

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
    """Do whatever is owed. A step that fails stops no other, and is tried again at the next wake."""
    for step in (_run_if_owed, send_digest, _back_up, _after_night, _discover_if_owed):
        try:
            step(settings)
        except (LetraChicaError, OSError) as error:
            log.error("%s; trying again within %d minutes", error, RETRY_MINUTES)
        except Exception:
            log.exception("unexpected failure; trying again within %d minutes", RETRY_MINUTES)


def _night_ended(settings: Settings) -> datetime | None:
    """When the night that is due ended, if it has."""
    with watching(settings, Step.CRAWL, completes=False), open_archive(settings) as archive, archive.read() as session:
        # Up to now: one night under a clock that was years ahead must not cancel all those until then.
        return night_finished_between(session, last_due(settings.night_at, now()), now())


def _run_if_owed(settings: Settings) -> None:
    if not (ended := _night_ended(settings)):
        log.info("Starting the night.")
        summary = pipeline.run(settings, Selection())
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in sorted(summary.crawl.terms.items()))
        log.info("Night finished: %s. Report: %s", outcomes or "no merchants", summary.report)
    elif not _is_done(settings, Step.REPORT, ended):
        pipeline.assess(settings)  # the night may have been a bare `crawl`
        pipeline.report(settings)
    else:
        return
    _note_done(settings, Step.REPORT, _night_ended(settings))
    _note_done(settings, Step.AFTER_NIGHT, None)  # an upload that ran while the site was unwritten is owed again


def _back_up(settings: Settings) -> None:
    if ended := _night_ended(settings):
        with watching(settings, Step.BACKUP):  # even if backups are off, so that an earlier failure is cleared
            if settings.backups_kept and (file := nightly_backup(settings, ended)):
                log.info("Backed up to %s.", file)
                _note_done(settings, Step.AFTER_NIGHT, None)


def _after_night(settings: Settings) -> None:
    if (ended := _night_ended(settings)) and not _is_done(settings, Step.AFTER_NIGHT, ended):
        with watching(settings, Step.AFTER_NIGHT):
            if settings.after_night:
                _run_command(settings.after_night, settings.home)
                _note_done(settings, Step.AFTER_NIGHT, ended)
                log.info("Ran the after_night command.")


def _discover_if_owed(settings: Settings) -> None:
    """A long list is taken a part at each wake, so that it never holds up a night."""
    month = f"{local_date(now()):%Y-%m}"
    if settings.discover_monthly and read_note(settings, Step.DISCOVER) != month and _night_ended(settings):
        with watching(settings, Step.DISCOVER):
            lists = [
                name if name in SOURCES else settings.home / Path(name).expanduser()
                for name in settings.discover_monthly
            ]
            found = discover(settings, lists, SITES_AT_A_WAKE)
        log.info("Discovery visited %d sites.", found.visited)
        if found.visited < SITES_AT_A_WAKE:
            write_note(settings, Step.DISCOVER, month)


def _run_command(command: str, folder: Path) -> None:
    """Run the operator's own command. Nothing of a merchant's is put in it."""
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as process,
    ):
        try:
            status = process.wait(COMMAND_HOURS * 3600)
        except subprocess.TimeoutExpired:
            raise LetraChicaError(f"the after_night command took more than {COMMAND_HOURS} hours") from None
        finally:
            if process.poll() is None and os.name == "posix":
                os.killpg(process.pid, signal.SIGKILL)  # with whatever the shell started
            process.kill()
        if status:
            output.seek(max(0, output.seek(0, os.SEEK_END) - OUTPUT_SHOWN))
            said = output.read().decode(errors="replace").strip()
            raise LetraChicaError(f"the after_night command ended with status {status}" + f": {said}" * bool(said))


def _is_done(settings: Settings, step: Step, night_ended: datetime) -> bool:
    return read_note(settings, step) == night_ended.isoformat()


def _note_done(settings: Settings, step: Step, night_ended: datetime | None) -> None:
    write_note(settings, step, night_ended.isoformat() if night_ended else "")
