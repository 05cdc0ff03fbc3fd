"""In a real Chromium."""

import asyncio
import json
import socket
from contextlib import suppress

import psutil
import pytest
from playwright.async_api import Error

from crawler.browser import pool
from crawler.browser.proxy import FilteringProxy
from crawler.chromium import diagnose_chromium, find_chromium
from crawler.network.resolver import Resolver
from domain.outcomes import Outcome
from domain.visits import FoundBy
from tests.support.crawling import OPTIONS, Watched, night, target, text_of
from tests.support.needs import need
from tests.support.processes import started, wait_until
from tests.support.web import CHALLENGE, Answer, home_page, html, redirect, terms_markup, terms_page

FILL = "fetch('/text').then(r => r.text()).then(t => document.getElementById('app').innerHTML = t)"
BROWSER = {"browser": "auto", "browsers": 1, "render_timeout": 120}


def shell(script=""):
    return html(f'<main id="app" style="font-size: 9px"></main><script>{script};{FILL}</script>')


@pytest.fixture(autouse=True)
def chromium():
    need(find_chromium(None), "Chromium is not installed")


def browsers():
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "chrom" in process.name() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def test_a_shell_is_rendered_and_remembered(shop):
    watched = Watched(own := shop({"/t": shell(), "/text": terms_markup()}), pin="/t", **BROWSER)
    assert watched.check(browser="never").outcome is Outcome.NEEDS_BROWSER
    reading = watched.check()
    assert "5 días" in text_of(reading)
    assert reading.pages[0].rendered
    assert reading.hints.needs_browser
    assert reading.presentation.smallest_font_px == 9
    assert {request.headers["User-Agent"] for request in own.seen} == {OPTIONS.user_agent}

    own.pages["/text"] = terms_markup(days=9)
    assert watched.check().outcome is Outcome.CHANGED

    own.pages["/t"] = CHALLENGE
    assert watched.check().outcome is Outcome.BLOCKED
    assert own.paths == ["/robots.txt", "/t"]
    assert browsers() == []


@pytest.mark.slow
def test_script_built_footers_and_modals(shop):
    link = json.dumps('<a href="/x/7">Términos y condiciones</a>')
    footer = home_page(extra=f"<script>document.querySelector('footer').innerHTML = {link}</script>")
    button = '<button onclick="{}">Términos y condiciones</button>'.format
    dialog = "<dialog><div class='modal-body' id='app'></div></dialog><script></script>"
    modal = home_page(extra=button(f"document.querySelector('dialog').showModal();{FILL}") + dialog)
    opener = "<script>const show = () => window.open('/x/' + 7)</script>"
    shops = [
        shop({"/": footer, "/x/7": terms_page()}),
        shop({"/": modal, "/text": terms_markup()}),
        shop({"/": home_page(extra=button("show()") + opener), "/x/7": terms_page()}),
    ]
    readings = [visit.readings[0] for visit in night(*(target(f"{one.url}/") for one in shops), **BROWSER)]
    assert all("5 días" in text_of(reading) and "Macetero" not in text_of(reading) for reading in readings)
    assert [reading.location.found_by for reading in readings] == [FoundBy.LINK, FoundBy.MODAL, FoundBy.LINK]
    assert [reading.hints.needs_browser for reading in readings] == [False, True, False]
    [again] = night(target(shops[1].url, readings[1].location.url), **BROWSER)
    assert again.readings[0].extraction == readings[1].extraction


def test_the_browser_keeps_to_the_network_and_to_robots_txt(shop):
    inner, asked = shop({"/": "x"}), []
    named = f"tienda.example:{inner.port}"
    script = f"fetch('http://{named}/'); fetch('/away'); new WebSocket('ws://{named}/'); fetch('/private')"
    pages = {"/t": shell(script), "/text": terms_markup(), "/away": redirect(f"http://{named}/")}
    own = shop({**pages, "/robots.txt": "User-agent: *\nDisallow: /private"})

    def resolve(host, *_):
        asked.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    [visit] = night(target(own.url, f"{own.url}/t"), resolve=resolve, **BROWSER)
    assert visit.readings[0].outcome is Outcome.NEW
    assert "/away" in own.paths
    assert "/private" not in own.paths
    assert asked == inner.seen == []


