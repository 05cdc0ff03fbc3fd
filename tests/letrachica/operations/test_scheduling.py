import json
import signal
from datetime import UTC, datetime, time, timedelta

import pytest
from sqlalchemy import select

from domain.clock import SANTIAGO, last_due, now
from domain.errors import BadInput
from domain.merchants import Merchant, Origin
from letrachica.archives import open_archive
from letrachica.nightly import pipeline
from letrachica.nightly.selection import Selection
from letrachica.operations import scheduling
from letrachica.operations.status import status_of
from letrachica.settings import load_settings
from storage.locks import run_lock
from storage.merchants import add_merchant
from storage.models import RunRow
from tests.support.processes import LOOPBACK, started, wait_until
from tests.support.web import Shop, home_page, terms_page


@pytest.fixture
def merchants(tmp_path):
    with Shop({"/": home_page(), "/terminos": terms_page()}) as shop:
        (tmp_path / "list.csv").write_text(f"name,url,terms_url\nPudú,{shop.url},/terminos\n")
        yield tmp_path / "list.csv"


@pytest.fixture
def settings():
    """Of an archive whose one merchant has no site, so that its nights start no crawler."""
    settings = load_settings(network="loopback", site_english=False, site_pdfs=False)
    with open_archive(settings) as archive, archive.write() as session:
        add_merchant(session, Merchant("Pudú", ""), Origin.IMPORT, now())
    return settings


def finished_nights():
    with open_archive(load_settings()) as archive, archive.read() as session:
        return session.scalars(select(RunRow.started_at).where(RunRow.finished_at.is_not(None))).all()


@pytest.mark.parametrize(
    ("moment", "due"),
    [
        ("2026-01-15T05:59", "2026-01-14T06:00"),
        ("2026-01-15T06:00", "2026-01-15T06:00"),
        ("2026-09-06T05:00", "2026-09-05T07:00"),  # Santiago's clocks went forward an hour before
        ("2026-04-05T06:30", "2026-04-04T06:00"),  # and back, so that it is only 02:30
    ],
)
def test_the_night_is_due_by_santiagos_clock(moment, due):
    moment, due = (datetime.fromisoformat(text).replace(tzinfo=UTC) for text in (moment, due))
    assert last_due(time(3), moment) == due


def test_a_missed_night_runs_once_and_waits_for_another_run(settings, caplog):
    with open_archive(settings) as archive, run_lock(archive):
        scheduling.catch_up(settings)
    assert "another run is in progress" in caplog.text
    scheduling.catch_up(settings)
    scheduling.catch_up(settings)
    assert len(finished_nights()) == 1


def test_a_night_under_a_wrong_clock_does_not_stop_the_schedule(settings):
    pipeline.run(settings, Selection(), shift=timedelta(days=400))
    scheduling.catch_up(settings)
    assert len(finished_nights()) == 2


@pytest.mark.slow
def test_the_timer_starts_the_night_and_sigterm_stops_cleanly(merchants, cli, tmp_path, monkeypatch):
    cli("crawl", "--merchants", merchants, *LOOPBACK)
    monkeypatch.setenv("LETRACHICA_LOG_FORMAT", "json")
    due = (now() + timedelta(seconds=12)).replace(microsecond=0)
    at = due.astimezone(SANTIAGO).time()
    if at.fold:
        pytest.skip("Santiago's clocks just went back, and a repeated hour rightly starts no second night")
    with started("schedule", "--at", at, "--merchants", merchants, *LOOPBACK, log=tmp_path / "log") as process:
        wait_until(lambda: "Night finished" in (tmp_path / "log").read_text())
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0
    assert [start >= due for start in finished_nights()] == [False, True]
    assert json.loads((tmp_path / "log").read_text().splitlines()[-1])["message"] == "Stopped."


def test_what_would_fail_every_night_fails_at_the_start(merchants, monkeypatch):
    monkeypatch.setattr(scheduling, "catch_up", lambda _: pytest.fail("the schedule started"))
    for flags, cause in (({"workers": True}, "need PostgreSQL"), ({"merchants": merchants.parent}, "cannot read")):
        with pytest.raises(BadInput, match=cause):
            scheduling.schedule(load_settings(**{"merchants": merchants, "network": "loopback", **flags}))


def test_after_the_night_come_a_backup_and_the_command_and_each_is_retried_alone(settings, home, tmp_path):
    site, disk = tmp_path / "site", tmp_path / "disk"
    site.write_text("a file in the way")
    command = "echo ran >> uploads; test -e allowed || { echo no route; exit 3; }"
    flags = {"report_dir": site, "backup_dir": disk, "after_night": command}
    settings = settings.model_copy(update=flags)

    def problems():
        scheduling.catch_up(settings)
        with open_archive(settings) as archive:
            return status_of(archive).problems

    causes = ["is a file", "there is no folder", "status 3: no route"]
    assert [cause in problem for cause, problem in zip(causes, problems(), strict=True)] == [True] * 3
    site.unlink()
    disk.mkdir()
    (home / "allowed").touch()
    assert problems() == problems() == []
    assert (site / "index.html").exists()
    assert (len(finished_nights()), len(list(disk.iterdir())), (home / "uploads").read_text()) == (1, 1, "ran\n" * 2)
