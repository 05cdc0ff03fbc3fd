import json
import sys
import threading

import pytest
from sqlalchemy import event

from benchmarks import crashes
from domain.errors import ArchiveError
from letrachica.nightly import pipeline
from letrachica.nightly.selection import Selection
from letrachica.settings import load_settings
from storage.archive import Archive
from tests.support.needs import need
from tests.support.nights import DELIVERY, GUARANTEE, PAYMENT, Watch
from tests.support.processes import LOOPBACK, started, wait_until
from tests.support.web import Shop, terms_page

pytestmark = pytest.mark.slow


def test_killed_commands_leave_the_archive_that_undisturbed_ones_do(tmp_path):
    need(sys.platform == "linux", "the simulated web needs many loopback addresses")
    assert crashes.differences(tmp_path, (str(tmp_path / "calm.db"), str(tmp_path / "troubled.db")), kills=4) == []


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_the_next_run_checks_only_those_that_were_left(stop, cli, tmp_path):
    go_on = threading.Event()
    with Shop({"/t": terms_page()}) as quick, Shop({"/t": lambda _: go_on.wait(120) and terms_page()}) as slow:
        (tmp_path / "list.csv").write_text(f"url,terms_url\n{quick.url},/t\n{slow.url},/t\n")
        crawl = ("crawl", "--merchants", tmp_path / "list.csv", *LOOPBACK)
        with started(*crawl, log=tmp_path / "log") as process:
            wait_until(lambda: '"new"' in cli("merchant", "list", "--json").stdout)
            assert "another run is in progress" in cli(*crawl, status=1).stderr
            getattr(process, stop)()
            assert process.wait() != 0
        go_on.set()
        requests = len(quick.seen)
        assert json.loads(cli(*crawl, "--json").stdout)["terms"] == {"new": 2}
        assert len(quick.seen) == requests
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_a_full_disk_costs_the_version_that_did_not_fit(tmp_path):
    with Archive(tmp_path / "archive.db") as archive:
        watch = Watch(archive)
        watch.sees(PAYMENT, DELIVERY)
        longer = [f"{GUARANTEE} Caso número {number}." for number in range(300)]

        def leave_no_room(connection, *_):
            connection.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size

        event.listen(archive.engine, "checkout", leave_no_room)
        assert watch.sees(PAYMENT, *longer) == "not-stored"
        assert ("disk is full" in watch.document.last_detail, len(watch.versions)) == (True, 1)
        event.remove(archive.engine, "checkout", leave_no_room)
        archive.engine.dispose()
        assert watch.sees(PAYMENT, *longer) == "changed"


def test_dropped_connections_cost_nothing(postgres, tmp_path):
    database = postgres.new_database()

    def drop_connections(_):
        name = database.rpartition("/")[2]
        postgres.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
        return terms_page()

    with Shop({"/t": drop_connections}) as shop:
        (tmp_path / "list.csv").write_text(f"url,terms_url\n{shop.url},/t\n")
        settings = load_settings(db=database, network="loopback", browser="never", delay=0)
        summary = pipeline.run(settings, Selection(tmp_path / "list.csv"))
    assert (summary.crawl.terms, summary.assess.versions) == ({"new": 1}, 1)


def test_a_database_that_is_gone_is_named(postgres):
    database = postgres.new_database()
    with Archive(database) as archive:
        watch = Watch(archive)
        store = watch.store()
        postgres.execute(f"DROP DATABASE {database.rpartition('/')[2]} WITH (FORCE)")
        with pytest.raises(ArchiveError, match="does not exist"):
            store.record([watch.visit(PAYMENT)])
