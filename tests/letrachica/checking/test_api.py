"""The route, on the real server."""

import json
import socket
import textwrap
from html import escape
from urllib.parse import urlsplit

import httpx
import pytest

from reports.check.admission import EXTENSION_ORIGIN
from storage.archive import Archive
from tests.crawler.extraction.samples import docx, pdf
from tests.support.checking import GERMAN, MARKUP, NO_LIABILITY, ONE_SIDED, RECIPE, UNFAIR, as_text
from tests.support.pages import client_for
from tests.support.processes import wait_until
from tests.support.stories import ARBITRATION, FAIR, Story
from tests.support.web import CLAUSES, terms_page

LINES = {"Accept": "application/x-ndjson"}
PARAGRAPHS = as_text().split("\n\n")
FILES = {
    "a.html": terms_page(clauses=[(heading, escape(text)) for heading, text in UNFAIR]).encode(),
    "a.txt": as_text().replace("\n", "\r\n").encode("cp1252"),
    "a.pdf": pdf([[line for paragraph in PARAGRAPHS for line in textwrap.wrap(paragraph, 90)]]),
    "a.docx": docx("".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in PARAGRAPHS)),
}


def flagged(result):
    return [clause for clause in result["text"]["clauses"] if clause["findings"]]


def status_of_headers_alone(server, headers):
    """The answer to a request whose body is never sent."""
    address = urlsplit(server.url)
    with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
        connection.sendall(f"POST /api/v1/check HTTP/1.1\r\nHost: {address.netloc}\r\n{headers}\r\n\r\n".encode())
        return int(connection.recv(100).split()[1])


def test_pasted_terms_get_findings_formal_checks_and_a_grade(server):
    answer = server.check(json={"text": as_text()})
    result = answer.json()

    assert [clause["text"] for clause in flagged(result)] == [f"{NO_LIABILITY} {MARKUP}", ONE_SIDED]
    finding = flagged(result)[0]["findings"][0]
    assert (finding["category"], finding["evidence"]) == ("liability-limit", NO_LIABILITY)
    assert all(finding[field] for field in ("article", "reason_es", "reason_en", "confidence", "similar"))
    assert (result["standing"], result["notice"]) == ("analysed", None)
    assert "liability-limit" in result["grade"]["categories"]
    assert result["text"]["formal_checks"]
    assert answer.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_grade(server, name):
    result = server.check(files={"file": (name, FILES[name])}).json()

    assert result["grade"] == server.check(json={"text": as_text()}).json()["grade"]
    assert ONE_SIDED in [clause["text"] for clause in flagged(result)]


def test_prose_that_mentions_a_tag_loses_nothing(server):
    text = as_text((("Código", "El usuario no podrá poner un <script> ni un <div> en sus comentarios."), *UNFAIR))
    result = server.check(json={"text": text}).json()

    assert len(result["text"]["clauses"]) == len(UNFAIR) + 1
    assert "<script> ni un <div>" in result["text"]["clauses"][0]["text"]


