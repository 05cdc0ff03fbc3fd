"""Discovery from end to end: list the sites, visit those that are due, and tell of each."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, product
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from crawler.connectivity import ensure_online
from crawler.discovery.sources import SOURCES
from crawler.options import CrawlOptions
from domain.clock import now
from domain.discovery import BANDS, CRUX, Site
from domain.errors import BadInput
from letrachica.archives import open_archive
from letrachica.discovery.cache import fetched_list, sites_of
from letrachica.discovery.lists import BadRow, read_sites
from letrachica.discovery.visits import visit_sites
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from storage import discovery
from storage.archive import Archive
from storage.bulk import BATCH, batches
from storage.locks import run_lock

MOST_WARNINGS = 20
BAD_ROW = "bad-row"  # stands for the verdict of a row that is no address
_TURNS = {turn: place for place, turn in enumerate(product((False, True), (*BANDS, None)))}
_NOTHING_KNOWN = dict.fromkeys(("name", "sector", "platform"), "") | dict.fromkeys(
    ("slug", "source", "band", "decided_at")
)


@dataclass(slots=True)
class Discovery:
    """The rows of the lists, as numbers: a million take eight megabytes."""

    settings: Settings
    order: "array[int]" = field(default_factory=lambda: array("q"))  # a site's id, or ~ the place of a bad row
    bad_rows: list[BadRow] = field(default_factory=list)
    visited: int = 0

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each row of the lists, in their order."""
        with open_archive(self.settings) as archive:
            for ids in batches(self.order):
                with archive.read() as session:
                    sites = discovery.described(session, ids)
                yield from (sites[id] if id > 0 else _described(self.bad_rows[~id]) for id in ids)


def discover(
    settings: Settings, lists: Sequence[str | Path] = (), limit: int | None = None, progress: Progress = QUIET
) -> Discovery:
    """Each of `lists` is a file or a source's name. `limit` caps the visits, which go to the most popular first."""
    if limit is not None and limit < 1:
        raise BadInput("the limit must be at least 1")
    # Every list shows its first row before any is stored, so a mistyped name costs nothing.
    readers = [_started(_reader(settings, each, progress)) for each in lists or [CRUX]]
    found = Discovery(settings)
    with open_archive(settings, create=True) as archive, run_lock(archive):
        started = now()
        due = _list(archive, chain.from_iterable(readers), found, started, progress)[:limit]
        progress.say(f"{len(found.order) - len(found.bad_rows)} sites listed; {len(due)} to visit.")
        if due:
            _visit(settings, archive, due, started, progress)
        found.visited = len(due)
    return found


def _reader(settings: Settings, name: str | Path, progress: Progress) -> Iterator[Site | BadRow]:
    path = Path(name).expanduser()
    if (source := SOURCES.get(str(name).lower())) and not path.is_file():
        return sites_of(source, fetched_list(settings, source, progress))
    if not path.exists():
        raise BadInput(f"{name} is neither a file nor one of {', '.join(SOURCES)}")
    return read_sites(path)


def _started(rows: Iterator[Site | BadRow]) -> Iterable[Site | BadRow]:
    first = next(rows, None)
    return chain([first], rows) if first else ()


def _list(
    archive: Archive, rows: Iterable[Site | BadRow], found: Discovery, when: datetime, progress: Progress
) -> "array[int]":
    """Store the sites, and return the ids of those that are due: the new ones first, and then by popularity."""
    due: dict[int, int] = {}  # by id, its turn
    for batch in batches(rows, 2 * BATCH):
        with archive.write() as session:
            listed = iter(discovery.list_sites(session, [row for row in batch if isinstance(row, Site)], when))
        for row in batch:
            if isinstance(row, BadRow):
                found.order.append(~len(found.bad_rows))
                found.bad_rows.append(row)
                if len(found.bad_rows) <= MOST_WARNINGS:
                    progress.warn(f"{row.problem}; skipped")
            else:
                found.order.append((site := next(listed)).id)
                if site.is_due:
                    due[site.id] = _TURNS[site.was_visited, site.band]
    if len(found.bad_rows) > MOST_WARNINGS:
        progress.warn(f"and {len(found.bad_rows) - MOST_WARNINGS} more rows were skipped")
    return array("q", sorted(due, key=due.__getitem__))


def _visit(settings: Settings, archive: Archive, due: Sequence[int], started: datetime, progress: Progress) -> None:
    with archive.read() as session:
        first = discovery.due_sites(session, due[:BATCH], started)
    ensure_online([urlsplit(url).hostname or "" for _, url in first], CrawlOptions.from_settings(settings))
    done = 0

    def advance(sites: int) -> None:
        nonlocal done
        progress.advance("Visiting", done := done + sites, len(due))

    def recount() -> None:
        with archive.read() as session:
            advance(min(discovery.count_decided_since(session, started), len(due)) - done)

    if settings.workers:
        from letrachica.nightly.workers.dispatch import discover_on_workers  # it imports the models

        discover_on_workers(settings, archive, due, started, recount)
    visit_sites(settings, due, started, advance)  # whatever the workers left


def _described(row: BadRow) -> dict[str, Any]:
    return {"url": row.text, "is_merchant": False, "reason": row.problem, "verdict": BAD_ROW, **_NOTHING_KNOWN}
