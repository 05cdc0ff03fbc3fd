import logging
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from domain.errors import BadInput, LetraChicaError
from letrachica.subprocesses import NICENESS, call_in_subprocess, lower_priority

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def importable_tests(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def double(tell, number):
    print("a library's chatter")
    logging.getLogger("crawler").warning("slow %s", "site", extra={"spider": lambda: None})
    tell("halfway")
    return 2 * number


def give_way(tell):
    lower_priority()
    lower_priority()
    return os.nice(0), os.getsid(0)


def refuse(tell):
    raise BadInput("no such list")


def crash(tell):
    os._exit(9)


def hang(tell):
    tell(os.getpid())
    time.sleep(120)


def test_results_messages_and_logs_come_back(caplog):
    messages = []
    assert call_in_subprocess(double, 21, on_message=messages.append) == 42
    assert (messages, caplog.messages) == (["halfway"], ["slow site"])


def test_errors_and_crashes_are_named():
    with pytest.raises(BadInput, match="no such list"):
        call_in_subprocess(refuse)
    with pytest.raises(LetraChicaError, match="status 9"):
        call_in_subprocess(crash)


def test_the_child_does_not_outlive_a_killed_parent():
    script = f"import {__name__} as t; t.call_in_subprocess(t.hang, on_message=lambda pid: print(pid, flush=True))"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    with pytest.raises(psutil.NoSuchProcess):
        for _ in range(300):
            if child.status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(child.pid)
            time.sleep(0.1)


def test_a_child_gives_way_within_our_session_and_leaves_our_priority_alone():
    ours = os.nice(0)
    assert call_in_subprocess(give_way) == (max(ours, NICENESS), os.getsid(0))
    assert os.nice(0) == ours
