"""A quiet night on two workers against one, when latency is the bound (Linux).

    python -m benchmarks.workers [--merchants 1200] [--latency 1]

Each worker has the same small `concurrency`, so that it waits for the web and not for the processor.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.simulated_web import Mix, SimulatedWeb
from tests.support.postgres import running_postgres
from tests.support.processes import LOOPBACK, started, wait_until

TARGET = 1.8
CONCURRENCY = 20
BATCHES = 4


def crawl(merchants: Path, *flags: str) -> dict[str, int]:
    command = [sys.executable, "-m", "letrachica", "crawl", "--merchants", str(merchants), *LOOPBACK, "--json", *flags]
    outcomes: dict[str, int] = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["terms"]
    return outcomes


def timed_night(folder: Path, merchants: Path, shops: int, workers: int) -> float:
    with ExitStack() as stack:
        logs = [folder / f"worker-{workers}-{number}.log" for number in range(workers)]
        for log in logs:
            stack.enter_context(started("worker", log=log))
        wait_until(lambda: all("Waiting for jobs" in log.read_text() for log in logs))
        start = time.perf_counter()
        outcomes = crawl(merchants, "--workers")
        seconds = time.perf_counter() - start
    if outcomes != {"unchanged": shops} or not all("Crawling" in log.read_text() for log in logs):
        raise SystemExit(f"the night was not quiet, or a worker took no part: {outcomes}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--merchants", type=int, default=1200)
    parser.add_argument("--latency", type=float, default=1.0, help="seconds before each answer")
    given = parser.parse_args()
    mix = Mix(given.merchants, given.latency, validators=0.3, visible_noise=0.1)
    with TemporaryDirectory() as name, SimulatedWeb(mix) as web, running_postgres() as server:
        folder = Path(name)
        merchants = web.write_merchants(folder / "merchants.csv", pinned=True)
        os.environ.update(LETRACHICA_HOME=name, LETRACHICA_DB=server.new_database())
        crawl(merchants)
        os.environ.update(LETRACHICA_CONCURRENCY=str(CONCURRENCY), LETRACHICA_BATCH_SIZE=str(mix.shops // BATCHES))
        one, two = (timed_night(folder, merchants, mix.shops, workers) for workers in (1, 2))
    print(
        f"{mix.shops:,} merchants: one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times (at least {TARGET})"
    )
    sys.exit(one / two < TARGET)


if __name__ == "__main__":
    main()