@pytest.mark.slow
def test_the_proxy_decides_and_browsers_are_recycled(shop, monkeypatch):
    own = shop({"/": "x"})
    monkeypatch.setattr(pool, "PAGES_PER_BROWSER", 1)

    async def load(browsers, network):
        async with browsers.browser() as browser, FilteringProxy(Resolver(network), 10**6) as proxy:
            context = await browser.new_context(proxy={"server": proxy.url, "bypass": "<-loopback>"})
            with suppress(Error):
                await (await context.new_page()).goto(own.url)
            await context.close()
            return browser, proxy.refusal

    async def scenario():
        browsers = pool.BrowserPool(OPTIONS)
        try:
            first, refusal = await load(browsers, "public")
            assert (refusal.outcome, own.seen) == (Outcome.REFUSED_ADDRESS, [])
            await load(browsers, "loopback")
            assert "/" in own.paths
            assert not first.is_connected()
        finally:
            await browsers.close()

    asyncio.run(scenario())


@pytest.mark.slow
def test_a_crash_a_hang_and_a_flood_cost_only_their_own_page(shop):
    def crash(_):
        for process in browsers():
            with suppress(psutil.Error):
                process.kill()
        return ""

    cases = [
        ({"/t": shell(), "/text": crash}, Outcome.BROWSER_FAILED),
        ({"/t": shell("while (true) {}")}, Outcome.TIMEOUT),
        ({"/t": shell(), "/text": Answer(b"x" * 500_000)}, Outcome.TOO_LARGE),
        ({"/t": shell(), "/text": terms_markup()}, Outcome.NEW),
    ]
    shops = [shop(pages) for pages, _ in cases]
    options = {**BROWSER, "concurrency": 1, "render_timeout": 15, "max_body_mb": 0.1}
    visits = night(*(target(one.url, f"{one.url}/t") for one in shops), **options)
    assert [visit.readings[0].outcome for visit in visits] == [outcome for _, outcome in cases]


@pytest.mark.slow
def test_chromium_and_the_parsers_end_with_a_killed_command(shop, tmp_path):
    own = shop({"/t": shell("fetch('/started'); setTimeout(() => { while (true) {} }, 200)")})
    (tmp_path / "list.csv").write_text(f"url,terms_url\n{own.url},/t\n")
    arguments = ("--merchants", tmp_path / "list.csv", "--network", "loopback", "--delay", "0")
    with started("crawl", *arguments, log=tmp_path / "log") as command:
        wait_until(lambda: "/started" in own.paths)
        descendants = psutil.Process(command.pid).children(recursive=True)
        assert any("chrom" in process.name() for process in descendants)
        command.kill()
        _, left = psutil.wait_procs(descendants, 30)
    assert [process.name() for process in left if process.status() != psutil.STATUS_ZOMBIE] == []


def test_a_sandbox_that_does_not_start_is_diagnosed(tmp_path):
    (broken := tmp_path / "chromium").write_text("#!/bin/sh\necho 'FATAL: No usable sandbox!' >&2\nexit 1\n")
    broken.chmod(0o755)
    assert "user namespaces" in diagnose_chromium(str(broken))
    assert diagnose_chromium(None) is None


def test_a_missing_or_broken_chromium(shop, tmp_path):
    own = shop({"/t": shell()})
    (broken := tmp_path / "chromium").write_text("#!/bin/sh\nexit 1\n")
    broken.chmod(0o755)
    watched = Watched(own, pin="/t", **BROWSER)
    assert watched.check(chromium=str(tmp_path / "absent")).outcome is Outcome.NEEDS_BROWSER
    assert watched.check(chromium=str(broken)).outcome is Outcome.BROWSER_FAILED
