"""What the public is shown, on every page, feed, JSON answer and report."""

import json

import pytest
from lxml import etree
from sqlalchemy import update

from domain.audience import Audience
from domain.errors import LetraChicaError
from domain.outcomes import Outcome
from letrachica.publishing import site
from letrachica.settings import load_settings
from reports.site.folder import RECORD
from storage.models import CaptureRow, CheckRow, DocumentRow
from storage.queries.categories import movements, prevalence
from storage.queries.nights import night_report
from storage.queries.trends import trend
from tests.reports.site.test_site import contents
from tests.support.pages import ON_SQLITE, TOKEN, client_for, words
from tests.support.stories import ARBITRATION, FAIR, SHARING, SHORT_GUARANTEE, Story, market

pytestmark = ON_SQLITE
PUBLIC_URL = "https://observatorio.example/"
PROXIED = {"X-Forwarded-For": "192.0.2.7"}


@pytest.mark.parametrize(
    ("settings", "headers", "letter"),
    [
        ({}, {}, "C"),
        ({}, PROXIED, None),
        ({"host": "0.0.0.0"}, {}, None),
        ({"allowed_hosts": "datos.example"}, {}, None),
        ({"public_url": PUBLIC_URL}, {}, None),
        ({"public_url": PUBLIC_URL}, {"Authorization": "Bearer wrong"}, None),
        ({"public_url": PUBLIC_URL}, {"Authorization": f"Bearer {TOKEN}"}, "C"),
        ({"public_url": PUBLIC_URL, "publish_provisional": True}, PROXIED, "C"),
    ],
)
def test_who_gets_the_working_copy(archive, database, settings, headers, letter):
    Story(archive).night("2026-01-10", pudu=(ARBITRATION,))
    page = client_for(database, token=TOKEN, **settings).get("/empresas/pudu/", headers=headers)
    assert (f"Nota {letter}, provisional" if letter else "En revisión") in words(page.text)
    assert ("Un motivo en castellano" in page.text) == bool(letter)


def test_nothing_ties_an_unreviewed_finding_to_a_name(archive, database, tmp_path):
    story = market(archive)
    site.report(load_settings(db=database, public_url=PUBLIC_URL, site_english=False), tmp_path / "site")
    client, april = client_for(database, public_url=PUBLIC_URL), story.april["pudu"]
    answers = {path: body.decode(errors="replace") for path, body in contents(tmp_path / "site").items()}
    for path in (
        *(
            "companies/pudu/terms?day=2026-04-10",
            f"clauses/{april}-3",
            f"wordings/{april}-3",
            "lookup?url=pudu.example",
        ),
        *(f"changes/{story.first['pudu']}/{april}", "findings", "findings?company=pudu", "findings?unreviewed=true"),
        *("search?q=arbitro&category=access-to-justice", "sectors/electronics", "trends/arbitraje?sector=electronics"),
    ):
        answer = client.get(f"/api/v1/{path}")
        assert answer.status_code == 200, path
        answers[f"{path}.json"] = answer.text
    for path in ("empresas/pudu/informe.html", "feed.xml", "categorias/access-to-justice/feed.xml"):
        answers[f"served/{path}"] = client.get(f"/{path}").text

    signs = ("Un motivo", "Empeoró", "Mejoró", '"worse"', '"better"', "<mark>", "Nota D:", "agregó una", "castellano.")
    for path, text in answers.items():
        assert not [sign for sign in signs if sign in text and f'"{sign[1:-1]}":0' not in text], path
        if path.endswith((".json", ".xml")) and "pudu" in text.lower() and path != "index.json":
            assert "access-to-justice" not in text, path
    assert client.get(f"/api/v1/findings/{april}-3-access-to-justice").status_code == 404
    ranked = json.loads(answers["ranking/index.json"])["companies"]["items"]
    assert [(each["company"]["slug"], each["status"], each["counted"] + each["possible"]) for each in ranked] == [
        ("huemul", "analysed", 0),
        ("loica", "analysed", 0),
        ("pudu", "in-review", 0),
    ]
    assert ARBITRATION in answers[f"versiones/{april}/index.html"]
    totals = json.loads(answers["tendencias/access-to-justice/index.json"])
    assert not totals["sectors"]
    assert not [point for point in totals["overall"]["points"] if point["flagged"] or point["added"]]
    assert not json.loads(answers["index.json"])["commonest"]


def test_a_confirmation_publishes_the_grade_and_corrects_the_feed(archive, database):
    story = Story(archive)
    story.night("2026-01-10", pudu=FAIR)
    version = story.night("2026-01-11", pudu=(*FAIR, ARBITRATION, SHARING))["pudu"]
    client = client_for(database, public_url=PUBLIC_URL)

    def updated():
        return etree.fromstring(client.get("/feed.xml").content).xpath("//*[local-name()='updated']/text()")

    assert updated() == ["2026-01-11T07:00:00Z"] * 2
    story.review(f"{version}-3-access-to-justice", "confirm")

    assert story.ask(movements, "arbitraje", 2026, audience=Audience.PUBLIC).added == 1
    page = words(client.get("/empresas/pudu/").text)
    assert all(said in page for said in ("Nota C: ", "Empeoró", "Lo más grave", "Lo que te da la ley", "SERNAC"))
    assert "Posible" not in page
    assert min(updated()) > "2026-01-11T07:00:00Z"


