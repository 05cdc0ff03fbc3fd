"""Opening a night: its lock, its merchants and its record."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from datetime import timedelta
from urllib.parse import urlsplit

from crawler.connectivity import ensure_online
from crawler.extraction import EXTRACTOR_VERSION
from crawler.options import CrawlOptions
from domain.clock import now
from domain.errors import BadInput, NoNetwork
from letrachica.archives import open_archive
from letrachica.nightly.crawl_store import CrawlJob
from letrachica.nightly.selection import Selection, default_merchants, enrol, listed_merchants, narrow, with_discovered
from letrachica.nightly.steps import Step, failed_step, watching
from letrachica.progress import Progress
from letrachica.settings import Settings
from storage import runs
from storage.archive import Archive
from storage.locks import run_lock
from storage.methods import require_method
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
    # A run that is narrowed by hand has someone watching it, and does not stand for the night.
    by_hand = selection.only or selection.limit is not None or selection.is_side_list(settings)
    with nullcontext() if by_hand else watching(settings, Step.CRAWL), ExitStack() as held:
        listed = listed_merchants(settings, selection, progress)
        archive = held.enter_context(open_archive(settings, create=True))
        held.enter_context(run_lock(archive))
        require_method(archive, "extractor", int(EXTRACTOR_VERSION))
        roster = with_discovered(archive, listed) if listed else default_merchants(archive, progress)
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
        except Exception as error:
            if failed_step(error) is Step.REPORT:  # a site that cannot be written costs only the publishing
                _finish(archive, run_id, shift)
            elif isinstance(error, BadInput | NoNetwork):
                with archive.write() as session:
                    runs.discard_if_empty(session, run_id)
            raise
        retry_on_disconnect(archive, lambda: _finish(archive, run_id, shift))


def _finish(archive: Archive, run_id: int, shift: timedelta) -> None:
    with archive.write() as session:
        runs.finish_run(session, run_id, now() + shift)
