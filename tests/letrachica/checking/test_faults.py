"""What the server keeps, and what it does when a part of it fails."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests.support.checking import NO_LIABILITY, RECIPE, UNFAIR, as_text, serving
from tests.support.models import tiny_encoder
from tests.support.ollama import dead_server, scripted_ollama
from tests.support.processes import wait_until

SECRET = "Zorzalconfidencial"


def leftovers(server, before):
    return [path for path, content in server.written().items() if content != before.get(path, b"")]


def assert_nothing_is_kept(server):
    server.check(json={"text": as_text()})  # builds the indexes of our own examples
    before = server.written()
    text = as_text([*UNFAIR, ("Otra", f"{SECRET} no será responsable en ningún caso por daño alguno al cliente.")])
    padded = text.encode() + b" " * 1_500_000  # past the size at which uploads are usually spooled
    result = server.check(files={"file": (f"{SECRET}.txt", padded)}, data={"url": f"{SECRET}.example"}).json()
    assert result["text"]["clauses"][-1]["findings"]
    server.check(content=f"%PDF-1.4 {SECRET}")
    server.check(content=SECRET, headers={"Content-Type": "multipart/form-data; boundary=x"})
    assert [path.name for path in leftovers(server, before) if path.suffix != ".db-shm"] == []


@pytest.mark.slow
def test_nothing_submitted_is_kept_not_even_ollama_s_answers(tmp_path):
    def reply(chat):
        quote = "no será responsable en ningún caso"
        found = quote in " ".join(json.loads(chat["messages"][-1]["content"])["clause"])
        return json.dumps({"findings": [{"category": "liability-limit", "evidence": quote}] * found})

    with (
        scripted_ollama(reply) as (address, chats),
        serving(tmp_path, classifier="ollama", ollama_url=address) as server,
    ):
        assert_nothing_is_kept(server)
    assert SECRET in str(chats)


@pytest.mark.slow
def test_nor_are_its_embeddings(tmp_path):
    encoder = tiny_encoder(tmp_path / "encoder", [as_text()])
    with serving(tmp_path / "server", retrieval="dense", encoder=encoder) as server:
        assert_nothing_is_kept(server)
        assert any("dense" in str(path.relative_to(server.folder)) for path in server.written())


@pytest.mark.slow
def test_a_classifier_that_is_down_leaves_the_text_pending_and_the_rate_limit_holds(tmp_path):
    with (
        dead_server() as address,
        serving(tmp_path, classifier="ollama", ollama_url=address, checks_per_minute=1) as server,
    ):
        result = server.check(json={"text": as_text()}).json()
        again = server.check(content=RECIPE)

    assert (result["standing"], result["grade"]) == ("pending", None)
    assert again.status_code == 429
    assert 0 < int(again.headers["retry-after"]) <= 60


def test_behind_a_proxy_each_visitor_has_a_limit_that_they_cannot_escape_and_keep_their_text(tmp_path):
    with serving(tmp_path, checks_per_minute=1) as server:

        def status(forwarded, connecting_from="127.0.0.1"):
            with httpx.Client(transport=httpx.HTTPTransport(local_address=connecting_from), timeout=60) as client:
                form = {"text": "www.tienda.example"}  # refused after it is admitted, so no model is loaded
                answer = client.post(f"{server.url}/analizar/", data=form, headers={"X-Forwarded-For": forwarded})
            assert "www.tienda.example</textarea>" in answer.text
            return answer.status_code

        assert [status("192.0.2.1"), status("192.0.2.2"), status("192.0.2.1")] == [400, 400, 429]
        assert status("192.0.2.9, 192.0.2.1") == 429  # the proxy appends the true address to what a visitor claims
        assert [status("192.0.2.3", "127.0.0.2"), status("192.0.2.4", "127.0.0.2")] == [400, 429]  # no proxy of ours


def test_a_damaged_model_is_an_error_with_its_cause_in_the_log(tmp_path):
    with serving(tmp_path, model=tmp_path / "no-model") as server:
        answer = server.check(content=NO_LIABILITY)

    assert (answer.status_code, answer.json()["notice"]["code"]) == (503, "failed")
    assert "no-model" in (tmp_path / "server.log").read_text()
    assert "no-model" not in answer.text


@pytest.mark.slow
def test_a_parser_that_stalls_and_dies_costs_only_its_own_file(tmp_path):
    with serving(tmp_path) as server, ThreadPoolExecutor() as visitors:
        server.check(content=b"%PDF-1.4")
        (parser,) = psutil.Process(server.pid).children()
        parser.suspend()
        both = [visitors.submit(server.check, content=RECIPE) for _ in range(2)]
        wait_until(lambda: any(visitor.done() for visitor in both))
        parser.kill()

        assert sorted(visitor.result().status_code for visitor in both) == [200, 422]
        assert server.check(content=RECIPE).status_code == 200
        children = psutil.Process(server.pid).children()
    assert not any(child.is_running() for child in children)


@pytest.mark.slow
def test_a_file_that_takes_too_long_to_parse_is_given_up(tmp_path):
    with serving(tmp_path, check_parse_timeout=0.001) as server:
        answer = server.check(content=as_text(UNFAIR * 300))
    assert (answer.status_code, answer.json()["notice"]["code"]) == (422, "timeout")
