"""Calling a function in a process of its own, which never outlives its parent.

A crawl takes over its process's signals and event loop, which a notebook or a scheduler cannot give up.
`multiprocessing` would import the caller's script again in the child, and so run an unguarded one twice.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from types import SimpleNamespace
from typing import IO, Any, TypeVar, cast

from domain.errors import LetraChicaError
from letrachica.logs import set_own_level

T = TypeVar("T")
Tell = Callable[[Any], None]
SECONDS_TO_STOP = 20  # for the child to store what it has finished

_running: set[subprocess.Popen[bytes]] = set()


def call_in_subprocess(function: Callable[..., T], *arguments: Any, on_message: Tell | None = None) -> T:
    """Return `function(tell, *arguments)`. What it tells goes to `on_message`, and its logs to this process's."""
    # -P keeps the user's own analysis.py or storage.py from shadowing our packages.
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
    assert child.stdin
    assert child.stdout
    _running.add(child)
    try:
        with suppress(BrokenPipeError):
            pickle.dump((function, arguments, logging.getLogger("letrachica").getEffectiveLevel()), child.stdin)
            child.stdin.flush()
        return cast(T, _listen(child, child.stdout, on_message))
    except BaseException:
        child.terminate()
        raise
    finally:
        with suppress(subprocess.TimeoutExpired):
            child.wait(SECONDS_TO_STOP)
        _kill_group(child.pid)
        with suppress(BrokenPipeError):
            child.stdin.close()
        child.stdout.close()
        child.wait()
        _running.discard(child)


def stop_subprocesses() -> None:
    """Ask those that other threads are waiting for to stop."""
    for child in list(_running):
        child.terminate()


def _listen(child: subprocess.Popen[bytes], messages: IO[bytes], on_message: Tell | None) -> Any:
    while True:
        try:
            kind, value = pickle.load(messages)
        except (EOFError, pickle.UnpicklingError):
            raise LetraChicaError(f"the crawl's process died with status {child.wait()}") from None
        if kind == "result":
            return value
        if kind == "error":
            raise value
        if kind == "log":
            logging.getLogger(value.name).handle(value)
        elif on_message:
            on_message(value)


def serve() -> None:
    """The child's side."""
    messages, orders = os.fdopen(os.dup(1), "wb"), os.fdopen(os.dup(0), "rb")
    os.dup2(2, 1)  # a library that prints must not corrupt the messages
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    lock = threading.Lock()

    def send(kind: str, value: Any) -> None:
        with lock, suppress(BrokenPipeError):
            messages.write(pickle.dumps((kind, value)))
            messages.flush()

    function, arguments, level = pickle.load(orders)
    threading.Thread(target=_die_with_parent, args=(orders.fileno(),), daemon=True).start()
    outbox = SimpleNamespace(put_nowait=lambda record: send("log", _plain(record)))
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[QueueHandler(outbox)])
    set_own_level(level)
    try:
        send("result", function(lambda value: send("message", value), *arguments))
    except (LetraChicaError, OSError) as error:
        send("error", error)


def _plain(record: logging.LogRecord) -> logging.LogRecord:
    """Without the spiders and requests that Scrapy attaches, which cannot be pickled."""
    kept = {name: value for name, value in vars(record).items() if isinstance(value, str | int | float | None)}
    return logging.makeLogRecord(kept)


def _die_with_parent(orders: int) -> None:
    os.read(orders, 1)  # returns only when the parent's end of the pipe closes
    _kill_group(os.getpid())
    os._exit(1)


def _kill_group(leader: int) -> None:
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
