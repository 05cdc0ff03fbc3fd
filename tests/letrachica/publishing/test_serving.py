import json
import os
import re
import signal
import socket
import subprocess
import sys
from urllib.request import Request, urlopen

import pytest

from domain.errors import BadInput
from letrachica.publishing.serving import _listen
from letrachica.publishing.site import merchant_report
from letrachica.research.queries import Research
from letrachica.settings import load_settings
from tests.support.models import ENCODER, cached_model, need_semantic
from tests.support.nights import DELIVERY
from tests.support.pages import ON_SQLITE, client_for
from tests.support.stories import ARBITRATION, SHARING, market

pytestmark = ON_SQLITE


def test_on_a_terminal_serve_listens_on_loopback_with_a_token_of_its_own(archive, database):
    finding = market(archive).april["pudu"] + "-3-access-to-justice"
    command = [sys.executable, "-m", "letrachica", "serve", "--port", "0", "--db", database]
    screen, terminal = os.openpty()
    with os.fdopen(screen) as shown, subprocess.Popen(command, stderr=terminal) as server:
        os.close(terminal)
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", shown.readline())[0]
            headers = {"Authorization": f"Bearer {shown.readline().split()[-1]}"}
            with urlopen(
                Request(f"{address}api/v1/findings/{finding}/reviews", b'{"decision": "confirm"}', headers)
            ) as answer:
                assert json.load(answer)["finding"]["review"]["decision"] == "confirm"
        finally:
            server.send_signal(signal.SIGINT)


def test_json_logs_cover_the_server_and_the_static_site(archive, database, cli, monkeypatch):
    market(archive)
    monkeypatch.setenv("LETRACHICA_LOG_FORMAT", "json")
    command = [sys.executable, "-m", "letrachica", "serve", "--port", "0", "--db", database]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r":(\d+)/", json.loads(server.stderr.readline())["message"])[1]
            assert json.loads(server.stderr.readline())["message"].startswith("Read-only")  # so no token is logged
            with socket.create_connection(("127.0.0.1", int(port))) as visitor:
                visitor.sendall(b"not HTTP\r\n\r\n")
                assert b" 400 " in visitor.recv(100)
        finally:
            server.send_signal(signal.SIGINT)
        assert "uvicorn.error" in [json.loads(line)["logger"] for line in server.stderr]
    assert all(map(json.loads, cli("report", "--db", database).stderr.splitlines()))


def test_the_operator_withholds_a_merchant_and_publishes_it_again(archive, database, cli):
    market(archive)
    client = client_for(database)

    cli("withhold", "Electro Pudú", "--db", database)
    assert cli("withhold", "--db", database).stdout == "pudu\n"
    assert client.get("/empresas/pudu/").status_code == 404
    assert "Pudú" not in client.get("/").text + client.get("/feed.xml").text

    cli("withhold", "pudu", "--undo", "--db", database)
    assert client.get("/empresas/pudu/").status_code == 200


def test_a_busy_port_is_named(archive, database, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            f"cannot listen on 127.0.0.1, port {port}"
            in cli("serve", "--port", port, "--db", database, status=1).stderr
        )


def test_the_operator_can_review_and_report_on_a_withheld_merchant(archive, database, tmp_path):
    market(archive).set("pudu", withheld=True)
    with Research(db=database) as research:
        assert "pudu" not in {each.company.slug for each in research.findings().items}
        research.review(research.findings("pudu").items[0].finding.id, "dismiss")
        with pytest.raises(BadInput, match="day"):
            research.terms_on("huemul", "ayer")
    settings = load_settings(db=database)
    assert "Dismissed by a person" in merchant_report("pudu", tmp_path / "a.HTML", "en", settings).read_text()
    assert merchant_report("pudu", tmp_path / "new/a.pdf", settings=settings).read_bytes().startswith(b"%PDF")
    (tmp_path / "mine.pdf").write_text("my own")
    with pytest.raises(BadInput, match="not written by Letra Chica"):
        merchant_report("pudu", tmp_path / "mine.pdf", settings=settings)
    with pytest.raises(BadInput, match=r"\.html or \.pdf"):
        merchant_report("pudu", tmp_path / "a.docx", settings=settings)


@pytest.mark.slow
def test_search_by_meaning_finds_a_clause_that_shares_no_word_with_the_query(archive, database):
    need_semantic()
    cached_model(ENCODER)
    story = market(archive)
    with Research(load_settings(db=database, semantic=True)) as research:

        def found(query, **filters):
            return [hit.text for hit in research.search(query, by_meaning=True, **filters).hits.items]

        assert found("ceder información privada publicidad")[0] == SHARING
        assert found("shipping times")[0] == DELIVERY
        assert ARBITRATION in found("mandatory arbitration of disputes", company="pudu")
        assert ARBITRATION not in found("mandatory arbitration of disputes", sector="finance")
        story.set("loica", withheld=True)
        assert SHARING not in found("ceder información privada publicidad")


def test_no_answer_waits_for_its_headers_to_be_acknowledged(database):
    with (
        _listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
