"""A source's list, kept in the home so that a resumed run reads the same one and the service is asked once a month."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from crawler.discovery.sources.source import Source
from crawler.options import CrawlOptions
from domain.clock import now
from domain.discovery import Site
from domain.errors import BadInput, LetraChicaError
from domain.files import replacing
from letrachica.discovery.lists import BadRow, read_sites
from letrachica.progress import Progress
from letrachica.settings import Settings
from letrachica.subprocesses import Tell, call_in_subprocess

FRESH = timedelta(days=25)


def fetched_list(settings: Settings, source: Source, progress: Progress) -> Path:
    """A bad answer never replaces the copy that we have."""
    path = settings.home / "lists" / f"{source.name}.list"
    if path.is_file() and timedelta() <= now() - datetime.fromtimestamp(path.stat().st_mtime, UTC) < FRESH:
        return path
    progress.say(f"Fetching the {source.name} list.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with replacing(path) as draft:
            draft.write_bytes(call_in_subprocess(_download, source, CrawlOptions.from_settings(settings)))
            try:
                deque(read_sites(draft), maxlen=0)
            except BadInput as error:
                raise LetraChicaError(str(error).replace(str(draft), "its answer")) from None
    except LetraChicaError as error:
        older = f"; `letrachica discover {path}` uses the older copy" if path.is_file() else ""
        raise LetraChicaError(f"cannot fetch the {source.name} list: {error}{older}") from None
    return path


def sites_of(source: Source, path: Path) -> Iterator[Site | BadRow]:
    for row in read_sites(path):
        if isinstance(row, BadRow):
            yield row
        elif (urlsplit(row.url).hostname or "").endswith(source.only_ending):
            yield replace(row, source=source.name)


def _download(_: Tell, source: Source, options: CrawlOptions) -> bytes:
    from crawler.discovery.downloading import download_options
    from crawler.run import run_spider
    from crawler.spiders.discover import DiscoverSpider

    spider = run_spider(DiscoverSpider, download_options(options), source=source)
    if not spider.finished:
        raise LetraChicaError("it was stopped")
    return spider.downloaded
