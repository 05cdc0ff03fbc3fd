"""Parser processes under a time and a memory limit: none until a page needs one, and more only while pages wait."""

import asyncio
import atexit
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Self, TypeVar, TypeVarTuple

from crawler.failures import NotRead
from crawler.parsing.worker import Worker, WorkerDied, WorkerTimedOut
from domain.errors import LetraChicaError, UnreadableDocument
from domain.outcomes import Outcome

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

PARSE_SECONDS = 60.0  # the largest allowed document takes about ten
MEMORY_LIMIT = 2 * 2**30  # bytes; ten times what the largest allowed page needs
_GROWTH_SECONDS = 0.25  # about what a process costs to start, so a shorter wait never pays for another
_CALLS_PER_PROCESS = 20_000  # C parsers never hand their memory back


class ParserPool:
    """Runs module-level functions on untrusted input in child processes.

    If one raises, hangs or crashes, only that call fails.
    """

    def __init__(self, most: int | None = None, seconds: float = PARSE_SECONDS) -> None:
        self._most, self._seconds = most or cores(), seconds
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        self._changed = threading.Condition()
        self._closed = False
        # A thread feeds each process. The event loop could not: when it is busy, it would leave them idle.
        self._threads = ThreadPoolExecutor(self._most, "parser")

    def __len__(self) -> int:
        return len(self._workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Return the function's result. Our own errors pass through; any other failure is `UnreadableDocument`."""
        return self._call(time.monotonic(), function, arguments)

    def submit(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Future[Result]:
        """As `call`, without waiting, so that many calls use every core."""
        return self._threads.submit(self._call, time.monotonic(), function, arguments)

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """As `call`, for the crawler: every failure is `NotRead`."""
        try:
            return await asyncio.wrap_future(self.submit(function, *arguments))
        except UnreadableDocument as error:
            raise NotRead(error.outcome, str(error)) from None
        except LetraChicaError as error:
            raise NotRead(Outcome.UNREADABLE, str(error)) from None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for worker in self._workers:
                worker.kill()
            while self._idle:
                self._discard(self._idle.pop())
            self._changed.notify_all()
        self._threads.shutdown(cancel_futures=True)

    def _call(self, asked_at: float, function: Callable[..., Result], arguments: tuple[object, ...]) -> Result:
        worker, in_step = self._take(asked_at), False
        try:
            result: Result = worker.call(_guarded, (function, *arguments), self._seconds)
            in_step = True
        except WorkerTimedOut:
            raise UnreadableDocument(Outcome.TIMEOUT, f"the page took more than {self._seconds:g} s to parse") from None
        except WorkerDied:
            raise UnreadableDocument(Outcome.UNREADABLE, "the page crashed the parser") from None
        except LetraChicaError:
            in_step = True
            raise
        finally:
            with self._changed:
                if in_step and worker.calls < _CALLS_PER_PROCESS and not self._closed:
                    self._idle.append(worker)
                else:
                    self._discard(worker)
                self._changed.notify_all()
        return result

    def _take(self, asked_at: float) -> Worker:
        with self._changed:
            while not self._closed:
                patience = asked_at + _GROWTH_SECONDS - time.monotonic()
                if self._idle:
                    if (worker := self._idle.pop()).alive:
                        return worker
                    self._discard(worker)
                elif not self._workers or (patience <= 0 and len(self._workers) < self._most):
                    self._workers.add(worker := Worker({"OMP_NUM_THREADS": "1"}))
                    return worker
                else:
                    self._changed.wait(patience if patience > 0 else None)
        raise RuntimeError("the parser pool is closed")

    def _discard(self, worker: Worker) -> None:
        self._workers.remove(worker)
        worker.close()


def shared_pool() -> ParserPool:
    """The pool for work outside a crawl. It lasts as long as this process, so that only the first call waits."""
    return _pool_of(os.getpid())  # a forked process must not talk to its parent's parsers


@cache
def _pool_of(process: int) -> ParserPool:
    def close() -> None:
        if os.getpid() == process:
            pool.close()

    pool = ParserPool()
    atexit.register(close)
    return pool


def _guarded(function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    _set_up_parser()
    try:
        return function(*arguments)
    except LetraChicaError:
        raise
    except MemoryError:
        raise UnreadableDocument(Outcome.TOO_LARGE, "the page needs too much memory to parse") from None
    except Exception as error:
        raise UnreadableDocument(Outcome.UNREADABLE, f"the parser failed: {error!r:.200}") from None


@cache
def _set_up_parser() -> None:
    """Set a parser process up, once. A broken installation has shown its import error by now."""
    # The parent decides when to stop: a parser that died first would look like a page that crashed it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    for descriptor in (1, 2):
        os.dup2(0, descriptor)  # which is the null device
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))


def cores() -> int:
    """How many this process may use, which can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
