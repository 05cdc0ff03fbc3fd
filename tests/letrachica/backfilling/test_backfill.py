"""The back-fill against a web archive on loopback."""

import json
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest

from crawler.backfill.store import Backfilled, Plan
from crawler.options import CrawlOptions
from crawler.run import run_spider
from crawler.spiders.backfill import BackfillSpider
from crawler.wayback.index import FIRST_CAPTURE
from crawler.wayback.limits import ArchiveUnavailable, Pace
from letrachica import backfilling
from letrachica.backfilling.store import ArchiveBackfillStore
from letrachica.reviewing.corrections import held
from storage.news import latest_news
from storage.queries.terms import terms_on
from storage.summaries.refresh import refresh
from tests.support.history import rows, settings_of, story
from tests.support.nights import TERMS_URL, Watch
from tests.support.pages import ON_SQLITE
from tests.support.wayback import Wayback
from tests.support.web import CHALLENGE, CLAUSES, Answer, Shop, home_page, html, redirect, terms_page

HOME = "https://pudu.example/"
NAMED = (("Quiénes somos", "Este sitio es de Electro Pudú, que vende en Chile según estos términos."), *CLAUSES)
PARKED = html("<h1>pudu.example</h1><p>This domain is for sale. Buy this domain.</p>", "pudu.example is for sale")
QUICK = Pace(0, 0, 0.3)


def ours(days=5, clauses=NAMED):
    return terms_page(days, clauses=clauses)


@pytest.fixture
def wayback():
    with Wayback() as opened:
        yield opened


@pytest.fixture
def watch(archive):
    watched = Watch(archive)
    watched.sees(*(text for _, text in NAMED))
    return watched


def fill(watch, wayback, months=3, pace=QUICK):
    done = []
    plan = Plan(wayback.url, months, FIRST_CAPTURE, pace)
    store = ArchiveBackfillStore(watch.archive, plan, [watch.id], done.append)
    run_spider(BackfillSpider, CrawlOptions(network="loopback"), store=store, plan=plan)
    refresh(watch.archive)
    return done[0]


def past(archive):
    return story(archive)[:-1]


def test_each_text_is_fetched_once_and_every_capture_is_a_sighting(watch, wayback):
    quiet = dict.fromkeys(("2019-02-01", "2019-02-09", "2020-05-01", "2022-02-01"), ours())
    wayback.add(TERMS_URL, {**quiet, "2021-02-15": PARKED, "2023-02-15": CHALLENGE, "2023-03-20": ours(9)})
    wayback.add(TERMS_URL, {"2026-06-01": ours(20)})  # after our first night

    done = fill(watch, wayback)

    assert past(watch.archive) == [("2019-02-01", "first"), ("2022-02-01", "technical"), ("2023-03-20", "material")]
    assert (done.fetched, done.versions, done.sightings, done.refused) == (4, 3, 2, {"parked": 1, "blocked": 1})
    assert len(wayback.replays) == 4
    changed = rows(watch.archive, "versions")[2]
    assert changed["last_seen_before"].date() == date(2022, 2, 1)
    with watch.archive.read() as session:
        version = terms_on(session, "electro-pudu", date(2024, 1, 1)).terms.version
        assert version.archive_url == f"{wayback.url}/web/20230320120000/{TERMS_URL}"
        assert not latest_news(session, 10, None, None)

    again = fill(watch, wayback, months=1)

    assert (again.fetched, again.versions, again.sightings, len(wayback.replays)) == (0, 0, 0, 4)


@ON_SQLITE
def test_older_home_pages_lead_to_older_and_shorter_terms(watch, wayback):
    first = [
        ("Ventas", "Electro Pudú vende según estos términos y condiciones, que el cliente acepta al comprar."),
        ("Garantía", "El consumidor tiene la garantía legal de la Ley 19.496 durante tres meses desde la compra."),
        ("Responsabilidad", "La empresa responde del incumplimiento de este contrato conforme a la ley."),
        ("Jurisdicción", "El usuario podrá reclamar ante los tribunales competentes según la legislación chilena."),
    ]
    old = f"{HOME}condiciones.php"
    wayback.add(HOME, {"2015-03-01": home_page((old, "Términos y condiciones"))})
    wayback.add(HOME, {"2019-03-01": home_page((TERMS_URL, "Términos y condiciones"))})
    wayback.add(old, dict.fromkeys(("2015-04-01", "2020-04-01"), ours(clauses=first)))
    wayback.add(TERMS_URL, dict.fromkeys(("2018-04-01", "2021-04-01"), ours()))

    done = fill(watch, wayback)

    assert [day for day, _ in past(watch.archive)] == ["2015-04-01", "2018-04-01", "2021-04-01"], done


