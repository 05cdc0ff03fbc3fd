"""A merchant with several documents, and texts that count only in part or not at all."""

from datetime import date

import pytest
from sqlalchemy import select, update

from analysis.diff import compare
from domain.outcomes import Outcome
from domain.versions import Source
from storage.models import CheckRow, VersionRow
from storage.models.versions import SightingRow
from storage.queries.categories import current_findings, movements
from storage.queries.merchants import merchant_profile
from storage.queries.nights import night_report, recent_changes
from storage.queries.overview import overview
from storage.queries.rankings import directory, ranking
from storage.queries.redlines import redline
from storage.queries.terms import terms_on
from storage.queries.trends import trend
from storage.queries.wordings import clause_users
from tests.support.nights import DELIVERY, PAYMENT
from tests.support.pages import ON_SQLITE
from tests.support.stories import ARBITRATION, FAIR, SHORT_GUARANTEE, Story, at, market

pytestmark = ON_SQLITE
REWORDED = "Cualquier conflicto nacido de una compra lo resolverá un árbitro que la tienda designará."


def letters(story, slug="pudu"):
    """The grade on the merchant's page, which must be the one in the lists."""
    (listed,) = story.ask(directory, slug).companies.items
    profile = story.ask(merchant_profile, slug)
    assert (profile.status, profile.grade) == (listed.status, listed.grade)
    return profile.status, profile.grade and profile.grade.letter


@pytest.mark.parametrize(
    ("now_says", "day", "effects"),
    [
        (ARBITRATION, "2026-01-11", {"neutral"}),
        (ARBITRATION, "2026-01-13", {"neutral"}),  # the other document was not read that night
        (REWORDED, "2026-01-11", {"neutral", "flagged-edited"}),
        ("Los honorarios del árbitro son de cargo del cliente.", "2026-01-11", {"better", "worse"}),
    ],
)
def test_a_clause_that_moves_to_another_document_is_neither_better_nor_worse(archive, now_says, day, effects):
    story = Story(archive)
    first = story.night("2026-01-09", pudu=(PAYMENT, ARBITRATION, "Abrimos los lunes."))["pudu"]
    story.night("2026-01-10", pudu=(PAYMENT, ARBITRATION))
    story.night("2026-01-10", kind="shipping", pudu=(DELIVERY,))
    last = story.night("2026-01-11", pudu=(PAYMENT,))["pudu"]
    story.night(day, kind="shipping", pudu=(DELIVERY, now_says))

    assert {change.effect for change in story.ask(recent_changes).items[:2]} == effects
    assert story.ask(redline, first, last, compare=compare).effect in effects
    assert story.ask(movements, "arbitraje", 2026).moves.items == ()
    assert letters(story) == ("analysed", "C")


def test_every_graded_document_counts_each_sentence_once_and_privacy_never(archive):
    story = Story(archive)
    story.night("2026-01-10", pudu=FAIR)
    story.night("2026-01-10", kind="privacy", pudu=(PAYMENT,))
    story.night("2026-01-11", kind="privacy", pudu=(PAYMENT, ARBITRATION))
    assert (letters(story), story.ask(current_findings).total) == (("analysed", "A"), 0)
    assert story.ask(night_report).changes.items[0].effect == "neutral"
    assert not story.ask(merchant_profile, "pudu").documents[1].current.text.flagged

    for key, text in (("", SHORT_GUARANTEE), ("verano", ARBITRATION), ("invierno", ARBITRATION)):
        story.night("2026-01-12", kind="promotions", key=key, pudu=(text,))
    assert (letters(story), story.ask(merchant_profile, "pudu").grade.points) == (("analysed", "D"), 9)
    answer = story.ask(terms_on, "pudu", date(2026, 1, 12), "promotions", "verano")
    assert (answer.terms.text.clauses[0].text, answer.other_documents) == (ARBITRATION, ("", "invierno"))


def test_what_was_not_read_whole_gets_no_a(archive):
    story = Story(archive)
    for version in story.night("2026-01-10", pudu=FAIR, huemul=(ARBITRATION,)).values():
        story.change_version(version, gaps=["scanned-pages"])
    assert (letters(story), letters(story, "huemul")) == (("incomplete", None), ("incomplete", "C"))


