"""Changes that bring no new category, and that a reader must see all the same."""

import pytest
from lxml import html

from domain.documents import Clause
from storage.queries.categories import movements
from storage.queries.nights import night_report
from tests.support.nights import DELIVERY, PAYMENT
from tests.support.pages import ON_SQLITE, client_for, words
from tests.support.stories import ARBITRATION, SHARING, SHORT_GUARANTEE, Story

HARSHER = SHORT_GUARANTEE.replace("usted elige", "la tienda elige")


def test_an_edit_to_a_flagged_clause_comes_right_after_what_got_worse(archive, database):
    story = Story(archive)
    story.night(
        "2026-01-10",
        benign=(PAYMENT, SHORT_GUARANTEE),
        doubtful=(PAYMENT, SHARING),
        hard=(PAYMENT, SHORT_GUARANTEE),
        mixed=(SHORT_GUARANTEE, PAYMENT, ARBITRATION),
        worse=(PAYMENT,),
    )
    new = story.night(
        "2026-02-10",
        benign=(PAYMENT, SHORT_GUARANTEE, DELIVERY),
        doubtful=(PAYMENT, SHARING.replace("promociones", "seguros")),
        hard=(PAYMENT, HARSHER),
        mixed=(HARSHER, PAYMENT),
        worse=(PAYMENT, ARBITRATION),
    )

    night = story.ask(night_report)
    assert [(each.company.slug, each.effect, each.gained, each.kept, each.lost) for each in night.changes.items] == [
        ("worse", "worse", ("access-to-justice",), (), ()),
        ("hard", "flagged-edited", (), ("legal-guarantee",), ()),
        ("mixed", "flagged-edited", (), ("legal-guarantee",), ("access-to-justice",)),
        ("benign", "neutral", (), (), ()),
        ("doubtful", "neutral", (), (), ()),
    ]
    assert (night.worse, night.flagged_edited) == (1, 2)
    assert story.ask(movements, "legal-guarantee", 2026).moves.items == ()
    client = client_for(database)
    page, feed = words(client.get("/noches/ultima/").text), client.get("/categorias/legal-guarantee/feed.xml").text
    assert all(part in page for part in ("Cambió una cláusula señalada Hard", "Garantía legal limitada", HARSHER))
    assert all(part in feed for part in (f"«{HARSHER}»", f"Antes decía: «{SHORT_GUARANTEE}»", "arts. 20 y 21"))

    story.review(f"{new['hard']}-1-legal-guarantee", "dismiss")
    assert story.ask(night_report).flagged_edited == 1


@pytest.fixture
def retitled(archive):
    """The same words gain a finding under their new heading."""
    story = Story(archive)
    old = story.night("2026-01-10", assess=False, pudu=(PAYMENT, Clause(ARBITRATION, heading=("Se aplica",))))
    story.assess(phrases={})
    new = story.night("2026-02-10", assess=False, pudu=(PAYMENT, Clause(ARBITRATION, heading=("No se aplica",))))
    story.assess()
    story.old, story.new = old["pudu"], new["pudu"]
    return story


def test_a_finding_that_comes_with_a_heading_is_the_company_s_change(retitled):
    assert retitled.ask(night_report).changes.items[0].effect == "worse"
    assert [move.added for move in retitled.ask(movements, "access-to-justice", 2026).moves.items] == [True]


@ON_SQLITE
def test_a_change_of_heading_shows_in_the_redline_and_the_timeline(retitled, database):
    client, old, new = client_for(database), retitled.old, retitled.new

    for address, told in ((f"/cambios/{old}/{new}/", "bajo otro título"), (f"/clausulas/{old}-1/", "la puso bajo")):
        page = client.get(address).text
        assert told in words(page)
        assert "No se" in html.fromstring(page).xpath("//ins/text()")
    assert [step["event"] for step in client.get(f"/api/v1/clauses/{new}-0").json()["steps"]] == ["first-seen"]


@ON_SQLITE
def test_a_change_of_heading_shows_on_the_command_line(retitled, database, cli):
    for command in (("redline", retitled.old, retitled.new), ("history", f"{retitled.old}-1")):
        assert "heading: [-Se aplica-]{+No se aplica+}" in cli(*command, "--db", database).stdout
