"""The queue, and the jobs that it carries. Each is safe to do twice."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from analysis.analyzer import Analyzer
from crawler.extraction import EXTRACTOR_VERSION
from domain.errors import BadInput, LetraChicaError, MissingDependency
from letrachica.discovery.visits import visit_sites
from letrachica.models.analyzers import load_analyzer
from letrachica.nightly.assessing import assess_versions
from letrachica.nightly.crawl_process import crawl_merchants
from letrachica.nightly.crawl_store import CrawlJob
from letrachica.settings import Settings
from storage.archive import Archive, ConnectionLost
from storage.jobs import create_queue

if TYPE_CHECKING:
    import procrastinate

log = logging.getLogger(__name__)

ATTEMPTS = 3  # past them, the run does the batch itself
SECONDS_BEFORE_RETRY = 5


def open_queue(settings: Settings, archive: Archive) -> "procrastinate.App":
    require_server(archive)
    try:
        import procrastinate
        from procrastinate.schema import SchemaManager
        from psycopg.conninfo import make_conninfo
    except ImportError:
        raise MissingDependency('workers need their extra: in the checkout, pip install ".[postgres]"') from None

    with archive.write() as session:
        create_queue(session, SchemaManager.get_schema())
    # Not as a URL: libpq reads some differently from SQLAlchemy, and then quotes the password in its error.
    _, parts = archive.engine.dialect.create_connect_args(archive.url)
    address = make_conninfo("", **{name: value for name, value in parts.items() if isinstance(value, str | int)})
    queue = procrastinate.App(connector=procrastinate.PsycopgConnector(conninfo=address, min_size=1, max_size=3))
    retry = procrastinate.RetryStrategy(max_attempts=ATTEMPTS, wait=SECONDS_BEFORE_RETRY)

    @cache
    def analyzer() -> Analyzer:
        return load_analyzer(settings)

    @queue.task(name="crawl", queue="crawl", retry=retry)
    def crawl(run_id: int, ids: list[int], asked_for: bool, extractor: str, manners: dict[str, Any]) -> None:
        _require_same("extractor", extractor, EXTRACTOR_VERSION)
        log.info("Crawling %d merchants.", len(ids))
        crawl_merchants(settings.model_copy(update={**manners, "workers": True}), CrawlJob(run_id, ids, asked_for))

    @queue.task(name="discover", queue="crawl", retry=retry)
    def discover(ids: list[int], due_at: str, manners: dict[str, Any]) -> None:
        log.info("Visiting %d listed sites.", len(ids))
        visit_sites(settings.model_copy(update={**manners, "workers": True}), ids, datetime.fromisoformat(due_at))

    @queue.task(name="assess", queue="assess", retry=retry)
    def assess(analyzer_id: int, version: str, ids: list[int]) -> None:
        _require_same("analyzer", version, analyzer().version)
        log.info("Assessing %d versions.", len(ids))
        assess_versions(archive, analyzer(), analyzer_id, ids)

    return queue


@contextmanager
def named_queue_errors(archive: Archive) -> Iterator[None]:
    from procrastinate.exceptions import ConnectorException
    from psycopg import OperationalError  # procrastinate lets it through when its pool cannot open

    try:
        yield
    except (ConnectorException, OperationalError) as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ConnectionLost(f"cannot use the queue in {archive.name}: {cause}") from error


def require_server(archive: Archive) -> None:
    if archive.path:
        raise BadInput("workers need PostgreSQL; with SQLite, `run` already uses every core")


def _require_same(part: str, wanted: str, own: str) -> None:
    if wanted != own:
        raise LetraChicaError(f"the run uses {part} {wanted}, and this worker has {own}: give both the same release")
