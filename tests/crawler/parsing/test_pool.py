import asyncio
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from crawler.failures import NotRead
from crawler.parsing.pool import ParserPool
from domain.errors import BadInput, UnreadableDocument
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
        assert len(pool) == 1
        await asyncio.gather(*(pool.run(time.sleep, 0.1) for _ in range(10)))
        assert len(pool) == 2

    with_pool(scenario, most=2)


def test_what_a_parser_prints_does_not_reach_its_results():
    async def scenario(pool):
        assert await pool.run(os.write, 1, b"noise") == 5

    with_pool(scenario)


def refuse():
    raise BadInput("not a selector")


def test_plain_code_gets_our_errors_and_a_time_limit():
    with ParserPool(1, 0.3) as pool:
        with pytest.raises(BadInput, match="not a selector"):
            pool.call(refuse)
        with pytest.raises(UnreadableDocument, match=r"more than 0\.3 s"):
            pool.call(sum, range(10**15))
        assert pool.submit(len, "abc").result() == 3


def test_a_parser_killed_while_idle_is_replaced():
    with ParserPool(1) as pool:
        os.kill(first := pool.call(os.getpid), signal.SIGKILL)
        wait_until_gone(first)
        assert pool.call(os.getpid) != first


def test_a_parser_stuck_in_c_ends_with_its_killed_parent():
    script = (
        "import os; from crawler.parsing.pool import shared_pool as pool;"
        "print(pool().call(os.getpid), flush=True); pool().call(sum, range(10**15))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parser = int(parent.stdout.readline())
        time.sleep(0.3)
        parent.kill()
    wait_until_gone(parser)


def test_an_unguarded_script_runs_once_and_may_use_its_own_pool(tmp_path):
    (script := tmp_path / "study.py").write_text(
        "import multiprocessing\nfrom crawler.parsing.pool import shared_pool\n"
        "def size(text): return shared_pool().call(len, text)\n"
        "print(size('a'), flush=True)\n"
        "with multiprocessing.get_context('fork').Pool(1) as own: print(own.map(size, ['ab', 'abc']))\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True, timeout=60) == "1\n[2, 3]\n"


def wait_until_gone(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE and psutil.Process(pid).num_threads() == 1:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    os.kill(pid, signal.SIGKILL)
    pytest.fail("the parser lives on")
