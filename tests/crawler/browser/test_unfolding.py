"""Terms of which a plain fetch gets only the opening. In a real Chromium."""

import json

import pytest

from crawler.chromium import find_chromium
from domain.documents import Gap
from domain.outcomes import Outcome
from tests.support.crawling import night, target, text_of
from tests.support.needs import need
from tests.support.web import CHALLENGE, CLAUSES, Answer, html, terms_markup

BROWSER = {"browser": "auto", "browsers": 1, "render_timeout": 120}
OPENING, REST = terms_markup(clauses=CLAUSES[:9]), [f"<p>{text}</p>" for _, text in CLAUSES[9:]]
PANELS = "".join(
    f'<div><h2><button aria-expanded="false" aria-controls="p{n}" onclick="show({n})">{heading}</button></h2>'
    f'<div id="p{n}" class="panel"></div></div>'
    for n, (heading, _) in enumerate(CLAUSES[9:])
)
FETCH_REST = "fetch('/rest').then(r => r.ok && r.text()).then(t => t && (rest.innerHTML = t))"


@pytest.fixture(autouse=True)
def chromium():
    need(find_chromium(None), "Chromium is not installed")


def page(markup, script="", opening=OPENING):
    script = f"<script>const T = {json.dumps(REST)}; {script}</script>"
    return html(f"<main>{opening}{markup}</main>{script}", "Términos y condiciones")


def read(shop, cases, **options):
    shops = [shop({"/rest": "".join(REST), **pages}) for pages in cases.values()]
    visits = night(*(target(one.url, f"{one.url}/t") for one in shops), **{**BROWSER, **options})
    return {name: visit.readings[0] for name, visit in zip(cases, visits, strict=True)}, shops


@pytest.mark.slow
def test_each_way_of_hiding_the_rest_is_read_whole(shop):
    one_at_a_time = (
        "show = n => document.querySelectorAll('.panel').forEach((p, i) => p.innerHTML = i == n ? T[n] : '')"
    )
    shadow = (
        "customElements.define('x-rest', class extends HTMLElement { connectedCallback() {"
        "this.attachShadow({mode: 'closed'}).innerHTML = T.join('') } })"
    )
    unsigned = Answer(
        "document.querySelector('.r').innerHTML = T.join('')", headers={"Content-Type": "text/javascript"}
    )
    more = '<div id="rest"></div><button onclick="rest.innerHTML += T.shift() ?? \'\'">Ver más</button>'
    cases = {
        "one panel at a time": {"/t": page(PANELS, one_at_a_time)},
        "ver más": {"/t": page(more)},
        "loaded later": {"/t": page('<div id="rest">Cargando…</div>', f"setTimeout(() => {FETCH_REST}, 1500)")},
        "shadow tree": {"/t": page("<x-rest></x-rest>", shadow)},
        "no sign": {"/t": page("<div class=r></div><script defer src=/s></script>"), "/s": unsigned},
        "frame": {"/t": page('<iframe src="/rest"></iframe>')},
    }
    for name, reading in read(shop, cases)[0].items():
        text = text_of(reading)
        assert [text.count(clause) for _, clause in CLAUSES] == [1] * len(CLAUSES), name
        assert (reading.detail, reading.extraction.gaps, reading.hints.needs_browser) == ("", (), True), name


@pytest.mark.slow
def test_what_stays_hidden_is_told(shop):
    later = page('<div id="rest">Cargando…</div>', FETCH_REST)
    forbidding = {"/robots.txt": "User-agent: *\nDisallow: /rest"}
    cases = {
        "fails": {"/t": later, "/rest": Answer(status=500)},
        "forbidden": {"/t": later, **forbidding},
        "all forbidden": {"/t": page('<div id="rest"></div>', FETCH_REST, opening=""), **forbidding},
    }
    readings, _ = read(shop, cases)
    assert readings["fails"].extraction.gaps == readings["forbidden"].extraction.gaps == (Gap.SCRIPT_CONTENT,)
    assert "robots.txt" in readings["forbidden"].detail
    assert readings["all forbidden"].outcome is Outcome.ROBOTS

    readings, _ = read(shop, {"no browser": {"/t": page(PANELS)}}, browser="never")
    assert readings["no browser"].extraction.gaps == (Gap.CLOSED_PANELS,)
    assert readings["no browser"].detail.startswith("not read whole")


def test_the_browser_passes_no_check_and_keeps_the_visits_cookies(shop):
    def for_cookie(otherwise):
        return lambda request: terms_markup() if "ok=1" in request.headers.get("Cookie", "") else otherwise

    def shell(script):
        return page('<div id="rest"></div>', script, opening="")

    cases = {
        "reloads": {"/t": for_cookie(shell("document.cookie = 'ok=1'; location.reload()"))},
        "leads to a challenge": {"/t": shell("location = '/wall'"), "/wall": CHALLENGE},
        "leads on": {
            "/t": shell("location = '/a'"),
            "/a": Answer(status=302, headers={"Location": "/b"}),
            "/b": page(""),
        },
        "cookie": {"/t": Answer(shell(FETCH_REST), headers={"Set-Cookie": "ok=1"}), "/rest": for_cookie("")},
    }
    readings, shops = read(shop, cases)
    assert [reading.outcome for reading in readings.values()] == [Outcome.BLOCKED] * 2 + [Outcome.NEW] * 2
    assert (shops[0].paths.count("/t"), "/solved" in shops[1].paths) == (1, False)
