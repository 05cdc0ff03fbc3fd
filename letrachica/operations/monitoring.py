"""The routes that a monitoring system polls: /health and /metrics."""

from collections.abc import Callable, Iterator
from functools import partial

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from domain.errors import ArchiveError
from domain.outcomes import Outcome
from letrachica.nightly.alerting import destinations_of
from letrachica.operations.status import Status, status_of
from letrachica.settings import Settings
from reports.web.service import service_of
from storage.archive import Archive

TOTALS = {
    "merchants": "Merchants that are watched: not paused, and not taken off their list.",
    "merchants_with_terms": "Those of them whose terms are stored.",
    "merchants_failing": "Those of them whose terms could not be read at the last try.",
    "versions": "Stored versions.",
    "versions_pending": "Versions that the analyzer in use has not assessed.",
    "texts_held": "Texts that may be someone else's, and wait for the operator.",
}


class ArchiveCollector(Collector):
    """Reads the archive at each scrape, so the figures are right whichever process ran the night."""

    def __init__(self, read_status: Callable[[], Status]) -> None:
        self._read_status = read_status

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            status = self._read_status()
        except ArchiveError:
            status = None
        yield _gauge("database_up", "Whether the archive can be read.", status is not None)
        if status is None:
            return
        yield _gauge("problems", "Reasons for which `letrachica status` fails.", len(status.problems))
        yield from (_gauge(name, meaning, status.totals[name]) for name, meaning in TOTALS.items())
        if (night := status.last_whole_night) and night.finished_at:
            yield _gauge("last_night_finished_timestamp_seconds", "When it ended.", night.finished_at.timestamp())
            seconds = (night.finished_at - night.started_at).total_seconds()
            yield _gauge("last_night_duration_seconds", "How long it took.", seconds)
            checks = GaugeMetricFamily("letrachica_last_night_checks", "Its merchants, by outcome.", labels=["outcome"])
            for outcome in Outcome:
                checks.add_metric([outcome], night.outcomes.get(outcome, 0))
            yield checks


def monitoring_routes(settings: Settings, archive: Archive) -> APIRouter:
    read_status = partial(status_of, archive, destinations_of(settings))
    router = APIRouter(tags=["operations"])

    @router.get("/health")
    def health(request: Request) -> JSONResponse:
        """200 while the archive can be read, with the last night's problems; 503 otherwise."""
        try:
            visitor = service_of(request).visitor_of(request)
            own = visitor.may_review or (visitor.audience.sees_unreviewed and not settings.publish_provisional)
            problems = read_status(causes=own).problems
        except ArchiveError:
            return JSONResponse({"status": "down", "problems": ["the database cannot be read"]}, 503)
        return JSONResponse({"status": "degraded" if problems else "ok", "problems": problems})

    @router.get("/metrics")
    def metrics() -> Response:
        """Gauges in Prometheus's text format."""
        return Response(generate_latest(ArchiveCollector(read_status)), media_type=CONTENT_TYPE_LATEST)

    return router


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"letrachica_{name}", meaning, value)
