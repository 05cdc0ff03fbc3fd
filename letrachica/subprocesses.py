"""Running a crawl in a process of its own, since it takes over signals and the event loop."""

import logging
import os
import sys
from collections.abc import Callable
from logging.handlers import QueueHandler
from types import SimpleNamespace
from typing import Any, TypeVar, cast

from crawler.parsing.worker import Tell, Worker, WorkerDied, tell
from domain.errors import LetraChicaError
from letrachica.logs import set_own_level

__all__ = ["Tell", "call_in_subprocess", "lower_priority", "stop_subprocesses"]

T = TypeVar("T")
SECONDS_TO_STOP = 20  # for the child to store what it has finished
NICENESS = 5  # a quarter of a contested core, in which the largest page is still parsed in time

_running: set[Worker] = set()


def call_in_subprocess(function: Callable[..., T], *arguments: Any, on_message: Tell | None = None) -> T:
    """Return `function(tell, *arguments)`. What it tells goes to `on_message`, and its logs to this process's."""

    def receive(message: Any) -> None:
        if isinstance(message, logging.LogRecord):
            logging.getLogger(message.name).handle(message)
        elif on_message:
            on_message(message)

    level = logging.getLogger("letrachica").getEffectiveLevel()
    _running.add(worker := Worker())
    try:
        return cast(T, worker.call(_with_logs, (level, function, *arguments), on_message=receive))
    except WorkerDied as death:
        raise LetraChicaError(f"the crawl's process died with {death}") from None
    except BaseException:
        worker.terminate()
        raise
    finally:
        worker.close(SECONDS_TO_STOP)
        _running.discard(worker)


def lower_priority() -> None:
    """Put this process, and those that it starts, behind `serve`. It cannot be undone, so it is only for our own."""
    if sys.platform != "win32":
        os.nice(max(0, NICENESS - os.nice(0)))


def stop_subprocesses() -> None:
    """Ask those that other threads are waiting for to stop."""
    for worker in list(_running):
        worker.terminate()


def _with_logs(level: int, function: Callable[..., T], *arguments: Any) -> T:
    outbox = SimpleNamespace(put_nowait=lambda record: tell(_picklable(record)))
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[QueueHandler(outbox)])
    set_own_level(level)
    return function(tell, *arguments)


def _picklable(record: logging.LogRecord) -> logging.LogRecord:
    """Drop the spiders and requests that Scrapy attaches."""
    kept = {name: value for name, value in vars(record).items() if isinstance(value, str | int | float | None)}
    return logging.makeLogRecord(kept)
