import asyncio
import time
from datetime import timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest
from yarl import URL

from crawler.network import rate_limits
from crawler.network.rate_limits import LONGEST_ABSENCE, retry_after
from crawler.network.robots import PARSED_BYTES, Rules
from crawler.network.throttle import HOSTS_PER_ADDRESS, Throttle
from domain.clock import now
from domain.outcomes import Outcome
from tests.support.crawling import night, target
from tests.support.web import CHALLENGE, TERMS_LINK, Answer, home_page, in_turn, redirect, terms_page


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(rate_limits, "PAUSES", (0.2, 0.3, 0.4, 0.5))


def gaps(requests):
    return [later.at - earlier.at for earlier, later in pairwise(requests)]


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        (b"User-agent: *\nDisallow: /legal/", False),
        (b"\xef\xbb\xbfuser-agent: letrachica\r\ndisallow: /", False),
        (b"User-agent: *\nDisallow: /\n\nUser-agent: LetraChica\nDisallow: /cart", True),
        (b"User-agent: *\nDisallow: /legal\nAllow: /legal/t", True),
        (b"User-agent: *\nDisallow: /*.html$", False),
        (b"User-agent: Other\nDisallow: /", True),
        (b"<html>\xff\xfe not found</html>", True),
        (b"User-agent: *\nDisallow: /legal\n" + b"# filler\n" * PARSED_BYTES, False),
    ],
    ids=range(8),
)
def test_rules(robots, allowed):
    assert Rules(robots).allows(URL("https://a.example/legal/t.html")) is allowed


def test_what_each_answer_to_robots_txt_permits(shop):
    forbidding = "User-agent: *\nDisallow: /t"
    cases = [
        (forbidding, Outcome.ROBOTS),
        (redirect("/rules"), Outcome.ROBOTS),
        (Answer(status=500), Outcome.UNREACHABLE),
        (Answer(status=429, headers={"Retry-After": "7200"}), Outcome.BACKED_OFF),
        (in_turn(Answer(status=430), forbidding), Outcome.ROBOTS),
        (CHALLENGE, Outcome.BLOCKED),
        (home_page(), Outcome.NEW),
        (Answer(status=404), Outcome.NEW),
        (Answer("<Error><Code>AccessDenied</Code></Error>", 403), Outcome.NEW),
        ("User-agent: *\nCrawl-delay: 9000", Outcome.TIMEOUT),
        (Answer(status=403), Outcome.BLOCKED),
        (redirect("/robots.txt"), Outcome.NEW),
    ]
    shops = [shop({"/robots.txt": answer, "/rules": forbidding, "/t": terms_page()}) for answer, _ in cases]
    visits = night(*(target(one.url, f"{one.url}/t") for one in shops))
    assert [visit.readings[0].outcome for visit in visits] == [outcome for _, outcome in cases]
    assert ["/t" in one.paths for one in shops] == [outcome is Outcome.NEW for _, outcome in cases]


def test_a_redirect_is_held_to_the_robots_txt_of_where_it_leads(shop):
    other = shop({"/robots.txt": "User-agent: *\nDisallow: /", "/t": terms_page()})
    own = shop({"/t": redirect(f"{other.url}/t")})
    assert night(target(own.url, f"{own.url}/t"))[0].readings[0].outcome is Outcome.ROBOTS
    assert other.paths == ["/robots.txt"]


def test_pauses_and_the_user_agent(shop):
    pages = {"/": home_page(TERMS_LINK), "/terminos": terms_page()}
    plain, slow = shop(pages), shop({**pages, "/robots.txt": "User-agent: *\nCrawl-delay: 0.5"})
    night(target(plain.url), target(plain.url), target(slow.url), delay=0.2, contact="ana@observatorio.example")
    assert plain.paths.count("/robots.txt") == 1
    assert min(gaps(plain.seen)) >= 0.2
    assert min(gaps(slow.seen)) >= 0.5
    [agent] = {request.headers["User-Agent"] for request in plain.seen}
    assert agent.startswith("LetraChica/")
    assert "ana@observatorio.example" in agent


def test_hosts_on_one_address_share_a_few_turns_and_are_then_forgotten():
    async def crowd():
        throttle, inside, most = Throttle(delay=0), set(), 0

        async def request(host):
            nonlocal most
            async with throttle.host_turn(host), throttle.address_turn("127.0.0.1"):
                inside.add(host)
                most = max(most, len(inside))
                await asyncio.sleep(0.01)
                inside.remove(host)

        await asyncio.gather(*(request(f"shop{number}.example") for number in range(40)))
        await asyncio.sleep(1.1)
        return most, len(throttle)

    assert asyncio.run(crowd()) == (HOSTS_PER_ADDRESS, 0)


def test_retry_after_is_waited_out_when_short_and_reported_when_long(shop):
    short = shop({"/t": in_turn(Answer(status=429, headers={"Retry-After": "1.0"}), terms_page())})
    long = shop({"/t": Answer(status=503, headers={"Retry-After": "7200"})})
    waited, *away = night(*(target(one.url, f"{one.url}/t") for one in (short, long, long)))
    assert (waited.readings[0].outcome, waited.retry_after) == (Outcome.NEW, None)
    assert gaps(short.seen)[-1] >= 0.99
    assert long.paths == ["/robots.txt", "/t"]
    for visit in away:
        assert visit.readings[0].outcome is Outcome.BACKED_OFF
        assert timedelta(minutes=110) < visit.retry_after - now() <= timedelta(hours=2)


@pytest.mark.parametrize("status", [429, 430])
def test_shops_behind_one_limit_slow_down_together_and_are_read_that_night(shop, status):
    asked, refused = [], []

    def limited(_):
        asked.append(time.monotonic())
        if asked[-1] - asked[0] > 0.6:
            return terms_page()
        refused.append(1)
        return Answer(status=status)

    shops = [shop({"/t": limited}) for _ in range(12)]
    visits = night(*(target(one.url, f"{one.url}/t") for one in shops))
    assert [(visit.readings[0].was_read, visit.retry_after) for visit in visits] == [(True, None)] * 12
    assert len(refused) <= HOSTS_PER_ADDRESS + 3


def test_one_shop_that_always_refuses_is_given_up_alone(shop):
    refusing, neighbour = shop({"/t": Answer(status=429)}), shop({"/t": terms_page()})
    lost, read = night(*(target(one.url, f"{one.url}/t") for one in (refusing, neighbour)))
    assert (lost.readings[0].outcome, refusing.paths.count("/t")) == (Outcome.BACKED_OFF, rate_limits.TRIES)
    assert lost.retry_after > now()
    assert (read.readings[0].was_read, read.retry_after) == (True, None)


def test_an_address_that_always_refuses_is_left_alone(shop):
    shops = [shop({"/robots.txt": Answer(status=430)}) for _ in range(30)]
    visits = night(*(target(one.url) for one in shops))
    assert {visit.readings[0].outcome for visit in visits} == {Outcome.BACKED_OFF}
    assert all(visit.retry_after for visit in visits)
    assert sum(len(one.seen) for one in shops) < 20


def test_retry_after_forms():
    moment = (now() + timedelta(hours=3)).replace(microsecond=0)
    assert retry_after(format_datetime(moment, usegmt=True)) == moment
    assert retry_after("9" * 30) - now() <= LONGEST_ABSENCE
    assert [retry_after(text) for text in (None, "", "soon", "-5")] == [None] * 4
