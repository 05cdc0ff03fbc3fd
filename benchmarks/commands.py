"""What a whole command costs, with every process that it starts (Linux)."""

import os
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.simulated_web import SimulatedWeb

LOOPBACK = ("--network", "loopback", "--browser", "never", "--delay", 0)
SAMPLE_SECONDS = 0.25  # of memory; more often would take the processor from what is measured


@dataclass(frozen=True, slots=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    requests: int


def measure(*arguments: object, home: Path, web: SimulatedWeb | None = None) -> Cost:
    """Run `python -m` with the arguments, and leave its output in the home's `log`.

    The peak is the sum of every process's resident memory, which counts shared libraries once for each.
    """
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LETRACHICA_")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program does not compile itself at every start
    before, requests, start, peak = _children_cpu(), web.requests if web else 0, time.perf_counter(), 0
    with (home / "log").open("w+") as log:
        command = [sys.executable, "-m", *map(str, arguments)]
        run = subprocess.Popen(command, env={**environment, "LETRACHICA_HOME": str(home)}, stdout=log, stderr=log)
        while run.returncode is None:
            with suppress(psutil.Error):
                root = psutil.Process(run.pid)
                peak = max(peak, sum(one.memory_info().rss for one in (root, *root.children(recursive=True))))
            with suppress(subprocess.TimeoutExpired):
                run.wait(SAMPLE_SECONDS)
    if run.returncode:
        raise SystemExit(f"{' '.join(command[2:4])} failed: {(home / 'log').read_text()[-2000:]}")
    return Cost(time.perf_counter() - start, _children_cpu() - before, peak, web.requests - requests if web else 0)


def archive_bytes(home: Path) -> int:
    with closing(sqlite3.connect(home / "archive.db")) as archive:
        pages, free, size = (
            archive.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
        )
    return int((pages - free) * size)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
