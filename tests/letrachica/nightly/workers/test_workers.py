import asyncio
import json
import os
import sys
import threading
from contextlib import ExitStack
from itertools import pairwise

import pytest

import letrachica
from letrachica.nightly.workers.queue import open_queue
from letrachica.settings import load_settings
from storage.archive import Archive
from storage.jobs import count_jobs
from tests.support.needs import need
from tests.support.processes import LOOPBACK, started, wait_until
from tests.support.web import Answer, Shop, redirect, terms_page

pytestmark = pytest.mark.slow


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def cluster(postgres, monkeypatch, tmp_path, stack):
    """Starts a worker, and gives it with its log."""
    need(sys.platform == "linux", "it needs several loopback addresses")
    monkeypatch.setenv("LETRACHICA_DB", postgres.new_database())
    monkeypatch.setenv("LETRACHICA_BATCH_SIZE", "1")
    monkeypatch.setenv("LETRACHICA_WORKER_TIMEOUT", "6")

    def start_worker(name, *flags):
        log = tmp_path / name
        process = stack.enter_context(started("worker", *flags, log=log))
        wait_until(lambda: "Waiting for jobs" in log.read_text())
        return process, log

    return start_worker


def merchant_list(tmp_path, *shops):
    (tmp_path / "list.csv").write_text("url,terms_url\n" + "".join(f"{shop.url},/t\n" for shop in shops))
    return ("--merchants", tmp_path / "list.csv", *LOOPBACK, "--workers", "--json")


def test_two_workers_share_a_night(cluster, stack, cli, tmp_path):
    both = threading.Barrier(2, timeout=120)  # neither shop answers until the other is being crawled too
    pages = {"/robots.txt": lambda _: f"# {both.wait()}", "/t": terms_page()}
    shops = [stack.enter_context(Shop(pages, address)) for address in ("127.0.0.2", "127.0.0.3")]
    logs = [cluster(name)[1] for name in "ab"]
    summary = json.loads(cli("run", *merchant_list(tmp_path, *shops)).stdout)
    assert (summary["crawl"]["terms"], summary["assess"]["versions"]) == ({"new": 2}, 2)
    assert [log.read_text().count("Crawling 1") for log in logs] == [1, 1]
    assert any("Assessing 2" in log.read_text() for log in logs)


def test_a_host_first_met_tonight_is_crawled_by_one_worker_at_a_time(cluster, stack, cli, tmp_path):
    both = threading.Barrier(2, timeout=120)
    shared = stack.enter_context(Shop({"/t": Answer(terms_page(), wait=1)}))
    pages = {"/robots.txt": lambda _: f"# {both.wait()}", "/t": redirect(f"{shared.url}/t")}
    shops = [stack.enter_context(Shop(pages, address)) for address in ("127.0.0.2", "127.0.0.3")]
    for name in "ab":
        cluster(name)
    assert json.loads(cli("crawl", *merchant_list(tmp_path, *shops)).stdout)["terms"] == {"new": 2}
    assert all(later.at - earlier.at >= 1 for earlier, later in pairwise(shared.seen) if earlier.path == "/t")


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_a_stopped_workers_batch_is_redone_by_another(stop, cluster, stack, tmp_path):
    go_on = threading.Event()
    shop = stack.enter_context(Shop({"/t": lambda _: go_on.wait(120) and terms_page()}))
    first, _ = cluster("first")
    run = stack.enter_context(started("crawl", *merchant_list(tmp_path, shop), log=tmp_path / "run"))
    wait_until(lambda: shop.paths)
    _, log = cluster("second")
    getattr(first, stop)()
    assert first.wait() == (0 if stop == "terminate" else -9)
    go_on.set()
    assert run.wait() == 0
    assert '{"new": 1}' in (tmp_path / "run").read_text()
    assert "Crawling 1" in log.read_text()


def test_a_worker_outlives_its_connections(cluster, postgres, stack, cli, tmp_path):
    shop = stack.enter_context(Shop({"/t": terms_page()}))
    process, log = cluster("worker")
    postgres.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname LIKE 'archive%'")
    wait_until(lambda: cli("crawl", *merchant_list(tmp_path, shop)) and "Crawling 1" in log.read_text())
    assert process.poll() is None


def test_with_no_worker_the_run_says_so_and_does_the_work(cluster, stack, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("LETRACHICA_WORKER_TIMEOUT", "1")
    done = cli("crawl", *merchant_list(tmp_path, stack.enter_context(Shop({"/t": terms_page()}))))
    assert "no worker is running" in done.stderr
    assert json.loads(done.stdout)["terms"] == {"new": 1}


def test_workers_refuse_sqlite(cli):
    assert "need PostgreSQL" in cli("worker", status=2).stderr


def test_a_run_does_not_wait_for_ever_for_a_worker_of_another_queue(cluster, stack, cli, tmp_path):
    cluster("worker", "--queue", "assess")
    done = cli("crawl", *merchant_list(tmp_path, stack.enter_context(Shop({"/t": terms_page()}))), timeout=170)
    assert "no worker takes these jobs" in done.stderr
    assert json.loads(done.stdout)["terms"] == {"new": 1}


def test_a_stopped_run_takes_back_its_jobs(cluster, stack, tmp_path, monkeypatch):
    monkeypatch.setenv("LETRACHICA_WORKER_TIMEOUT", "120")
    archive = stack.enter_context(Archive(os.environ["LETRACHICA_DB"]))
    open_queue(load_settings(), archive)

    def waiting():
        with archive.read() as session:
            return count_jobs(session)[0]

    shop = stack.enter_context(Shop())
    run = stack.enter_context(started("crawl", *merchant_list(tmp_path, shop), log=tmp_path / "run"))
    wait_until(waiting)
    run.terminate()
    assert (run.wait(), waiting()) == (130, 0)


def test_a_night_on_workers_outlasts_a_restart_of_the_server(cluster, postgres, stack, tmp_path):
    go_on = threading.Event()
    shop = stack.enter_context(Shop({"/t": lambda _: go_on.wait(120) and terms_page()}))
    worker, _ = cluster("worker")
    run = stack.enter_context(started("crawl", *merchant_list(tmp_path, shop), log=tmp_path / "run"))
    wait_until(lambda: shop.paths)
    with postgres.stopped():
        go_on.set()
        wait_until(lambda: "waiting up to" in (tmp_path / "run").read_text() or run.poll())
    assert run.wait(170) == 0
    assert '{"new": 1}' in (tmp_path / "run").read_text()
    assert worker.poll() is None


def test_a_worker_waits_for_a_server_that_stays_down(cluster, postgres):
    worker, log = cluster("worker")
    with postgres.stopped():
        wait_until(lambda: log.read_text().count("connecting again") > 1 or worker.poll())
    wait_until(lambda: log.read_text().count("Waiting for jobs") > 1 or worker.poll())
    assert worker.poll() is None


def test_a_notebook_hands_out_a_night_with_a_password_of_several_words(cluster, stack, tmp_path, monkeypatch):
    monkeypatch.setenv("LETRACHICA_DB", os.environ["LETRACHICA_DB"].replace("@", ":tres%20tristes%20tigres@"))
    _, log = cluster("worker")
    file = merchant_list(tmp_path, stack.enter_context(Shop({"/t": terms_page()})))[1]

    async def cell():  # a notebook's cells run inside an event loop
        return letrachica.crawl(file, workers=True, network="loopback", browser="never", delay=0)

    assert asyncio.run(cell()).terms == {"new": 1}
    assert "Crawling 1" in log.read_text()
    assert "tristes" not in log.read_text()
