import gzip
import socket

from crawler.network import budget
from domain.outcomes import Outcome
from tests.support.crawling import night, target
from tests.support.web import Answer, home_page, html, in_turn, redirect, terms_page

TERMS = terms_page().encode()
GZIP = {"Content-Encoding": "gzip"}


def needs_cookie(request):
    if request.headers.get("Cookie") == "seen=1":
        return TERMS
    return Answer(status=302, headers={"Location": "/t", "Set-Cookie": "seen=1"})


def test_each_fault_has_its_outcome_and_the_night_goes_on(shop):
    cases = {
        "declared too large": (b"x" * 1_000_001, Outcome.TOO_LARGE),
        "streamed too large": (Answer(b"x" * 1_000_001, headers={"Content-Length": None}), Outcome.TOO_LARGE),
        "unpacks too large": (Answer(gzip.compress(b"x" * 20_000_000), headers=GZIP), Outcome.TOO_LARGE),
        "nests too deep": (html("<div>" * 5000 + "texto"), Outcome.TOO_LARGE),
        "bad compression": (Answer(b"plain", headers=GZIP), Outcome.UNREADABLE),
        "redirect loop": (redirect("/t"), Outcome.TOO_MANY_REDIRECTS),
        "cut short": (Answer(TERMS, headers={"Content-Length": "900000"}), Outcome.INCOMPLETE),
        "forbidden": (Answer(TERMS, 403), Outcome.BLOCKED),
        "challenge": (in_turn(Answer(b"", 503, {"cf-mitigated": "challenge"}), TERMS), Outcome.BLOCKED),
        "challenge as a limit": (
            in_turn(Answer(b"", 429, {"x-vercel-mitigated": "challenge"}), TERMS),
            Outcome.BLOCKED,
        ),
        "unpaid": (Answer(status=402), Outcome.CLOSED),
        "gone": (Answer(TERMS, 410), Outcome.NOT_FOUND),
        "broken": (Answer(TERMS, 500), Outcome.UNREACHABLE),
        "304 unasked": (Answer(status=304), Outcome.UNREACHABLE),
        "passing fault": (in_turn(Answer(status=502), TERMS), Outcome.NEW),
        "compressed": (Answer(gzip.compress(TERMS), headers=GZIP), Outcome.NEW),
        "wants its cookie": (needs_cookie, Outcome.NEW),
        "long header": (Answer(TERMS, headers={"Content-Security-Policy": "x" * 20_000}), Outcome.NEW),
    }
    shops = [shop({"/t": answer}) for answer, _ in cases.values()]
    visits = night(*(target(one.url, f"{one.url}/t") for one in shops), max_body_mb=1)
    outcomes = {name: visit.readings[0].outcome for name, visit in zip(cases, visits, strict=True)}
    assert outcomes == {name: outcome for name, (_, outcome) in cases.items()}


def test_a_hung_site_and_a_closed_port(shop):
    hung = shop({"/": Answer(wait=600)})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        visits = night(target(hung.url), target(f"http://127.0.0.1:{closed.getsockname()[1]}"), request_timeout=2)
    assert [visit.readings[0].outcome for visit in visits] == [Outcome.TIMEOUT, Outcome.UNREACHABLE]
    assert not any(visit.home_read for visit in visits)


def test_a_slow_site_runs_out_of_time(shop):
    slow = shop({"/": home_page(), "/sitemap.xml": Answer(wait=600)})
    [reading] = night(target(slow.url), site_timeout=2)[0].readings
    assert reading.outcome is Outcome.TIMEOUT
    assert "2 s allowed" in reading.detail
    assert slow.paths[-1] == "/sitemap.xml"


def test_waiting_behind_other_merchants_costs_a_visit_no_time(shop):
    mall = shop({"/t": Answer(TERMS, wait=0.15)})
    visits = night(*[target(mall.url, f"{mall.url}/t")] * 20, site_timeout=2)
    assert {visit.readings[0].outcome for visit in visits} == {Outcome.NEW}


def test_large_pages_past_the_budget_are_read_a_few_at_a_time(shop, monkeypatch):
    monkeypatch.setattr(budget, "FREE_BYTES", 1000)
    monkeypatch.setattr(budget, "SHARED_BYTES", 30_000)
    monkeypatch.setattr(budget, "LANES", 1)
    large = TERMS + b" " * 20_000
    shops = [shop({"/t": answer}) for answer in [large, Answer(gzip.compress(large), headers=GZIP)] * 4]
    assert all(visit.readings[0].was_read for visit in night(*(target(one.url, f"{one.url}/t") for one in shops)))
    assert 1 < max(one.paths.count("/t") for one in shops) <= 2

    for one in shops:
        one.seen.clear()
    night(*(target(one.url, f"{one.url}/t") for one in shops), concurrency=1)
    assert {one.paths.count("/t") for one in shops} == {1}  # each visit gave its share back
