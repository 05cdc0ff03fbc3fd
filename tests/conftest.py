import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.commands import run_in_process
from tests.support.needs import need
from tests.support.postgres import find_postgres, running_postgres
from tests.support.schemas import copied_schemas
from tests.support.warm import close_idle, warm_processes

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Models come from the local cache, which .ci/run fills: tests never leave loopback.
os.environ["HF_HUB_OFFLINE"] = "1"

# Hundreds of processes import the project, and each would compile it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# These are about migrations or processes, so they take no shortcut with either. Nor does a slow test.
FROM_SCRATCH = {"test_migrations.py", "test_subprocesses.py", "test_pool.py", "test_crashes.py", "test_workers.py"}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    if item.path.name in FROM_SCRATCH or item.get_closest_marker("slow"):
        close_idle()
        return (yield)
    with copied_schemas(), warm_processes():
        return (yield)


def pytest_sessionfinish():
    close_idle()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home of its own, and none of the user's settings."""
    for name in [name for name in os.environ if name.startswith("LETRACHICA_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LETRACHICA_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    need(folder.is_dir(), "the real pages and corpora are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run the command line, and check its exit status. Any option of `subprocess.run` gives it a process of its own."""

    def run(*arguments, status=0, **options):
        arguments = list(map(str, arguments))
        if options:
            command = [sys.executable, "-m", "letrachica", *arguments]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
        else:
            done = run_in_process(arguments)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def postgres():
    need(find_postgres() and importlib.util.find_spec("psycopg"), "PostgreSQL or the postgres extra is not installed")
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The address of an empty database, once for each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "archive.db")
    server = request.getfixturevalue("postgres")
    return server.new_archive() if "archive" in request.fixturenames else server.new_database()


@pytest.fixture
def archive(database):
    from storage.archive import Archive

    with Archive(database) as opened:
        yield opened
