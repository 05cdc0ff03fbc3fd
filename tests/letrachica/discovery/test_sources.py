import asyncio
import gzip
import json
import os
from dataclasses import replace
from datetime import date, timedelta

import pytest

from crawler.discovery.sources import SOURCES
from domain.clock import now
from domain.discovery import Site
from domain.errors import LetraChicaError
from letrachica.discovery.cache import fetched_list, sites_of
from letrachica.progress import QUIET
from letrachica.settings import load_settings
from tests.support.web import Answer, Shop


def fetch(name, answer):
    async def get(address):
        return answer(address)

    return asyncio.run(SOURCES[name].fetch(get, "http://source.test", date(2027, 1, 2)))


def test_crux_steps_back_over_the_year():
    assert fetch("crux", {"http://source.test/202610.csv.gz": b"list"}.get) == b"list"


def test_osm_gives_each_home_once():
    values = ["piden.cl/locales/talca", "https://piden.cl; www.loica.cl", "no tiene", "ftp://x.cl", "a.cl/\nb.cl"]
    elements = [{"tags": {"website": value}} for value in values] + [{}, {"tags": {"contact:website": "degu.cl"}}]
    listed = fetch("osm", lambda _: json.dumps({"elements": elements}).encode())
    assert listed.split() == [b"https://degu.cl/", b"https://piden.cl/", b"https://www.loica.cl/"]


def test_tranco_gives_its_chilean_names(tmp_path):
    answers = {
        "http://source.test/daily_list_id?date=2026-12-31&subdomains=false": b"K25GW\n",
        "http://source.test/download_daily/K25GW": b"1,buscador.example\n6000,piden.cl\n",
    }
    (tmp_path / "list").write_bytes(fetch("tranco", answers.get))
    assert list(sites_of(SOURCES["tranco"], tmp_path / "list")) == [Site("https://piden.cl/", "tranco", 10_000)]


@pytest.mark.parametrize(
    ("name", "answer", "cause"),
    [
        ("crux", None, "no list"),
        ("tranco", b"../../admin", "other than a list's id"),
        ("osm", b'{"elements": [], "remark": "runtime error: timed out"}', "did not finish"),
        *(("osm", each, "Overpass's JSON") for each in (None, b"<html>", b"[1]", b'{"elements": [1]}', b"[" * 10**5)),
    ],
    ids=range(8),
)
def test_hostile_answers_are_named(name, answer, cause):
    with pytest.raises(LetraChicaError, match=cause):
        fetch(name, lambda _: answer)


def test_a_list_is_fetched_once_and_a_bad_answer_never_replaces_it():
    path, table = f"/{now().replace(day=1) - timedelta(days=40):%Y%m}.csv.gz", b"origin,rank\nhttps://piden.cl,1000\n"
    with Shop({path: gzip.compress(table)}) as server:
        source, settings = replace(SOURCES["crux"], address=server.url), load_settings(network="loopback", delay=0)
        file = fetched_list(settings, source, QUIET)
        assert fetched_list(settings, source, QUIET) == file
        assert server.paths[1:] == [path]
        os.utime(file, (0, 0))
        server.pages[path] = Answer(gzip.compress(table)[:-6])
        with pytest.raises(LetraChicaError, match=r"its answer is cut short.*older copy"):
            fetched_list(settings, source, QUIET)
    assert list(sites_of(source, file)) == [Site("https://piden.cl/", "crux", 1000)]


def test_a_source_at_a_private_address_is_not_asked():
    with Shop() as server, pytest.raises(LetraChicaError, match="outside the public network"):
        fetched_list(load_settings(network="public"), replace(SOURCES["osm"], address=server.url), QUIET)
    assert not server.seen
