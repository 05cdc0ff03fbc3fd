"""Long-running commands in the background."""

import subprocess
import sys
import time
from contextlib import contextmanager

LOOPBACK = ("--network", "loopback", "--browser", "never", "--delay", "0")
PATIENCE_SECONDS = 180  # only reached when a test fails


@contextmanager
def started(*arguments, log):
    """Run a command with its output in the file `log`, and kill it on leaving."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "letrachica", *map(str, arguments)], stdout=output, stderr=output
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