def test_a_withdrawn_document_stops_counting_and_is_no_clause_dropped(archive):
    story = Story(archive)
    story.night("2026-01-10", pudu=FAIR)
    returns = story.night("2026-01-10", kind="returns", pudu=(SHORT_GUARANTEE,))["pudu"]
    story.night("2026-02-10", pudu=FAIR)
    story.change_version(returns, withdrawn_at=at("2026-02-10"), valid_until=at("2026-02-10"))

    assert letters(story) == ("analysed", "A")
    assert [(p.flagged, p.dropped, p.technical) for p in story.ask(trend).overall.points] == [(1, 0, 0), (0, 0, -1)]
    assert story.ask(terms_on, "pudu", date(2026, 2, 11), "returns").certainty == "withdrawn"


def test_a_copy_with_unchanged_wording_counts_in_its_month_and_on_its_day(archive):
    story = Story(archive)
    story.shop("pudu")
    story.slot_in("pudu", "2025-01-10", (ARBITRATION,), source=Source.FILE)
    with archive.write() as session:
        version = session.scalars(select(VersionRow)).one()
        copy = {"public_id": "f" * 16, "source": "file", "seen_at": at("2025-03-10"), "extractor": "", "capture": {}}
        session.add(SightingRow(document_id=version.document_id, version_id=version.id, **copy))

    assert [point.flagged for point in story.ask(trend).overall.points] == [1, 0, 1]
    days = [story.ask(terms_on, "pudu", date(2025, 3, day)).certainty for day in (9, 10, 11)]
    assert days == ["bracketed", "read", "not-read-since"]


def test_a_page_that_alternates_answers_with_both_texts(archive):
    story = Story(archive)
    other = story.night("2026-01-10", pudu=FAIR)["pudu"]
    story.night("2026-02-10", pudu=(ARBITRATION,))
    story.night("2026-02-11", pudu=Outcome.ALTERNATING)
    with archive.write() as session:
        session.execute(update(CheckRow).values(detail=f"shows the text of version {other}"))
    assert story.ask(terms_on, "pudu", date(2026, 2, 11)).alternative.version.id == other
    assert story.ask(terms_on, "pudu", date(2026, 3, 11)).alternative is None


def test_the_rewording_of_a_dismissed_clause_is_judged_afresh(archive):
    story = Story(archive)
    story.review(story.night("2026-01-10", pudu=(ARBITRATION,))["pudu"] + "-0-access-to-justice", "dismiss")
    story.night("2026-01-11", pudu=(REWORDED,))
    assert story.ask(night_report).worse == 1


def test_a_merchant_no_longer_watched_is_marked_and_leaves_the_rankings(archive):
    story = market(archive)
    story.set("pudu", unlisted_at=at("2026-05-01"))
    assert [each.company.slug for each in story.ask(ranking).companies.items] == ["huemul", "loica"]
    assert story.ask(directory, "pudu").companies.items[0].unlisted
    assert (story.ask(overview).companies, story.ask(overview).flagged) == (2, 0)


def test_the_front_page_and_the_night_give_one_figure(archive):
    story = Story(archive)
    story.night("2026-01-10", pudu=Outcome.BLOCKED, huemul=Outcome.BLOCKED, loica=Outcome.BLOCKED)
    story.set("loica", withheld=True)
    assert story.ask(overview).last_night.not_read == story.ask(night_report).not_read == 2
    story.night("2026-01-10", pudu=Outcome.BLOCKED)
    assert story.ask(overview).last_night.not_read == story.ask(night_report).not_read == 2


def test_names_are_found_as_people_type_them(archive):
    story = market(archive)
    for typed in ("electropudu", "ELECTRO PUDU", "eletro pudú", "www.pudu.example"):
        assert [each.company.slug for each in story.ask(directory, typed).companies.items] == ["pudu"], typed
    assert story.ask(directory, "panadería chincol").companies.total == 0


def test_who_uses_a_clause_ignores_accents_and_tells_of_an_edit(archive):
    story = market(archive)
    bare = SHORT_GUARANTEE.replace("í", "i").replace("ó", "o").rstrip(".")
    assert story.ask(clause_users, bare).uses == story.ask(clause_users, SHORT_GUARANTEE).uses

    edited = SHORT_GUARANTEE.replace("usted", "el cliente")
    story.night("2026-05-10", pudu=(edited,))
    (use,) = story.ask(clause_users, SHORT_GUARANTEE).uses.items
    assert (use.until, use.reworded_as) == (at("2026-05-10"), edited)
