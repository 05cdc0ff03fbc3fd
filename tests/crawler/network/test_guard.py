"""The guard from end to end. Every address here is one of the test's own loopback servers."""

import asyncio
import socket
from types import SimpleNamespace

import pytest
from scrapy import Request

from crawler.failures import NotRead
from crawler.network.handler import GuardedHandler
from crawler.network.resolver import Resolver
from crawler.options import CrawlOptions
from domain.outcomes import Outcome
from tests.support.crawling import night, target
from tests.support.web import redirect, terms_page


def test_the_public_network_refuses_loopback_however_it_is_named(shop):
    own = shop({"/": terms_page()})
    hosts = ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433", "tienda.example"]

    def resolve(*_):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    visits = night(*(target(f"http://{host}:{own.port}/") for host in hosts), network="public", resolve=resolve)
    assert [visit.readings[0].outcome for visit in visits] == [Outcome.REFUSED_ADDRESS] * len(hosts)
    assert own.seen == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_handler_itself_refuses_at_connection_time(shop, host):
    own = shop({"/": terms_page()})
    spider = SimpleNamespace(options=CrawlOptions(network="public"), resolver=Resolver("public"))

    async def download():
        handler = GuardedHandler(SimpleNamespace(spider=spider))
        try:
            meta = {"download_timeout": 20, "download_maxsize": 10**6}
            await handler.download_request(Request(f"http://{host}:{own.port}/", meta=meta))
        finally:
            await handler.close()

    with pytest.raises(NotRead) as refused:
        asyncio.run(download())
    assert refused.value.outcome is Outcome.REFUSED_ADDRESS
    assert own.seen == []


def test_loopback_looks_up_no_name_and_follows_no_other_scheme(shop, tmp_path):
    (tmp_path / "terms.html").write_text(terms_page(), "utf-8")
    inner, asked = shop({"/": terms_page()}), []
    named = f"http://tienda.example:{inner.port}/"
    outer = shop({"/name": redirect(named), "/file": redirect((tmp_path / "terms.html").as_uri())})

    def resolve(host, *_):
        asked.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    pins = [named, f"{outer.url}/name", f"{outer.url}/file", (tmp_path / "terms.html").as_uri()]
    visits = night(*(target(outer.url, pin) for pin in pins), resolve=resolve)
    assert [visit.readings[0].outcome for visit in visits] == [Outcome.REFUSED_ADDRESS] * len(pins)
    assert asked == inner.seen == []


def test_proxy_variables_are_ignored(shop, monkeypatch):
    proxy, own = shop(), shop({"/t": terms_page()})
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    [visit] = night(target(own.url, f"http://localhost:{own.port}/t"))
    assert visit.readings[0].outcome is Outcome.NEW
    assert proxy.seen == []
