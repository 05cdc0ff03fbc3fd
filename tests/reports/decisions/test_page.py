import re

import pytest
from fastapi.testclient import TestClient

from domain.clock import now
from domain.discovery import Decision, Site, Verdict
from domain.outcomes import Outcome
from letrachica.publishing.serving import create_app
from storage import discovery
from storage.archive import Archive
from storage.documents import document_of
from storage.reviewers import add_reviewer
from tests.support.history import settings_of
from tests.support.stories import ARBITRATION, Story

PAGE, TOKEN = "/revision/decisiones/", "the-operators-own-token"


@pytest.fixture
def story(tmp_path):
    with Archive(tmp_path / "archive.db") as archive:
        story = Story(archive)
        story.night("2026-01-10", pudu=(ARBITRATION,), pudu2=(ARBITRATION,), muda=Outcome.NOT_FOUND)
        with archive.write() as session:
            (site,) = discovery.list_sites(session, [Site("https://dudosa.example/", "crux", 5000)], now())
            decision = Decision(Verdict.DOUBTFUL, "only prices", "<b>Dudosa</b>", reason_es="solo precios")
            discovery.record_decisions(session, [(site.id, decision)], now())
        yield story


def browser(story, token):
    client = TestClient(create_app(settings_of(story.archive, token=TOKEN)), "http://localhost")
    client.post("/entrar/", data={"token": token})
    return client


def post(client, **form):
    key = re.search(r'name="form_key" value="(\w+)"', client.get("/revision/").text)
    return client.post(PAGE, data={"form_key": key[1] if key else "", **form})


def waiting(response):
    return [int(count) for count in re.findall(r"\((\d+)\)</h2>", response.text)]


def test_each_decision_takes_one_click_or_one_address(story):
    client = browser(story, TOKEN)
    shown = client.get(PAGE)
    assert (waiting(shown), "<b>Dudosa" in shown.text) == ([1, 1, 1], False)
    assert ("solo precios" in shown.text, "only prices" in shown.text) == (True, False)
    assert waiting(post(client, action="watch", site="1")) == [0, 1, 1]
    assert post(client, action="leave-out", site="1").status_code == 400
    refused = post(client, action="pin", merchant="muda", url="javascript:alert(1)")
    assert (refused.status_code, 'value="javascript:alert(1)"' in refused.text) == (400, True)
    assert waiting(post(client, action="pin", merchant="muda", url=" muda.example/legal ")) == [0, 0, 1]
    assert waiting(post(client, action="merge", merchant="pudu2", into="pudu")) == [0, 0, 0]
    with story.archive.read() as session:
        assert discovery.described(session, [1])[1]["is_merchant"]
        assert document_of(session, story.ids["muda"], "terms").url == "https://muda.example/legal"
    assert "Hoy la seguimos como" in client.get("/empresas/pudu2/").text


def test_only_the_operator_sees_it_or_decides(story):
    with story.archive.write() as session:
        reviewers_token = add_reviewer(session, "Revisora", now())
    for token in ("wrong", reviewers_token):
        client = browser(story, token)
        assert "dudosa" not in client.get(PAGE).text
        assert post(client, action="watch", site="1").status_code == 403
    assert waiting(browser(story, TOKEN).get(PAGE)) == [1, 1, 1]
