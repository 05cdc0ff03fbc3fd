"""The routes that a monitoring system polls: /health and /metrics."""

from collections.abc import Iterator

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from domain.errors import ArchiveError
from domain.outcomes import Outcome
from letrachica.operations.status import status_of
from storage.archive import Archive

TOTALS = {
    "merchants": "Merchants that are not paused.",
    "merchants_with_terms": "Those of them whose terms are stored.",
    "merchants_failing": "Those of them whose terms could not be read at the last try.",
    "versions": "Stored versions.",
    "versions_pending": "Versions that the analyzer in use has not assessed.",
}


class ArchiveCollector(Collector):
    """Reads the archive at each scrape, so the figures are right whichever process ran the night."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            status = status_of(self._archive)
        except ArchiveError:
            status = None
        yield _gauge("database_up", "Whether the archive can be read.", status is not None)
        if status is None:
            return
        yield _gauge("problems", "Reasons for which the last night is missing or implausible.", len(status.problems))
        yield from (_gauge(name, meaning, status.totals[name]) for name, meaning in TOTALS.items())
        if (night := status.last_whole_night) and night.finished_at:
            yield _gauge("last_night_finished_timestamp_seconds", "When it ended.", night.finished_at.timestamp())
            seconds = (night.finished_at - night.started_at).total_seconds()
            yield _gauge("last_night_duration_seconds", "How long it took.", seconds)
            checks = GaugeMetricFamily("letrachica_last_night_checks", "Its merchants, by outcome.", labels=["outcome"])
            for outcome in Outcome:
                checks.add_metric([outcome], night.outcomes.get(outcome, 0))
            yield checks


def monitoring_routes(archive: Archive) -> APIRouter:
    router = APIRouter(tags=["operations"])

    @router.get("/health")
    def health() -> JSONResponse:
        """200 while the archive can be read, with the last night's problems; 503 otherwise."""
        try:
            problems = status_of(archive).problems
        except ArchiveError:
            return JSONResponse({"status": "down", "problems": ["the database cannot be read"]}, 503)
        return JSONResponse({"status": "degraded" if problems else "ok", "problems": problems})

    @router.get("/metrics")
    def metrics() -> Response:
        """Gauges in Prometheus's text format."""
        return Response(generate_latest(ArchiveCollector(archive)), media_type=CONTENT_TYPE_LATEST)

    return router


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"letrachica_{name}", meaning, value)
