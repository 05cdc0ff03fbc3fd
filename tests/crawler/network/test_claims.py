import asyncio

import pytest

from crawler.network.claims import HeldHosts
from crawler.network.throttle import Throttle
from crawler.run import crawl
from crawler.store import MemoryCrawlStore
from tests.support.crawling import OPTIONS, target
from tests.support.web import redirect, terms_page


class Noting:
    def __init__(self):
        self.calls = []

    async def claim(self, host):
        await asyncio.sleep(0.05)
        self.calls.append(("claim", host))

    async def release(self, host):
        await asyncio.sleep(0.3)
        self.calls.append(("release", host))


def test_a_host_is_asked_nothing_unless_it_is_held(shop):
    claims, held = Noting(), []
    other = shop({"/robots.txt": lambda _: held.append(claims.calls[-1]) or "", "/t": terms_page()})
    own = shop({"/t": redirect(f"{other.url}/t")})
    crawl(MemoryCrawlStore([target(own.url, f"{own.url}/t")]), OPTIONS, claims=claims)
    assert held == [("claim", f"127.0.0.1:{other.port}")]
    for one in (own, other):
        assert [call for call, host in claims.calls if one.url.endswith(host)] == ["claim", "release"]


def test_an_idle_host_is_released_and_claimed_again_in_order():
    async def scenario():
        throttle = Throttle(0, held := HeldHosts(claims))
        for pause in (1.1, 0):
            async with throttle.host_turn("a.example"):
                pass
            await asyncio.sleep(pause)
        await held.close()

    claims = Noting()
    asyncio.run(scenario())
    assert [call for call, _ in claims.calls] == ["claim", "release"] * 2


def test_a_failed_claim_ends_the_crawl_and_blames_no_merchant(shop):
    class Failing(Noting):
        async def claim(self, host):
            raise OSError("connection lost")

    own = shop()
    store = MemoryCrawlStore([target(own.url)])
    with pytest.raises(OSError, match="connection lost"):
        crawl(store, OPTIONS, claims=Failing())
    assert store.visits == own.seen == []


def test_an_address_is_claimed_once_for_all_its_hosts():
    async def scenario():
        throttle = Throttle(0, held := HeldHosts(claims))
        for _ in range(3):
            async with throttle.address_turn("127.0.0.1"):
                pass
        await held.close()

    claims = Noting()
    asyncio.run(scenario())
    assert claims.calls == [("claim", "address 127.0.0.1"), ("release", "address 127.0.0.1")]
