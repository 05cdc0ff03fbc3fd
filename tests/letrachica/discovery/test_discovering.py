import json
import socket
from datetime import timedelta

import pytest

import letrachica
from crawler.chromium import find_chromium
from crawler.options import CrawlOptions
from crawler.run import run_spider
from crawler.spiders.discover import DiscoverSpider
from crawler.store import MemoryCrawlStore
from domain.clock import now
from letrachica.discovery.discovering import Discovery
from letrachica.nightly.selection import Selection, listed_merchants, with_discovered
from letrachica.operations import scheduling
from letrachica.progress import QUIET
from letrachica.settings import load_settings
from storage.archive import Archive
from tests.crawler.discovery.pages import page, seller, stories
from tests.support.needs import need
from tests.support.processes import LOOPBACK, started, wait_until
from tests.support.web import CHALLENGE, Answer, redirect, shop  # noqa: F401

FLAGS = {"network": "loopback", "browser": "never", "delay": 0}


def listing(tmp_path, *lines):
    (tmp_path / "sites.csv").write_text("\n".join(lines), "utf-8")
    return tmp_path / "sites.csv"


def decisions(*urls, resolve=socket.getaddrinfo, **options):
    store = MemoryCrawlStore(enumerate(urls))
    run_spider(DiscoverSpider, CrawlOptions(**FLAGS | options), store=store, resolve=resolve)
    return [decision for _, decision in sorted(store.visits)]


def test_a_list_is_decided_in_parts_and_nobody_is_asked_twice(shop, cli, tmp_path):  # noqa: F811
    lanas, news = shop({"/": seller()}), shop({"/": page(stories(), "El Pregón")})
    moved = shop({"/": redirect(lanas.url + "/", 301)})
    file = listing(
        tmp_path,
        "origin,rank",
        f"{news.url},5000",
        "sin sitio,5000",
        f"{lanas.url},1000",
        f"{moved.url},5000",
        f"{news.url}/,5000",
    )
    first = [json.loads(line) for line in cli("discover", file, "--limit", 1, *LOOPBACK, "--json").stdout.splitlines()]
    assert [row["verdict"] for row in first] == [None, "bad-row", "seller", None, None]
    assert (lanas.paths, news.paths) == (["/robots.txt", "/"], [])
    rows = letrachica.discover(file, **FLAGS)
    assert [(row["is_merchant"], row["slug"]) for row in rows] == [
        (False, None), (False, None), (True, "lanas-piden"), (True, "lanas-piden"), (False, None),
    ]  # fmt: skip
    assert all(row["reason"] for row in rows)
    asked = [len(site.seen) for site in (lanas, news, moved)]
    assert letrachica.discover([file], **FLAGS) == rows
    assert [len(site.seen) for site in (lanas, news, moved)] == asked

    (watched,) = letrachica.export("merchants")
    assert [watched[name] for name in ("merchant", "sector", "origin", "listed_by", "band")] == [
        "Lanas Pidén", "fashion", "discovered", "crux", 1000,
    ]  # fmt: skip
    settings = load_settings(merchants=listing(tmp_path, "url", "https://otra.example"))
    with Archive(settings.database) as archive:
        roster = with_discovered(archive, listed_merchants(settings, Selection(), QUIET))
    assert [each.merchant.name for each in roster.candidates] == ["otra.example", "Lanas Pidén"]


def test_a_bad_list_stops_the_command_before_anything_is_stored(cli, tmp_path, home):
    done = cli("discover", listing(tmp_path, "piden.example"), "crocs", *LOOPBACK, status=2)
    assert "crocs is neither a file nor one of crux" in done.stderr
    assert not (home / "archive.db").exists()


def test_each_kind_of_answer_ends_in_a_decision(shop):  # noqa: F811
    chile = '<link rel="alternate" hreflang="es-CL" href="/cl/">'
    sites = {
        "a Chilean address": {"/": page("<p>Elige tu país</p>", head=chile), "/cl/": seller()},
        "webpay": {"/": page("", head='<meta http-equiv="refresh" content="0;url=/t">'), "/t": seller()},
        "robots": {"/robots.txt": "User-agent: *\nDisallow: /", "/": seller()},
        "blocked": {"/": CHALLENGE},
        "too-many-redirects": {"/": redirect("/")},
        "refused-address": {"/": redirect("file:///etc/passwd")},
        "too-large": {"/": "<p>" + "a" * 200_000},
        "answers 500": {"/": Answer(status=500)},
        "not-found": {},
    }
    found = decisions(*(shop(pages).url + "/" for pages in sites.values()), max_body_mb=0.1)
    assert [said for said, decision in zip(sites, found, strict=True) if said not in decision.reason] == []
    assert [decision.verdict for decision in found] == ["seller"] * 2 + ["unread"] * 6 + ["dead"]


def test_no_listed_address_reaches_a_private_one(shop):  # noqa: F811
    private = shop({"/": seller()})

    def to_loopback(host, *_):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    hosts = ("127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "tienda.example")
    found = decisions(*(f"http://{host}:{private.port}/" for host in hosts), resolve=to_loopback, network="public")
    assert all("outside the public network" in decision.reason for decision in found)
    assert (len(found), private.seen) == (len(hosts), [])


@pytest.mark.slow
def test_an_empty_shell_is_read_in_the_browser(shop):  # noqa: F811
    need(find_chromium(None), "Chromium is not installed")
    site = shop({"/": page(f"<div id=a></div><script>a.innerHTML = {json.dumps(seller())}</script>")})
    assert [decisions(site.url, browser=browser)[0].verdict for browser in ("never", "auto")] == ["unread", "seller"]


def test_the_schedule_discovers_once_a_month_a_part_at_a_time(monkeypatch, home):
    settings, visits, calls = load_settings(discover_monthly="crux, mias.txt"), [2, 1, 0], []

    def discover(_, lists, limit):
        calls.append(lists)
        return Discovery(settings, visited=visits.pop(0))

    Archive(settings.database).close()
    monkeypatch.setattr(scheduling, "discover", discover)
    monkeypatch.setattr(scheduling, "SITES_AT_A_WAKE", 2)
    monkeypatch.setattr(scheduling, "_night_ended", lambda _: now())
    for _ in range(4):
        scheduling._discover_if_owed(settings)
    assert calls == [["crux", home / "mias.txt"]] * 2
    monkeypatch.setattr(scheduling, "now", lambda: now() + timedelta(days=31))
    scheduling._discover_if_owed(settings)
    assert len(calls) == 3


@pytest.mark.slow
def test_a_worker_visits_the_sites(postgres, shop, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setenv("LETRACHICA_DB", database := postgres.new_database())
    Archive(database).close()
    file, log = listing(tmp_path, shop({"/": seller()}).url, shop({"/": seller()}).url), tmp_path / "log"
    with started("worker", log=log):
        wait_until(lambda: "Waiting for jobs" in log.read_text())
        rows = letrachica.discover(file, workers=True, batch_size=1, **FLAGS)
    assert log.read_text().count("Visiting 1 listed") == 2
    assert len({row["slug"] for row in rows if row["is_merchant"]}) == 2
