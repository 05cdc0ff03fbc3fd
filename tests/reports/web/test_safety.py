import time

import pytest
from lxml import html

from reports.web import access
from tests.support.pages import ON_SQLITE, TOKEN, client_for
from tests.support.stories import ARBITRATION, Story

pytestmark = ON_SQLITE
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def finding(archive):
    return Story(archive).night("2026-01-10", pudu=(ARBITRATION,))["pudu"] + "-0-access-to-justice"


def grade(client):
    return client.get("/api/v1/ranking").json()["companies"]["items"][0]["grade"]["letter"]


def test_only_our_own_host_names_are_answered(archive, database):
    def answered(client):
        hosts = ["localhost:8000", "127.0.0.1", "[::1]:80", "Datos.Example", "otro.example", "192.0.2.7:8000"]
        hosts += ["evil.example", "localhost.evil.example", "localhost@evil.example", "127.0.0.1/x", "", "web:8000"]
        return [host for host in hosts if client.get("/estilo.css", headers={"Host": host}).status_code == 200]

    loopback = ["localhost:8000", "127.0.0.1", "[::1]:80"]
    assert answered(client_for(database)) == loopback
    public = client_for(
        database, host="0.0.0.0", public_url="https://datos.example/lc", allowed_hosts="otro.example, b"
    )
    assert answered(public) == [*loopback, "Datos.Example", "otro.example", "192.0.2.7:8000", "web:8000"]


def test_without_a_token_nothing_can_be_written(database, finding):
    client = client_for(database, host="0.0.0.0", publish_provisional=True)
    for headers in ({}, {"Authorization": "Bearer "}, {"Authorization": "Bearer None"}):
        assert (
            client.post(
                f"/api/v1/findings/{finding}/reviews", json={"decision": "dismiss"}, headers=headers
            ).status_code
            == 403
        )
    assert client.post("/entrar/", data={"token": ""}).status_code == 403
    assert client.post(f"/revision/{finding}/", data={"decision": "dismiss"}).status_code == 403
    assert grade(client) == "C"
    assert "Revisar" not in client.get("/empresas/pudu/").text


def test_the_api_needs_the_token_and_a_small_valid_body(database, finding):
    client, address, dismiss = (
        client_for(database, token=TOKEN),
        f"/api/v1/findings/{finding}/reviews",
        {"decision": "dismiss"},
    )
    assert client.post(address, json=dismiss).status_code == 401
    assert client.post(address, json=dismiss, headers={"Authorization": "Bearer ñ".encode()}).status_code == 401
    assert client.post(address, json=dismiss, headers=BEARER | {"Origin": "https://evil.example"}).status_code == 403
    assert client.post(address, json=dismiss | {"note": "x" * 100_000}, headers=BEARER).status_code == 413
    for body in (
        b"{",
        b"[]",
        b'{"decision": "maybe"}',
        b'{"decision": "relabel"}',
        b'{"decision": "dismiss", "nota": ""}',
    ):
        assert client.post(address, content=body, headers=BEARER).status_code == 400
    assert grade(client) == "C"

    saved = client.post(address, json=dismiss, headers=BEARER)

    assert (saved.status_code, saved.json()["finding"]["review"]["decision"], grade(client)) == (201, "dismiss", "A")


def test_the_form_needs_a_session_its_key_and_our_own_origin(database, finding, monkeypatch):
    client, address = client_for(database, token=TOKEN), f"/revision/{finding}/"
    assert client.post("/entrar/", data={"token": "wrong"}).status_code == 403
    signed_in = client.post("/entrar/", data={"token": TOKEN, "finding": finding})
    cookie = signed_in.history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert TOKEN not in cookie + signed_in.text
    form = {
        "decision": "dismiss",
        "form_key": html.fromstring(signed_in.text).xpath("//input[@name='form_key']/@value")[0],
    }

    assert client.post(address, data={"decision": "dismiss"}).status_code == 403
    for foreign in ({"Origin": "http://localhost:9999"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert client.post(address, data=form, headers=foreign).status_code == 403
    with monkeypatch.context() as later:
        tomorrow = time.time() + access.SESSION_SECONDS + 1
        later.setattr(access, "time", lambda: tomorrow)
        assert client.post(address, data=form).status_code == 403
    assert grade(client) == "C"

    assert "Descartado por una persona" in client.post(address, data=form, headers={"Origin": "http://localhost"}).text
    assert grade(client) == "A"
