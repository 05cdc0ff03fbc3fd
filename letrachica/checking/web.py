"""The checker behind the web app.

Parsing and analysis run in other processes: a file may crash or hang its parser, and in a thread of the server the
analysis would hold the interpreter's lock against every page.
"""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future
from dataclasses import replace
from typing import TypeVar

from fastapi import APIRouter

from crawler.parsing.pool import ParserPool
from domain.documents import Page
from domain.errors import LetraChicaError, UnreadableDocument
from letrachica.checking import jobs
from letrachica.settings import Settings
from reports.check.admission import Limits
from reports.check.analysed import Analysed
from reports.check.forms import Submission
from reports.check.routes import router

T = TypeVar("T")
# Visitors take turns by the batch. Each size is a fraction of a second, or the least that a slow model can do.
BATCH, ENCODER_BATCH, SLOW_BATCH = 50, 10, 1
BATCH_SECONDS = 900  # the first one may have to download an encoder and embed the examples


def check_router(settings: Settings) -> APIRouter:
    limits = Limits(settings.check_max_mb, settings.checks_per_minute, settings.checks_at_once)
    return router(ProcessChecker(settings), limits)


class ProcessChecker:
    """Checks pasted texts in other processes, which start only when a text arrives."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.model_copy(update={"cache_texts": False})
        # As many as there may be checks, so that a file which hangs keeps nobody else waiting.
        self._parsers = ParserPool(settings.checks_at_once, settings.check_parse_timeout)
        self._analyst = ParserPool(1, BATCH_SECONDS + 2 * settings.ollama_timeout)

    async def read(self, submission: Submission) -> tuple[Analysed, str | None]:
        page = Page(submission.url or submission.name, submission.body, rendered=submission.url is not None)
        plain = submission.pasted or submission.name.lower().endswith(".txt")
        return await asyncio.wrap_future(self._parsers.submit(jobs.read, page, plain))

    async def analyze(self, read: Analysed) -> AsyncIterator[Analysed]:
        text, size = read.extraction, _batch_size(self._settings)
        version, placed = await _result(self._analyst.submit(jobs.place, self._settings, text.clauses, text.language))
        for start in range(0, len(placed), size):
            verdicts = await _result(self._analyst.submit(jobs.judge, self._settings, placed[start : start + size]))
            read = replace(read, analyzer=version, verdicts=(*read.verdicts, *verdicts))
            yield read

    def close(self) -> None:
        self._parsers.close()
        self._analyst.close()


async def _result(analysis: Future[T]) -> T:
    try:
        return await asyncio.wrap_future(analysis)
    except UnreadableDocument as failure:  # its message may quote the text, which must stay out of the log
        raise LetraChicaError(f"the analysis process failed ({failure.outcome})") from None


def _batch_size(settings: Settings) -> int:
    if settings.classifier == "ollama" or settings.rerank:
        return SLOW_BATCH
    return ENCODER_BATCH if settings.semantic or settings.retrieval in ("dense", "hybrid") else BATCH
