import os
import subprocess
import sys

import numpy as np
import pytest

from analysis.retrieval.store import kept


def numbered(value):
    return lambda: {"value": np.full(100, value)}


def test_an_index_is_built_once(tmp_path):
    kept(tmp_path, "a", numbered(1))
    assert kept(tmp_path, "a", numbered(2))["value"][0] == 1


@pytest.mark.parametrize("harm", [lambda b: b"", lambda b: b[:-9], lambda b: b[:500] + b"\xff" + b[501:]])
def test_a_damaged_index_is_built_again_and_kept(tmp_path, harm):
    kept(tmp_path, "a", numbered(1))
    path = tmp_path / "a.index"
    path.write_bytes(harm(path.read_bytes()))
    assert kept(tmp_path, "a", numbered(2))["value"][0] == 2
    assert kept(tmp_path, "a", numbered(3))["value"][0] == 2


def test_another_versions_file_is_not_believed(tmp_path):
    kept(tmp_path, "a", numbered(1))
    (tmp_path / "a.index").rename(tmp_path / "b.index")
    assert kept(tmp_path, "b", numbered(2))["value"][0] == 2


def test_only_long_unused_indexes_are_removed(tmp_path):
    for name in ("unused", "used"):
        kept(tmp_path, name, numbered(1))
    for path in tmp_path.glob("*.index"):
        os.utime(path, (0, 0))
    kept(tmp_path, "used", numbered(1))
    kept(tmp_path, "new", numbered(1))
    assert {path.stem for path in tmp_path.glob("*.index")} == {"used", "new"}


def test_a_folder_that_cannot_be_written_costs_only_time(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert kept(tmp_path / "file" / "indexes", "a", numbered(1))["value"][0] == 1
    assert "cannot keep" in caplog.text


def test_concurrent_processes_share_one_build(tmp_path):
    script = (
        "import os, pathlib, sys, time, numpy\n"
        "from analysis.retrieval.store import kept\n"
        "build = lambda: time.sleep(1) or {'builder': numpy.array(os.getpid())}\n"
        "print(kept(pathlib.Path(sys.argv[1]), 'a', build)['builder'])"
    )
    racers = [subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE) for _ in range(3)]
    (builder,) = {int(racer.communicate()[0]) for racer in racers}
    assert builder in [racer.pid for racer in racers]
