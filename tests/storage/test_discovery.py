from collections import Counter
from datetime import timedelta

import pytest
from sqlalchemy import select

from domain.discovery import Decision, Site, Verdict
from domain.errors import BadInput
from domain.merchants import Merchant, Origin
from reports.exports.credit import Credit
from reports.studies.workbook import frame_lines
from storage import discovery
from storage.merchants import add_merchant
from storage.models import MerchantRow
from storage.studies.strata import draw_sample
from tests.support.stories import at

NOW = at("2026-03-01")


@pytest.fixture
def session(archive):
    with archive.write() as session:
        yield session


def found(session, sites, decide=lambda site: Decision(Verdict.SELLER, "a cart")):
    ids = [each.id for each in discovery.list_sites(session, sites, NOW)]
    discovery.record_decisions(session, [(id, decide(site)) for id, site in zip(ids, sites, strict=True)], NOW)
    return ids


def test_a_rejected_site_rests_for_months_and_the_operators_word_is_final(session):
    sites = [Site(f"https://{name}.example/") for name in ("news", "doubtful", "seller")]
    ids = found(session, sites, lambda site: Decision(Verdict(site.url[8:].partition(".")[0]), "why"))
    discovery.settle(session, ids[1], False, NOW)
    session.flush()
    discovery.record_decisions(session, [(ids[1], Decision(Verdict.SELLER, "a job done twice"))], NOW)
    due = [[each.is_due for each in discovery.list_sites(session, sites, NOW + timedelta(days))] for days in (170, 190)]
    assert due == [[False] * 3, [True, False, False]]
    assert not discovery.described(session, ids)[ids[1]]["is_merchant"]


def test_homes_and_names_of_new_merchants(session):
    add_merchant(session, Merchant("Pidén", ""), Origin.IMPORT, NOW)
    ended = {
        "http://piden.example/": "https://www.piden.example/inicio?sid=1",
        "https://viejo.example/": "https://piden.example/",
        "https://global.example/": "https://global.example/es-cl/home",
        "https://puesto.example/": "https://feria.example/tienda/puesto",
    }
    found(session, list(map(Site, ended)), lambda site: Decision(Verdict.SELLER, "", "Pidén", ended_at=ended[site.url]))
    assert {(row.name, row.url.replace("www.", "")) for row in session.scalars(select(MerchantRow))} == {
        ("Pidén", ""),  # a name alone does not hand it a stranger's site
        ("Pidén (piden.example)", "https://piden.example/"),
        ("Pidén (global.example/es-cl)", "https://global.example/es-cl/"),
        ("puesto.example", "https://puesto.example/"),
    }


def test_a_known_merchant_is_not_visited_and_keeps_its_first_source_and_chiles_band(session):
    add_merchant(session, Merchant("Pidén", url := "https://piden.example/"), Origin.LIST, NOW)
    for site in (Site(url, "osm"), Site(url, "tranco", 1000), Site(url, "crux", 50_000), Site(url, "tranco", 1000)):
        assert not discovery.list_sites(session, [site], NOW)[0].is_due
    (row,) = session.execute(select(discovery.popularity()))
    assert (row.source, row.ranked_by, row.band) == ("osm", "crux", 50_000)
    note = Credit().note(discovery.sources_used(session))
    assert ("OpenStreetMap contributors" in note, "CC BY 4.0" in note, "Tranco" in note) == (True, True, False)


def test_a_sample_is_seeded_proportional_and_gives_everyone_a_chance(session):
    bands = [1000] + [5000] * 9 + [None] * 30
    found(session, [Site(f"https://t{n}.example/", "crux", band) for n, band in enumerate(bands)])
    ids = list(session.scalars(select(MerchantRow.id)))
    chosen, draw = draw_sample(session, ids, 8, 1, NOW)
    assert draw_sample(session, ids[::-1], 8, 1, NOW) == (chosen, draw)
    assert [(each.band, each.frame) for each in draw.strata] == [(1000, 1), (5000, 9), (0, 30)]
    assert "40 from the Chrome UX Report" in frame_lines(draw, "en")[0]
    assert "6 de 30 sin tramo" in frame_lines(draw, "es")[1]
    times = Counter(id for seed in range(100) for id in draw_sample(session, ids, 8, seed, NOW)[0])
    assert (times.total(), len(times)) == (800, 40)
    assert max(times.values()) < 36  # 20 are expected
    with pytest.raises(BadInput, match="between 1 and 40"):
        draw_sample(session, ids, 41, 1, NOW)
