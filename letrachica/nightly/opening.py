"""Opening a night: its lock, its merchants and its record."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from urllib.parse import urlsplit

from crawler.connectivity import ensure_online
from crawler.options import CrawlOptions
from domain.clock import now
from domain.errors import BadInput, NoNetwork
from letrachica.archives import open_archive
from letrachica.nightly.crawl_store import CrawlJob
from letrachica.nightly.selection import Selection, default_merchants, enrol, listed_merchants, narrow
from letrachica.progress import Progress
from letrachica.settings import Settings
from storage import runs
from storage.archive import Archive
from storage.locks import run_lock
from storage.outages import retry_on_disconnect


@contextmanager
def open_night(
    settings: Settings,
    selection: Selection,
    progress: Progress,
    *,
    resume_crawled: bool,
    shift: timedelta = timedelta(),
) -> Iterator[tuple[Archive, CrawlJob]]:
    """Hold the run's lock. A night that is left by an error stays open, for the next run to resume."""
    listed = listed_merchants(settings, selection, progress)
    with open_archive(settings, create=True) as archive, run_lock(archive):
        roster = listed or default_merchants(archive, progress)
        chosen = narrow(roster.candidates, selection)
        hosts = [urlsplit(candidate.merchant.url).hostname or "" for candidate in chosen]
        ensure_online(hosts, CrawlOptions.from_settings(settings))
        ids = enrol(archive, chosen, progress, roster)
        # A try with a side list must not hide that the usual list's night is missing.
        partial = len(chosen) < len(roster.candidates) or selection.is_side_list(settings)
        del roster, listed, chosen, hosts  # tens of megabytes on a long list, and the night is long
        with archive.write() as session:
            run_id = runs.open_run(session, ids, now() + shift, resume_crawled=resume_crawled, partial=partial).id
        try:
            yield archive, CrawlJob(run_id, ids, asked_for=bool(selection.only), shift=shift)
        except (BadInput, NoNetwork):
            with archive.write() as session:
                runs.discard_if_empty(session, run_id)
            raise
        retry_on_disconnect(archive, lambda: _finish(archive, run_id, shift))


def _finish(archive: Archive, run_id: int, shift: timedelta) -> None:
    with archive.write() as session:
        runs.finish_run(session, run_id, now() + shift)
