"""A child process that runs functions for its parent, can be held to a time limit, and never outlives it.

Written on `subprocess` because every pool built on `multiprocessing`, pebble's too, runs the caller's script again
in each child, and cannot be used from inside a user's own `multiprocessing.Pool`.
"""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from domain.errors import LetraChicaError

T = TypeVar("T")
Tell = Callable[[Any], None]


class WorkerDied(Exception):
    """The process ended without answering."""


class WorkerTimedOut(WorkerDied):
    """The call ran past its time limit."""


class Worker:
    """One process, for one call at a time."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        lifeline, self._lifeline = os.pipe()
        # The same import path as ours, and with -P not the working folder, where a user's own crawler.py may lie.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({lifeline})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path)), **(environment or {})},
            pass_fds=[lifeline] if sys.platform == "linux" else [],
            process_group=0,  # not a session, to which Linux may give a whole share of the processor however nice
            pipesize=2**20,  # a whole page, so that it goes in one write
        )
        os.close(lifeline)
        self.calls = 0

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self, function: Callable[..., T], arguments: Sequence[Any], seconds: float = 0, on_message: Tell | None = None
    ) -> T:
        """Return the function's result. What it passes to `tell` goes to `on_message`.

        A call with no time limit is the process's last. Our own errors and `OSError` are raised here; any other
        ends the process, as a crash does.
        """
        process, start = self._process, time.monotonic()
        assert process.stdin
        assert process.stdout
        self.calls += 1
        with suppress(BrokenPipeError):
            process.stdin.write(pickle.dumps((seconds, pickle.dumps((function, arguments)))))
            process.stdin.flush()
        while True:
            try:
                kind, value = pickle.load(process.stdout)
            except (EOFError, pickle.UnpicklingError):
                late = 0 < seconds <= time.monotonic() - start
                raise (WorkerTimedOut if late else WorkerDied)(f"status {process.wait()}") from None
            if kind == "error":
                raise value
            if kind == "result":
                result: T = value
                return result
            if on_message:
                on_message(value)

    def terminate(self) -> None:
        """Ask the process to stop. Safe to call from any thread."""
        self._process.terminate()

    def kill(self) -> None:
        """End it at once, with whatever it started. Any thread may."""
        _kill_group(self._process.pid)
        self._process.kill()

    def close(self, grace: float = 0) -> None:
        """Give it `grace` seconds to end by itself, then kill it."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace)
        self.kill()
        with suppress(OSError), self._process:
            os.close(self._lifeline)
        self._process.wait()


# The child's side.

_answers: IO[bytes] | None = None
_sending = threading.Lock()
_seconds = 0.0
_nowhere = -1


def tell(message: Any) -> None:
    """Send a message to the parent while a call runs."""
    _send("message", message)


def restart_clock() -> None:
    """Give the running call its whole time limit again, for work that is slow in a bounded number of steps."""
    if _seconds:
        # This watchdog needs no interpreter lock, so it also ends a loop inside C code.
        faulthandler.dump_traceback_later(_seconds, exit=True, file=_nowhere)


def serve(lifeline: int) -> None:
    global _answers, _seconds, _nowhere
    orders, _answers = os.dup(0), os.fdopen(os.dup(1), "wb")
    _nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(_nowhere, 0)
    os.dup2(2, 1)  # a library that prints must not corrupt the answers
    _die_when_closed(lifeline)
    gc.disable()  # until the first call's imports are done: they leave much to look through, and no garbage
    calls: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
    threading.Thread(target=_receive, args=(orders, calls), daemon=True).start()
    while True:
        _seconds, call = calls.get()
        function, arguments = pickle.loads(call)  # its imports are not the input's fault, so the clock starts after
        if not gc.isenabled():
            gc.freeze()
            gc.enable()
        restart_clock()
        try:
            answer = "result", function(*arguments)
        except (LetraChicaError, OSError) as error:
            answer = "error", error
        faulthandler.cancel_dump_traceback_later()
        _send(*answer)
        if not _seconds:
            return


def _send(kind: str, value: Any) -> None:
    assert _answers
    with _sending, suppress(BrokenPipeError):
        _answers.write(pickle.dumps((kind, value)))
        _answers.flush()


def _receive(descriptor: int, calls: "SimpleQueue[tuple[float, bytes]]") -> None:
    """Queue the parent's calls. Its end of the pipe closes when it dies, and then so do we."""
    with suppress(EOFError, OSError, pickle.UnpicklingError), open(descriptor, "rb") as orders:
        while True:
            calls.put(pickle.load(orders))
    _kill_group(os.getpid())
    os._exit(1)


def _die_when_closed(lifeline: int) -> None:
    """Have the kernel kill our process group with the parent, since `_receive` cannot run while C code loops."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _kill_group(leader: int) -> None:
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
