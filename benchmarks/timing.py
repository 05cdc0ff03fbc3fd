"""CPU time, as the best of several rounds: other work on the machine only ever adds to it."""

import time
from collections.abc import Callable


def cpu_seconds(work: Callable[[], object], rounds: int, before: Callable[[], object] = lambda: None) -> float:
    """`before` runs ahead of each round, and is not timed."""
    times = []
    for _ in range(rounds):
        before()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