@ON_SQLITE
@pytest.mark.parametrize("owner", ["Ferretería Lenga SpA, RUT 76.086.428-5,", "www.pudu.cl", "La tienda"])
def test_a_former_owners_terms_are_held_though_they_are_the_oldest(watch, wayback, owner):
    theirs = ours(3, (("Quiénes somos", f"{owner} vende herramientas según estos términos."), *CLAUSES))
    wayback.add(TERMS_URL, {"2012-02-01": theirs, "2013-02-01": theirs, "2015-02-01": PARKED, "2020-02-01": ours()})

    done = fill(watch, wayback)

    assert past(watch.archive) == [("2020-02-01", "first")]
    assert (done.held, len(held(settings_of(watch.archive)))) == (2, 1)


@ON_SQLITE
def test_a_429_pauses_every_request_and_the_index_keeps_its_pace(watch, wayback):
    wayback.add(TERMS_URL, {f"{year}-02-01": ours() for year in range(2016, 2021)})
    refusals = [Answer(status=429)]
    wayback.meddle = lambda path: refusals.pop() if refusals and path.startswith("/web/") else None

    assert fill(watch, wayback, pace=replace(QUICK, index=0.8, after_429=1)).versions == 1
    index, (refused, retried) = ([r.at for r in wayback.seen if r.path.startswith(p)] for p in ("/cdx", "/web"))
    assert retried - refused >= 1
    assert len(index) == 3
    assert index[-1] - index[0] >= 1  # two spacings, less the first connection's delay


@ON_SQLITE
def test_hostile_answers_lose_nothing_and_lead_nowhere(watch, wayback):
    wayback.add(TERMS_URL, {f"{year}-02-01": ours(year - 2000) for year in range(2011, 2019)})
    with Shop() as private:
        hostile = {
            "2012": redirect(f"{private.url}/secret"),
            "2013": redirect(f"{private.url}/web/20130201120000id_/{private.url}/"),
            "2014": redirect(f"/web/20140201120000id_/{TERMS_URL}"),
            "2015": redirect(f"/web/20180201120000id_/{TERMS_URL}"),
            "2016": Answer(ours(16)),  # without Memento-Datetime, so the archive's own page
            "2017": Answer(status=503),
        }
        wayback.meddle = lambda path: hostile.get(path[5:9]) if path.endswith(TERMS_URL) else None
        done = fill(watch, wayback)

    assert not private.seen
    assert [day[:4] for day, _ in past(watch.archive)] == ["2011", "2018"]
    assert done.refused == {"refused-address": 1, "not-found": 2, "too-many-redirects": 1}
    assert len(done.errors) == 2

    wayback.meddle = lambda path: None
    assert fill(watch, wayback).versions == 2


@ON_SQLITE
def test_an_index_without_end_or_an_archive_that_keeps_refusing_is_an_error(watch, wayback):
    wayback.meddle = lambda path: Answer(f"k 20190201120000 {TERMS_URL} text/html 200 AA 1\n\nagain\n")
    assert "without end" in fill(watch, wayback).errors[0]

    wayback.meddle = lambda path: Answer(status=429)
    with pytest.raises(ArchiveUnavailable, match="stay away"):
        fill(watch, wayback, pace=Pace(0, 0, 0))


@ON_SQLITE
def test_the_command_resumes_and_refuses_an_archive_outside_its_network(watch, wayback, cli, database):
    Watch(watch.archive, "Otra Tienda", "https://otra.example/")
    wayback.add(TERMS_URL, {"2019-02-01": ours()})
    command = ("backfill", "--db", database, "--archive", wayback.url, "--delay", "0", "--json")

    assert "outside the public network" in cli(*command, status=2).stderr
    assert "density" in cli(*command, "--density", "often", status=2).stderr
    assert not wayback.seen

    fill(watch, wayback)  # as a run that was cut short after one merchant
    wayback.seen.clear()
    wayback.meddle = lambda path: Answer("AdministrativeAccessControlException", 403)
    first, second = map(json.loads, cli(*command, "--network", "loopback").stdout.splitlines())

    assert (first["resumed"], second["resumed"], second["excluded"]) == (True, False, ["https://otra.example/"])
    assert len(wayback.seen) == 1


def test_the_time_left_is_told_from_the_pace_so_far(monkeypatch):
    said, clock = [], iter([0, 10, 600])
    monkeypatch.setattr(backfilling, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    tally = backfilling._Tally(range(62), SimpleNamespace(say=said.append, advance=lambda *_: None))

    for slug in ("pudu", "huemul"):
        tally.add(Backfilled(slug, slug))

    assert said == ["About 5 hours left."]