@pytest.mark.parametrize("confirmed", [0, 1])
def test_reviewing_one_side_of_an_edit_makes_it_neither_better_nor_worse(archive, confirmed):
    story = Story(archive)
    texts = (ARBITRATION, ARBITRATION.replace("Todo", "Cada"))
    versions = [story.night(f"2026-01-1{n}", pudu=(text,))["pudu"] for n, text in enumerate(texts)]
    story.review(f"{versions[confirmed]}-0-access-to-justice", "confirm")
    (change,) = story.ask(night_report, audience=Audience.PUBLIC).changes.items
    assert change.effect == ("neutral", "flagged-edited")[confirmed]


def test_a_sectors_figure_is_public_only_if_it_points_at_nobody(archive):
    story = Story(archive)

    def figures():
        series = story.ask(trend, "arbitraje", audience=Audience.PUBLIC).sectors
        return [(point.flagged, point.companies) for each in series for point in each.points]

    shops = {f"shop{n}": (ARBITRATION,) for n in range(10)}
    story.night("2026-01-10", **shops)
    story.night("2026-02-10", **shops, clean=FAIR)
    assert figures() == []  # all that are in review have it
    story.night("2026-02-11", other=(SHORT_GUARANTEE,))
    assert figures() == [(0, 0), (10, 12)]
    story.night("2026-02-12", shop0=FAIR, shop1=FAIR)
    assert figures() == []  # few are in review


def test_the_markets_totals_leave_out_the_merchants_in_review_that_they_would_tell_on(archive):
    story = Story(archive)

    def figures():
        now, months = (story.ask(*asked, audience=Audience.PUBLIC) for asked in ((prevalence,), (trend, "arbitraje")))
        (having,) = (each.companies for each in now.categories if each.category.slug == "access-to-justice")
        return (having, now.graded), (months.overall.points[-1].flagged, months.overall.points[-1].companies)

    story.night("2026-01-10", **{f"clean{n}": FAIR for n in range(10)}, pudu=(ARBITRATION,))
    assert figures() == ((0, 10), (0, 10))  # the one in review
    story.night("2026-01-11", **{f"shop{n}": (ARBITRATION,) for n in range(9)})
    assert figures() == ((0, 10), (0, 10))  # all that are in review have it
    story.night("2026-01-12", other=(SHORT_GUARANTEE,))
    assert figures() == ((10, 21), (10, 21))
    version = story.night("2026-01-13", clean0=(*FAIR, ARBITRATION))["clean0"]
    assert figures() == ((10, 20), (10, 20))  # the month's only change
    story.review(f"{version}-3-access-to-justice", "confirm")
    assert figures() == ((11, 21), (11, 21))


def test_no_page_has_a_private_capture_or_the_text_of_an_error(archive, database, tmp_path):
    story = Story(archive)
    version = story.night("2026-01-10", pudu=FAIR)["pudu"]
    story.night("2026-01-11", pudu=Outcome.UNREACHABLE)
    with archive.write() as session:
        session.execute(update(CaptureRow).values(private=True, file_name="secreto.html"))
        session.execute(update(CheckRow).values(detail="/home/secreto"))
        session.execute(update(DocumentRow).values(last_detail="/home/secreto"))
    site.report(load_settings(db=database), tmp_path / "site")
    client = client_for(database)

    assert not [path for path, body in contents(tmp_path / "site").items() if b"secreto" in body or "evidencia" in path]
    assert client.get(f"/versiones/{version}/evidencia-1.html").status_code == 404
    assert "secreto" not in client.get("/api/v1/nights/last").text + client.get("/api/v1/lookup?url=pudu.example").text
    assert story.ask(night_report).failures.items[0].detail == "/home/secreto"


def test_withholding_clears_each_site_at_once_and_keeps_its_audience(archive, database, tmp_path):
    market(archive)
    site.report(load_settings(db=database, public_url=PUBLIC_URL, site_english=False, site_pdfs=False), tmp_path / "a")

    site.withhold("huemul", settings=load_settings(db=database))

    left = contents(tmp_path / "a")
    assert not [path for path, body in left.items() if b"huemul" in body.lower() or path.startswith("en/")]
    assert "En revisión" in left["empresas/pudu/index.html"].decode()


def test_a_site_that_cannot_be_updated_keeps_the_merchant_in_no_other(archive, database, tmp_path):
    Story(archive).night("2026-01-10", pudu=FAIR, huemul=FAIR)
    settings = load_settings(db=database, site_english=False, site_pdfs=False)
    for name in "ab":
        site.report(settings, tmp_path / name)
    (tmp_path / "a" / RECORD).write_text("damaged" * 100)

    with pytest.raises(LetraChicaError, match="not updated"):
        site.withhold("huemul", settings=settings)
    assert not [path for path, body in contents(tmp_path / "b").items() if b"huemul" in body.lower()]
