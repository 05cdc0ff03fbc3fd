"""Running discovery's spider against the archive, in a process of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import datetime

from crawler.options import CrawlOptions
from domain.clock import now
from domain.discovery import Decision
from domain.errors import LetraChicaError
from letrachica.settings import Settings
from letrachica.subprocesses import Tell, call_in_subprocess
from storage import discovery
from storage.archive import Archive
from storage.bulk import batches
from storage.locks import HostClaims


def visit_sites(
    settings: Settings, ids: Sequence[int], due_at: datetime, on_recorded: Callable[[int], None] | None = None
) -> None:
    """Decide those of the sites that were due at that time, and have not been decided since."""
    options = CrawlOptions.from_settings(settings)
    call_in_subprocess(_visit, settings.database, options, ids, due_at, settings.workers, on_message=on_recorded)


class _SiteStore:
    def __init__(self, archive: Archive, ids: Sequence[int], due_at: datetime, tell: Tell) -> None:
        self._archive, self._ids, self._due_at, self._tell = archive, ids, due_at, tell

    def targets(self) -> Iterator[tuple[int, str]]:
        for ids in batches(self._ids):
            with self._archive.read() as session:
                due = discovery.due_sites(session, ids, self._due_at)
            yield from due

    def record(self, visits: Sequence[tuple[int, Decision]]) -> None:
        with self._archive.write() as session:
            discovery.record_decisions(session, visits, now())
        self._tell(len(visits))


def _visit(
    tell: Tell, database: str, options: CrawlOptions, ids: Sequence[int], due_at: datetime, among_workers: bool
) -> None:
    from crawler.run import run_spider
    from crawler.spiders.discover import DiscoverSpider

    with Archive(database, create=False) as archive, closing(HostClaims(archive)) as claims:
        store = _SiteStore(archive, ids, due_at, tell)
        if not run_spider(DiscoverSpider, options, claims=claims if among_workers else None, store=store).finished:
            raise LetraChicaError("discovery was stopped; the same command resumes it")