@pytest.mark.parametrize(
    ("text", "standing"),
    [
        (RECIPE, "not-terms"),
        (NO_LIABILITY, "not-terms"),
        (GERMAN, "unsupported-language"),
        (as_text([*CLAUSES, *[("Mängel", GERMAN)] * 3]), "unsupported-language"),
        ("<html><body><script>start()</script></body></html>", "empty"),
        (terms_page().partition(" a los tribunales")[0], "incomplete"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_whole_terms_in_our_languages_gets_no_grade(server, text, standing):
    result = server.check(json={"text": text}).json()

    assert (result["standing"], result["grade"], result["notice"]["code"]) == (standing, None, standing)
    assert bool(flagged(result)) == (text == NO_LIABILITY)


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (pdf([[]]), 422, "scanned-pdf"),
        (b"%PDF-1.4 roto", 422, "unreadable"),
        (bytes(range(32)) * 100, 422, "unreadable"),
        (("<html>" + "<div>" * 1000 + "hola").encode(), 413, "too-large"),
        (("El cliente paga el precio de su compra en la tienda.\n\n" * 5001).encode(), 413, "too-many-clauses"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(server, body, status, code):
    answer = server.check(content=body)
    assert (answer.status_code, answer.json()["notice"]["code"]) == (status, code)


def test_the_size_limit_holds_before_the_body_and_without_a_declared_length(server):
    assert status_of_headers_alone(server, "Content-Length: 3100000") == 413
    chunked = server.check(content=(b"a" * 100_000 for _ in range(31)))
    assert (chunked.status_code, chunked.json()["error"]) == (413, "The text or the file is over the limit of 3 MB.")


@pytest.mark.parametrize(
    "header",
    [
        "Origin: https://tienda.example",
        "Origin: null",
        "Origin: http://127.0.0.1:1\r\nSec-Fetch-Site: same-site",
        f"Origin: chrome-extension://{'a' * 32}\r\nSec-Fetch-Site: cross-site",
    ],
)
def test_other_sites_and_other_extensions_are_refused_before_the_body(server, header):
    assert status_of_headers_alone(server, f"Content-Length: 10\r\n{header}") == 403


def test_only_our_extension_may_read_the_answer(server):
    ours = server.check(content=RECIPE, headers={"Origin": EXTENSION_ORIGIN, "Sec-Fetch-Site": "cross-site"})
    theirs = server.check(content=RECIPE, headers={"Origin": "https://tienda.example"})

    assert (ours.status_code, ours.headers["access-control-allow-origin"]) == (200, EXTENSION_ORIGIN)
    assert "access-control-allow-origin" not in theirs.headers


def test_a_long_document_reports_progress_and_lets_a_short_one_pass(server):
    long = as_text([(heading, f"{text} Véase el anexo {n}.") for n in range(300) for heading, text in UNFAIR])
    with httpx.stream("POST", f"{server.url}/api/v1/check", content=long, headers=LINES, timeout=120) as answer:
        lines = answer.iter_lines()
        assert json.loads(next(lines)) == {"done": 0, "total": 4200}
        assert server.check(content=RECIPE).status_code == 200
        with httpx.stream("POST", f"{server.url}/api/v1/check", content=long, headers=LINES, timeout=120):
            # The first still holds its place, so the short one did not wait for its end.
            assert server.check(content=RECIPE).json()["notice"]["code"] == "too-many-at-once"
        assert json.loads(next(lines)) == {"done": 50, "total": 4200}

    # Leaving in the middle gives a place back.
    wait_until(lambda: server.check(content=RECIPE).status_code == 200)


def test_the_route_is_in_the_api_s_description(server):
    described = httpx.get(f"{server.url}/api/v1/openapi.json").json()["paths"]["/api/v1/check"]["post"]
    assert "multipart/form-data" in described["requestBody"]["content"]


def test_a_public_server_tells_the_extension_of_no_unreviewed_finding(tmp_path):
    database = str(tmp_path / "archive.db")
    with Archive(database) as archive:
        story = Story(archive)
        story.night("2026-01-10", pudu=FAIR)
        story.night("2026-02-10", pudu=(*FAIR, ARBITRATION))
    with client_for(database, public_url="https://observatorio.example/") as client:
        page = {"text": RECIPE, "url": "https://pudu.example/recetas", "only_legal": True}
        answer = client.post("/api/v1/check", json=page)
    known = answer.json()["archive"]["merchant"]
    assert (known["status"], known["grade"]) == ("in-review", None)
    assert "access-to-justice" not in answer.text


def test_a_long_text_is_judged_as_a_whole_though_it_is_analysed_in_batches(server, cli, tmp_path):
    filler = [("Pagos", f"El pago número {n} se hace con tarjeta o por transferencia bancaria.") for n in range(60)]
    assurance = ("Garantía", "Si el producto presenta fallas, el cliente tiene la garantía legal de seis meses.")
    change = ("Cambios", "Los productos se pueden cambiar solo dentro de 30 días. No se aceptan devoluciones.")
    file = tmp_path / "terminos.txt"
    file.write_text(as_text([*UNFAIR, assurance, *filler, change]), "utf-8")

    served = server.check(content=file.read_bytes()).json()["text"]["clauses"]

    def findings(clauses):
        return [sorted((f["category"], f["tier"], round(f["confidence"], 3)) for f in c["findings"]) for c in clauses]

    assert findings(served) == findings(json.loads(cli("analyze", file, "--json").stdout)["clauses"])
