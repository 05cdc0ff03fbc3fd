import json
import logging
import socket
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import text

from domain.clock import local_date, now
from domain.outcomes import Outcome
from letrachica.logs import Formatter
from letrachica.nightly.alerting import DeliveryFailed, send_digest
from letrachica.nightly.steps import Step, watching
from letrachica.operations import doctor
from letrachica.operations.doctor import diagnose
from letrachica.operations.status import status_of
from letrachica.publishing.serving import create_app
from letrachica.settings import load_settings
from storage.models import RunRow
from tests.support.nights import GUARANTEE, PAYMENT, Watch


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "archive.db")


def add_night(archive, hours_ago, partial=False, **outcomes):
    when = now() - timedelta(hours=hours_ago)
    times = dict.fromkeys(["started_at", "crawled_at", "finished_at"], when)
    with archive.write() as session:
        session.add(
            RunRow(night=local_date(when), selection="", merchants=100, partial=partial, outcomes=outcomes, **times)
        )


@pytest.mark.parametrize(
    ("hours_ago", "night", "problem"),
    [
        (2, {"unchanged": 85, "changed": 3, "blocked": 12}, None),
        (40, {"unchanged": 100}, "missing"),
        (-48, {"unchanged": 100}, "in the future"),
        (2, {"partial": True, "unchanged": 1}, "missing"),
        (2, {"changed": 60, "unchanged": 40}, "implausible"),
        (2, {"unchanged": 20, "unreachable": 80}, "only 20%"),
        (2, {"timeout": 100}, "none of the 100"),
    ],
)
def test_a_missing_or_implausible_night_is_a_problem(archive, hours_ago, night, problem):
    add_night(archive, 50, unchanged=90, blocked=10)
    add_night(archive, hours_ago, **night)
    assert [problem in found for found in status_of(archive).problems] == ([True] if problem else [])


def test_status_names_failing_merchants_and_pending_work(archive, database, cli):
    watch = Watch(archive)
    watch.sees(PAYMENT, GUARANTEE)
    watch.fails(Outcome.BLOCKED)
    assert "electro-pudu" in cli("status", "--db", database, status=1).stdout
    add_night(archive, 1, unchanged=1)
    totals = json.loads(cli("status", "--db", database, "--json").stdout)["totals"]
    assert (totals["merchants_failing"], totals["versions_pending"]) == (1, 1)


def test_a_run_in_progress_shows_what_it_has_read(archive):
    Watch(archive).sees(PAYMENT, GUARANTEE)
    assert [(night.read, night.outcomes) for night in status_of(archive).nights] == [(1, {"new": 1})]


PROXIED = {"X-Forwarded-For": "192.0.2.7"}


def monitor(database, settings):
    return TestClient(create_app(settings.model_copy(update={"db": database})), base_url="http://localhost")


def test_an_undelivered_digest_is_a_problem_everywhere(archive, database, cli, monkeypatch):
    monkeypatch.setenv("LETRACHICA_ALERT_URLS", "nosuch://hunter2")
    add_night(archive, 1, unchanged=7)
    settings = load_settings(db=database)
    with pytest.raises(DeliveryFailed):
        send_digest(settings)
    client = monitor(database, settings)
    (problem,) = client.get("/health").json()["problems"]
    assert problem.startswith("the digest did not reach destination 1") and "hunter2" not in problem
    assert client.get("/health", headers=PROXIED).json()["problems"] == [problem.partition(": ")[0]]
    assert "letrachica_problems 1.0" in client.get("/metrics").text
    assert problem in cli("status", "--db", database, status=1).stderr


def test_a_failed_step_shows_at_once_and_its_cause_only_to_the_operator(archive, database):
    add_night(archive, 1, unchanged=7)
    with pytest.raises(OSError), watching(load_settings(db=database), Step.CRAWL):
        raise OSError("cannot read /srv/privado/lista.csv")
    for flags, headers, told in (
        ({}, {}, True),
        ({}, PROXIED, False),
        ({"publish_provisional": True}, PROXIED, False),
        ({"public_url": "https://vigia.example/"}, {}, False),
        ({"host": "0.0.0.0"}, {}, False),
    ):
        health = monitor(database, load_settings(**flags)).get("/health", headers=headers).json()
        (problem,) = health["problems"]
        assert (health["status"], "`crawl` failed" in problem, "/srv/privado" in problem) == ("degraded", True, told)


def test_health_and_metrics_follow_the_archive(archive, database):
    client = monitor(database, load_settings())
    assert client.get("/health").json()["status"] == "degraded"
    add_night(archive, 1, unchanged=7)
    assert client.get("/health").json() == {"status": "ok", "problems": []}
    assert 'letrachica_last_night_checks{outcome="unchanged"} 7.0' in client.get("/metrics").text
    with archive.write() as session:
        session.execute(text("ALTER TABLE runs RENAME TO lost"))
    assert client.get("/health").status_code == 503
    assert "letrachica_database_up 0.0" in client.get("/metrics").text


def test_doctor_tells_what_is_needed_from_what_is_optional(tmp_path):
    assert "missing" not in {found.state for found in diagnose(load_settings())}
    (tmp_path / "file").touch()
    absent = dict.fromkeys(["model", "merchants", "backup_dir"], tmp_path / "none")
    broken = load_settings(**absent, chromium="no-such-browser", report_dir=tmp_path / "file" / "site")
    missing = {found.check for found in diagnose(broken) if found.state == "missing"}
    assert missing == {"model", "browser", "merchant list", "site folder", "backups"}


def test_logs_are_one_json_object_with_no_password():
    record = logging.makeLogRecord({"msg": "postgresql://me:hun@ter2@db.example/x?password=hunter3\nfailed"})
    record.levelname = "ERROR"
    line = Formatter(load_settings(log_format="json"), timed=False).format(record)
    assert json.loads(line)["message"] == "postgresql://me:***@db.example/x?password=***\nfailed"


def test_doctor_says_why_ollama_does_not_answer():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        state, detail = doctor._ollama(load_settings(classifier="ollama", ollama_url=url))
    assert state == "missing" and "ollama serve" in detail
