"""Crawl and parser processes that serve one test after another, since starting one costs more than most tests.

They are real processes, with the same pickling and time limits. One that failed or was stopped is never used again.
"""

import os
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from crawler.parsing import pool, worker

_SECONDS = 600  # a call with no time limit would be the process's last
_MOST_IDLE = 4
_idle = []  # each is its surroundings and a worker, the longest unused first
_taking = threading.Lock()


@contextmanager
def warm_processes():
    with mock.patch.object(pool, "Worker", _Parser), mock.patch("letrachica.subprocesses.Worker", _Job):
        yield


def close_idle():
    while _idle:
        _idle.pop()[1].close()


class _Parser:
    def __init__(self, environment=None):
        inherited = {name: os.environ[name] for name in os.environ if not name.startswith(("LETRACHICA_", "PYTEST_"))}
        self._surroundings = type(self), os.getpid(), list(sys.path), inherited, environment
        self._busy = self._stopped = False
        with _taking:
            if fitting := [one for one in _idle if one[0] == self._surroundings and one[1].alive]:
                _idle.remove(fitting[-1])
        self._worker = fitting[-1][1] if fitting else worker.Worker(environment)

    def __getattr__(self, name):
        return getattr(self._worker, name)

    def call(self, *arguments):
        self._busy = True
        result = self._worker.call(*arguments)
        self._busy = False
        return result

    def terminate(self):
        self._stopped = True
        self._worker.terminate()

    def kill(self):
        if self._busy:
            self._stopped = True
            self._worker.kill()

    def close(self, grace=0):
        if self._busy or self._stopped:
            self._worker.close(grace)
            return
        with _taking:
            _idle.append((self._surroundings, self._worker))
            if len(_idle) > _MOST_IDLE:
                _idle.pop(0)[1].close()


class _Job(_Parser):
    def call(self, function, arguments, on_message):
        with tempfile.NamedTemporaryFile() as printed:
            try:
                here = Path.cwd(), dict(os.environ), printed.name
                return super().call(_as_if_new, (*here, function, *arguments), _SECONDS, on_message)
            finally:
                os.write(2, printed.read())


def _as_if_new(folder, environment, printed, function, *arguments):
    """In the child: take the caller's folder and settings, and print where the caller can pass it on."""
    os.chdir(folder)
    own = {name: value for name, value in os.environ.items() if not name.startswith("LETRACHICA_")}
    with Path(printed).open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    try:
        with mock.patch.dict(os.environ, own | environment, clear=True), mock.patch.object(pool, "Worker", _Parser):
            return function(*arguments)
    except BaseException:
        worker._seconds = 0  # so that it ends, as the caller expects
        raise
    finally:
        sys.stdout.flush()
