"""Parses and comparisons of strangers' bytes: in the parser pool, and never while the archive is locked."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from sqlalchemy.orm import Session

from analysis.diff import compare
from crawler.extraction import EXTRACTOR_VERSION, extract
from crawler.parsing.pool import shared_pool
from domain.changes import Comparison
from domain.documents import Clause, Extraction
from domain.versions import Capture
from storage.archive import Archive

Result = TypeVar("Result")


class NotReady(Exception):
    """The transaction needs a result that is still being worked out. `Work.write` gives it up, and tries again."""


class Work:
    """The results that one transaction needs. A job that failed raises `UnreadableDocument` when it is asked for."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Future[Any]] = {}
        self._unfinished: set[Hashable] = set()

    def write(self, archive: Archive, step: Callable[[Session], Result]) -> Result:
        """Run the step in a write transaction, as many times as it takes to have all that it asks for."""
        while True:
            try:
                with archive.write() as session:
                    return step(session)
            except NotReady:
                wait([self._jobs[key] for key in self._unfinished])
                self._unfinished.clear()

    def start(self, function: Callable[..., object], *arguments: Hashable) -> None:
        """Begin a job that will probably be asked for, so that the transaction is given up only once."""
        self._start((function, *arguments), partial(function, *arguments))

    def result(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        return self._result((function, *arguments), partial(function, *arguments))

    def compare(self, before: tuple[Clause, ...], after: tuple[Clause, ...], ocr: bool) -> Comparison:
        return self.result(compare, before, after, ocr)

    def start_comparing(self, before: Extraction, after: Extraction) -> None:
        self.start(compare, before.clauses, after.clauses, before.ocr or after.ocr)

    def parse(self, capture: Capture) -> Extraction:
        pages = tuple((page.url, page.body, page.content_type) for page in capture.pages)
        return self._result((pages, capture.selector), partial(extract, capture.pages, selector=capture.selector))

    def _start(self, key: Hashable, job: Callable[[], object]) -> None:
        if key not in self._jobs:
            self._jobs[key] = shared_pool().submit(job)
            self._unfinished.add(key)

    def _result(self, key: Hashable, job: Callable[[], Result]) -> Result:
        self._start(key, job)
        if key in self._unfinished:
            raise NotReady
        result: Result = self._jobs[key].result()
        return result


def parse(capture: Capture, container: str | None = None) -> Future[Extraction]:
    """Begin to cut a capture into clauses. Wait for it outside any transaction."""
    return shared_pool().submit(partial(extract, capture.pages, selector=capture.selector, container=container))


def extraction_key(selector: str | None) -> str:
    """Return the extractor's version plus the selector."""
    return EXTRACTOR_VERSION if selector is None else f"{EXTRACTOR_VERSION} {selector}"
