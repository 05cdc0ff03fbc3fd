"""The parser processes: none until a page needs one, and more only while pages keep waiting."""

import asyncio
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar, TypeVarTuple

from crawler.failures import NotRead
from domain.outcomes import Outcome

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_GROWTH_SECONDS = 0.5  # about what a process costs to start, so a crawl that ends sooner never pays for a second
_CALLS_PER_PROCESS = 20_000  # C parsers never hand their memory back


class ParserPool:
    """A thread feeds each process. The event loop could not: when it is busy, it would leave them idle."""

    def __init__(self, most: int | None, seconds: float) -> None:
        self._most, self._seconds = most or _cores(), seconds
        self._calls: SimpleQueue[tuple[Future[Any], Any, Any] | None] = SimpleQueue()
        self._parsers: list[_Parser] = []
        self._threads: list[threading.Thread] = []
        self._growth: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._parsers)

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """The function's result, or NotRead if it raises, hangs or takes its process down."""
        result: Future[Result] = Future()
        self._calls.put((result, function, arguments))
        if not self._parsers:
            self._grow()
        elif self._growth is None:
            self._watch_backlog()
        return await asyncio.wrap_future(result)

    def close(self) -> None:
        if self._growth:
            self._growth.cancel()
        for parser in self._parsers:
            self._calls.put(None)
            parser.kill()
        for thread in self._threads:
            thread.join()

    def _watch_backlog(self) -> None:
        if len(self._parsers) < self._most:
            self._growth = asyncio.get_running_loop().call_later(_GROWTH_SECONDS, self._grow)

    def _grow(self) -> None:
        self._growth = None
        if not self._parsers or not self._calls.empty():
            self._parsers.append(parser := _Parser(self._seconds))
            self._threads.append(threading.Thread(target=self._feed, args=(parser,), name="parser", daemon=True))
            self._threads[-1].start()
            self._watch_backlog()

    def _feed(self, parser: "_Parser") -> None:
        while call := self._calls.get():
            result, function, arguments = call
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(parser.call(function, arguments))
                except Exception as error:
                    result.set_exception(error)
        parser.stop()


class _Parser:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._calls, self._killed = seconds, 0, False
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, function: Any, arguments: Any) -> Any:
        if self._process and (self._calls >= _CALLS_PER_PROCESS or self._process.poll() is not None):
            self.stop()
        process = self._process = self._process or _start_process()
        assert process.stdin
        assert process.stdout
        if self._killed:
            process.kill()
        self._calls += 1
        start = time.monotonic()
        try:
            process.stdin.write(pickle.dumps((self._seconds, function, arguments)))
            process.stdin.flush()
            result, failure = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            if time.monotonic() - start >= self._seconds:
                raise NotRead(Outcome.TIMEOUT, f"the page took more than {self._seconds:g} s to parse") from None
            raise NotRead(Outcome.UNREADABLE, "the page crashed the parser") from None
        if failure:
            raise NotRead(*failure)
        return result

    def kill(self) -> None:
        """From any thread, and for good."""
        self._killed = True
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        process, self._process, self._calls = self._process, None, 0
        if process:
            with suppress(OSError), process:
                process.kill()
            process.wait()


def _start_process() -> subprocess.Popen[bytes]:
    # The same import path as ours, and not the working folder, where a user's own crawler.py may lie.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OMP_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "crawler.parsing.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        start_new_session=True,
        pipesize=2**20,  # a whole page, so that it goes in one write
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
