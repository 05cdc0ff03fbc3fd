"""Rendering merchants' pages in a process for each core."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from queue import SimpleQueue

from crawler.parsing.pool import cores
from crawler.parsing.worker import Worker, WorkerDied
from domain.errors import LetraChicaError
from letrachica.subprocesses import lower_priority
from reports.pages.rendering import compiled_in
from reports.site.build import Job, reading, render_merchant
from reports.site.folder import Rendered
from reports.site.parts import Parts
from storage.archive import Archive
from storage.bulk import batches

JOBS_AT_ONCE = 10  # in one call, whose pages are all held in memory
JOBS_FOR_A_PROCESS = 100  # starting one costs as much as twenty
MOST_PROCESSES = 16  # each has its own memory and connection, and one process writes all their files
SECONDS_FOR_A_CALL = 3600


def render_on_every_core(database: str, templates: Path, parts: Parts, jobs: Sequence[Job]) -> Iterator[list[Rendered]]:
    """Yield each job's parts in order, with only a few calls ahead of the one being written."""
    count, idle = min(cores(), 1 + len(jobs) // JOBS_FOR_A_PROCESS, MOST_PROCESSES), SimpleQueue[Worker]()

    def call(batch: Sequence[Job]) -> list[list[Rendered]]:
        worker = idle.get()
        try:
            return worker.call(_render, (database, templates, parts, batch), SECONDS_FOR_A_CALL)
        except WorkerDied as death:
            raise LetraChicaError(f"a process that renders the site died with {death}") from None
        finally:
            idle.put(worker)

    with ExitStack() as closing, ThreadPoolExecutor(count) as threads:
        for worker in (Worker() for _ in range(count)):
            closing.callback(worker.close)
            idle.put(worker)
        ahead = deque[Future[list[list[Rendered]]]]()
        for batch in batches(jobs, JOBS_AT_ONCE):
            ahead.append(threads.submit(call, batch))
            if len(ahead) > count:
                yield from ahead.popleft().result()
        for future in ahead:
            yield from future.result()


def _render(database: str, templates: Path, parts: Parts, jobs: Sequence[Job]) -> list[list[Rendered]]:
    lower_priority()
    with compiled_in(templates), reading(_opened(database), parts) as session:
        return [list(render_merchant(session, parts, job)) for job in jobs]


@cache
def _opened(database: str) -> Archive:
    return Archive(database, create=False)
