"""With a stand-in resolver that gives no address to connect to."""

import asyncio
import socket
import threading
from contextlib import ExitStack
from dataclasses import replace

import pytest

from crawler import connectivity
from crawler.connectivity import REFERENCE_NAMES, ensure_online
from crawler.network.outage import TOO_MANY_SILENT, WITNESSES, OutageWatch
from crawler.network.resolver import Resolver
from crawler.options import CrawlOptions
from crawler.run import crawl
from crawler.store import MemoryCrawlStore
from domain.errors import NoNetwork
from domain.outcomes import Outcome
from domain.visits import Visit
from tests.support.crawling import OPTIONS, night, no_lookups, target
from tests.support.web import Shop

PUBLIC = CrawlOptions(network="public", browser="never", delay=0)
HOSTS = [f"tienda{number}.example" for number in range(600)]


def knowing(*names):
    def resolve(host, *_):
        if host not in names:
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    return resolve


@pytest.mark.parametrize("hosts", [HOSTS, HOSTS[:1]], ids=["many", "one"])
def test_offline_when_nothing_resolves(hosts):
    with pytest.raises(NoNetwork):
        ensure_online(hosts, PUBLIC, knowing())


def test_offline_when_the_resolver_hangs(monkeypatch):
    monkeypatch.setattr(connectivity, "_WAIT_SECONDS", 0.1)
    over = threading.Event()
    with pytest.raises(NoNetwork):
        ensure_online(HOSTS, PUBLIC, lambda *_: over.wait())
    over.set()


def test_dead_shops_are_not_an_outage():
    ensure_online(HOSTS[:2], PUBLIC, knowing(HOSTS[1]))
    [visit] = night(target("https://cerrada.example"), network="public", resolve=knowing(*REFERENCE_NAMES))
    assert visit.readings[0].outcome is Outcome.UNREACHABLE


def test_loopback_and_numeric_hosts_need_no_look_up():
    asked = []
    ensure_online(HOSTS, OPTIONS, lambda *call: asked.append(call))
    ensure_online(["127.0.0.1", "localhost"], PUBLIC, lambda *call: asked.append(call))
    assert asked == []


@pytest.mark.parametrize("count", [2, 600])
def test_a_crawl_without_a_network_records_nobody_as_down(count):
    store = MemoryCrawlStore(
        [replace(target(f"https://{host}"), merchant_id=n) for n, host in enumerate(HOSTS[:count])]
    )
    with pytest.raises(NoNetwork):
        crawl(store, PUBLIC, knowing())
    assert store.visits == []


def test_silent_sites_are_recorded_only_while_those_that_answered_still_do():
    async def scenario():
        watch = OutageWatch(OPTIONS, Resolver("loopback", no_lookups))
        with ExitStack() as network:
            for _ in range(WITNESSES):
                watch.answered("127.0.0.1", network.enter_context(Shop()).port)
            assert await watch.clear(Visit(1, ()), HOSTS[0]) == [Visit(1, ())]
        held = await asyncio.gather(*(watch.clear(Visit(2, ()), host) for host in HOSTS[: TOO_MANY_SILENT - 1]))
        assert not any(held)
        with pytest.raises(NoNetwork):
            await watch.finish()
        with pytest.raises(NoNetwork):
            await watch.clear(Visit(3, ()), HOSTS[-1])

    asyncio.run(scenario())
