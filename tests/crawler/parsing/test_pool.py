import asyncio
import os
import signal
import time

import pytest

from crawler.failures import NotRead
from crawler.parsing.pool import ParserPool
from domain.outcomes import Outcome


def with_pool(scenario, most=1, seconds=30):
    async def run():
        pool = ParserPool(most, seconds)
        try:
            await scenario(pool)
        finally:
            pool.close()

    asyncio.run(run())


@pytest.mark.parametrize(
    ("call", "outcome"),
    [
        ((int, "not a number"), Outcome.UNREADABLE),
        ((signal.raise_signal, signal.SIGKILL), Outcome.UNREADABLE),
        ((sum, range(10**15)), Outcome.TIMEOUT),  # a loop in C, which no Python signal handler interrupts
    ],
    ids=["raises", "crashes", "hangs"],
)
def test_a_bad_call_costs_only_itself(call, outcome):
    async def scenario(pool):
        bad, good = await asyncio.gather(pool.run(*call), pool.run(len, "abc"), return_exceptions=True)
        assert isinstance(bad, NotRead)
        assert (bad.outcome, good) == (outcome, 3)

    with_pool(scenario, seconds=1)


def test_processes_start_only_as_work_waits():
    async def scenario(pool):
        assert len(pool) == 0
        assert await pool.run(os.getpid) != os.getpid()
        await asyncio.sleep(0.6)
        assert len(pool) == 1
        await asyncio.gather(*(pool.run(time.sleep, 0.1) for _ in range(20)))
        assert len(pool) == 2

    with_pool(scenario, most=2)


def test_what_a_parser_prints_does_not_reach_its_results():
    async def scenario(pool):
        assert await pool.run(os.write, 1, b"noise") == 5

    with_pool(scenario)
