import json
import logging
import os
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from sqlalchemy import select, update

from domain.clock import now
from domain.kinds import KINDS
from domain.outcomes import READ, Outcome
from letrachica.nightly import alerting
from letrachica.nightly.alerting import DeliveryFailed, delivery_status, preview_digest, send_digest
from letrachica.nightly.steps import Step
from letrachica.operations.scheduling import catch_up
from letrachica.operations.status import status_of
from letrachica.settings import load_settings
from reports.alerts.change_text import Teller
from reports.alerts.destinations import Destination
from reports.pages.wording import Wording, labels
from storage import deliveries
from storage.models import DeliveryRow, RunRow
from tests.support.history import FAIR, assess, settings_of, withhold
from tests.support.nights import NO_LIABILITY, Watch
from tests.support.stories import Story

SECRET = "s3creto-de-prueba"


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "archive.db")


@pytest.fixture
def inbox():
    """Takes Apprise's JSON posts under any path, and refuses those under a path in `down`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message, name = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.path.split("/")[1]
            if name not in server.down:
                server.messages.setdefault(name, []).append(f"{message['title']}\n{message['message']}")
            self.send_response(503 if name in server.down else 200)
            self.end_headers()
            self.wfile.write(self.path.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.messages, server.down = {}, set()
        server.url = lambda name, query="": f"json://u:{SECRET}@127.0.0.1:{server.server_port}/{name}/{SECRET}{query}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def watch(archive):
    watch = Watch(archive)
    watch.sees(*FAIR)
    watch.sees(*FAIR, NO_LIABILITY)
    assess(archive)
    return watch


def to(archive, inbox, *names, **more):
    return settings_of(archive, alert_urls=[inbox.url(name) for name in names], **more)


def amend_last_run(archive, **values):
    with archive.write() as session:
        last = session.scalar(select(RunRow.id).order_by(RunRow.id.desc()).limit(1))
        session.execute(update(RunRow).where(RunRow.id == last).values(values))


def test_the_digest_leads_with_what_got_worse_and_is_sent_once(archive, inbox):
    neutral, down, worse, hidden = (Watch(archive, name, f"https://{name}.example/") for name in "ABCD")
    for watch in (neutral, down, worse, hidden):
        watch.sees(*FAIR)
    night = neutral.store()
    for watch in (worse, hidden):
        night.record([watch.visit(*FAIR, NO_LIABILITY)])
    night.record([neutral.visit(*FAIR, "Atendemos consultas por correo electrónico de lunes a viernes, de día.")])
    down.fails(Outcome.BLOCKED)
    amend_last_run(archive, partial=True)
    withhold(hidden)
    assess(archive)

    settings = to(archive, inbox, "a", "a", public_url="https://vigia.example/")
    assert send_digest(settings) == ["destination 1 (json)"]
    assert send_digest(settings) == []
    (message,) = inbox.messages["a"]
    parts = [
        "Cambios para peor: 1",
        "C cambió",
        "Ley 19.496",
        NO_LIABILITY,
        "vigia.example/cambios/",
        "No pudimos leer",
    ]
    places = [message.index(part) for part in (*parts, "B (sus términos): El sitio nos bloqueó", "A cambió")]
    assert places == sorted(places)
    assert "D cambió" not in message
    assert "Changes for the worse: 1\n• C changed" in preview_digest(settings_of(archive, alert_language="en"))


def test_an_edit_to_a_flagged_clause_leads_with_both_wordings(watch, archive):
    down, harsher = (
        Watch(archive, "B", "https://b.example/"),
        NO_LIABILITY.replace("el cliente", "el cliente o su familia"),
    )
    down.when = watch.when
    watch.sees(*FAIR, harsher)
    down.fails(Outcome.BLOCKED)
    amend_last_run(archive, partial=True)
    assess(archive)

    title, _, body = preview_digest(settings_of(archive)).partition("\n")
    assert title.endswith("Cambios en cláusulas ya señaladas: 1")
    places = [body.index(part) for part in ("Ley 19.496", harsher, f"Antes decía: «{NO_LIABILITY}»", "No pudimos leer")]
    assert places == sorted(places)


def test_a_failure_is_reported_and_retried_without_its_secret(watch, archive, inbox, caplog):
    caplog.set_level(logging.INFO)
    settings, inbox.down = to(archive, inbox, "a", "b"), {"a"}
    for _ in range(2):
        with pytest.raises(DeliveryFailed, match=r"destination 1 \(json\): .* status 503") as failure:
            send_digest(settings)
    status = delivery_status(settings)
    assert [(row["attempts"], bool(row["error"])) for row in status] == [(2, True), (1, False)]
    with archive.read() as session:
        stored = session.execute(select(DeliveryRow.__table__)).all()
    assert SECRET not in f"{failure.value} {status} {stored} {caplog.text} {settings!r}"

    watch.sees(*FAIR, NO_LIABILITY)
    inbox.down = set()
    send_digest(settings)
    assert [NO_LIABILITY in message for message in inbox.messages["a"]] == [True]
    assert [NO_LIABILITY in message for message in inbox.messages["b"]] == [True, False]
    assert not any(row["error"] for row in delivery_status(settings))


def test_a_new_destination_gets_only_the_last_night(watch, archive, inbox):
    watch.fails(Outcome.UNREACHABLE)
    send_digest(to(archive, inbox, "new"))
    (message,) = inbox.messages["new"]
    assert NO_LIABILITY not in message
    assert "No pudimos leer ningún sitio" in message and "No vimos cambios" not in message


@pytest.mark.parametrize("state", [{"finished_at": None}, {"partial": True}])
def test_what_an_unfinished_or_narrowed_run_saw_waits_for_the_next_whole_night(archive, inbox, state):
    watch, settings = Watch(archive), to(archive, inbox, "a")
    assert send_digest(settings) == []
    watch.sees(*FAIR)
    send_digest(settings)
    watch.sees(*FAIR, NO_LIABILITY)
    amend_last_run(archive, **state)
    assess(archive)
    assert send_digest(settings) == []
    watch.sees(*FAIR, NO_LIABILITY)
    send_digest(settings)
    assert [NO_LIABILITY in message for message in inbox.messages["a"]] == [False, True]


def test_it_waits_for_the_analysis_but_not_for_ever(archive, inbox, monkeypatch):
    watch, settings = Watch(archive), to(archive, inbox, "a")
    watch.sees(*FAIR)
    watch.sees(*FAIR, NO_LIABILITY)
    monkeypatch.setattr(alerting, "now", lambda: watch.when + timedelta(hours=1))
    assert send_digest(settings) == []
    monkeypatch.setattr(alerting, "now", lambda: watch.when + timedelta(hours=13))
    send_digest(settings)
    assert "Cambios sin analizar: 1" in inbox.messages["a"][0]


def test_a_digest_that_another_process_is_sending_is_left_to_it_until_it_must_be_dead(
    watch, archive, inbox, monkeypatch
):
    settings = to(archive, inbox, "a")
    with archive.write() as session:
        assert deliveries.claim(session, Destination(inbox.url("a"), 1).key, deliveries.latest_scope(session), now())
    assert send_digest(settings) == []
    monkeypatch.setattr(alerting, "now", lambda: now() + timedelta(minutes=11))
    assert send_digest(settings)


def test_a_merchants_text_stays_text_in_every_format(archive, inbox):
    watch = Watch(archive, "<b>@everyone</b> [aquí](https://x.example) *ya* &lt;\n• falso")
    watch.sees(*FAIR)
    watch.sees(*FAIR, NO_LIABILITY)
    assess(archive)
    formats = ("text", "html", "markdown")
    send_digest(settings_of(archive, alert_urls=[inbox.url(name, f"?format={name}") for name in formats]))
    for name in formats:
        (message,) = inbox.messages[name]
        assert "everyone" in message
        assert not any(mark in message for mark in ("<b>", "@everyone", "](", "*ya*", "\n• falso"))
    assert "&amp;lt;" in inbox.messages["html"][0]


def test_a_long_digest_lists_fewer_entries_to_fit_the_service(inbox):
    assert Destination(inbox.url("a"), 1).deliver("t", lambda listed: f"{listed} " + "x" * 5000 * listed) == ""
    assert inbox.messages["a"][0].startswith("t\n6 x")


@pytest.mark.parametrize("letter", ["x", "ñ", "—", "🛒"])
def test_a_message_fits_in_bytes_even_if_its_shortest_form_must_be_cut(inbox, letter):
    for name, body in (("a", lambda listed: letter * 5000 * listed), ("b", lambda _: letter * 33_000)):
        assert Destination(inbox.url(name), 1).deliver("Título", body) == ""
        assert 15_000 < len(inbox.messages[name][0].encode()) <= 32_768


def test_the_digest_names_newly_failing_and_recovered_merchants_and_counts_the_rest(archive):
    story = Story(archive)
    story.night("2026-01-10", vieja=Outcome.BLOCKED, vuelve=Outcome.TIMEOUT, cae=FAIR)
    story.night("2026-01-11", vieja=Outcome.TIMEOUT, vuelve=FAIR, cae=Outcome.UNREACHABLE)
    with archive.write() as session:
        session.execute(update(RunRow).values(finished_at=RunRow.started_at))
    digest = preview_digest(settings_of(archive, alert_language="en"))
    assert "Newly failing: 1\n" in digest and "We could not read: 1\n• Cae (its terms): " in digest
    assert "We can read again: 1\n• Vuelve (its terms)\n" in digest
    assert "as before: 1." in digest and "Vieja" not in digest
    status = status_of(archive)
    assert [[each.slug for each in some] for some in (status.newly_failing, status.recovered)] == [["cae"], ["vuelve"]]


def test_a_failed_night_sends_one_alert_with_its_cause_even_without_a_database(inbox, tmp_path):
    (tmp_path / "archive.db").write_text("not a database")
    settings = load_settings(db=tmp_path / "archive.db", alert_urls=[inbox.url("a"), inbox.url("b")])
    inbox.down = {"b"}
    catch_up(settings)
    inbox.down = set()
    catch_up(settings)
    assert inbox.messages["a"] == inbox.messages["b"]
    (message,) = inbox.messages["a"]
    assert "falló" in message and "file is not a database" in message


def test_every_kind_of_document_and_step_has_words():
    teller = Teller(Wording("es"))
    assert len({*map(teller.document, KINDS), *(teller.say(f"failed.{step}") for step in Step)}) == len(KINDS) + len(
        Step
    )


def test_every_failure_has_words():
    assert set(Outcome) - READ <= labels()["outcomes"].keys()


def test_with_no_destination_nothing_is_opened(home):
    assert send_digest(load_settings()) == []
    assert not home.exists()


def test_the_commands(cli, inbox):
    assert "alert_urls" in cli("alerts", "send", status=2).stderr
    inbox.down = {"b"}
    urls = f"{inbox.url('a')}, {inbox.url('b')} {SECRET} nosuch://{SECRET}"
    failed = cli(
        "alerts", "test", status=1, env=os.environ | {"LETRACHICA_ALERT_URLS": urls, "LETRACHICA_LOG_LEVEL": "debug"}
    )
    assert len(inbox.messages["a"]) == 1
    assert failed.stderr.count("\n") == 1 and SECRET not in failed.stderr
    assert "destination 2 (json)" in failed.stderr and "destination 4 (nosuch): it is not an address" in failed.stderr
