from datetime import date

import pytest

from domain.errors import BadInput
from domain.findings import Tier
from domain.outcomes import Outcome
from domain.taxonomy import categories
from domain.versions import Source
from storage.queries.categories import category_profile, movements
from storage.queries.nights import crawl_health, night_report
from storage.queries.rankings import families, family_members, ranking, sectors
from storage.queries.scope import find_category
from storage.queries.trends import trend
from tests.support.nights import DELIVERY, NO_LIABILITY, PAYMENT
from tests.support.stories import ARBITRATION, FAIR, PHRASES, SHARING, SHORT_GUARANTEE, Story, market


def moves(story, category="access-to-justice", year=2026):
    return [(move.version.company.slug, move.added) for move in story.ask(movements, category, year).moves.items]


def test_only_a_merchants_own_change_adds_or_drops_a_category(archive):
    story = market(archive)
    story.night("2026-05-10", newcomer=(*FAIR, ARBITRATION), reread=FAIR, twice=(*FAIR, ARBITRATION))
    story.slot_in("reread", "2026-05-10", (*FAIR, ARBITRATION), reextracted=True)
    story.night("2026-05-11", twice=(*FAIR, ARBITRATION, "Los honorarios del árbitro los pagará el cliente."))

    assert moves(story) == [("pudu", True), ("huemul", False)]
    assert moves(story, year=2025) == []
    assert story.ask(category_profile, "LPC JUS").years == (2026,)


def test_a_finding_on_words_that_were_already_there_is_not_a_change_for_the_worse(archive):
    story = Story(archive)
    story.night("2026-01-10", assess=False, pudu=(PAYMENT, f"{ARBITRATION} Escríbanos al correo antiguo."))
    story.assess(phrases={})  # as before a rule came into force
    story.night("2026-02-10", pudu=(PAYMENT, f"{ARBITRATION} Escríbanos al correo nuevo."))

    assert story.ask(night_report).changes.items[0].effect == "neutral"
    assert moves(story) == []
    assert story.ask(trend, "access-to-justice").overall.points[-1].technical == 1


def test_a_trend_keeps_real_change_apart_from_the_sample(archive):
    story = market(archive)
    story.night("2026-06-10", pudu=Outcome.BLOCKED, huemul=FAIR, newcomer=(*FAIR, ARBITRATION))

    answer = story.ask(trend, "access-to-justice")

    assert [
        (p.month, p.flagged, p.companies, p.added, p.dropped, p.entered, p.left) for p in answer.overall.points
    ] == [
        ("2026-01", 1, 3, 0, 0, 1, 0),
        ("2026-02", 1, 3, 0, 0, 0, 0),
        ("2026-03", 0, 3, 0, 1, 0, 0),
        ("2026-04", 1, 2, 1, 0, 0, 0),
        ("2026-05", 0, 0, 0, 0, 0, 1),
        ("2026-06", 1, 2, 0, 0, 1, 0),
    ]
    assert answer.overall.points[4].share is None
    assert [(c.nights, c.not_covered) for c in answer.coverage] == [
        (22, 21),
        (28, 27),
        (31, 30),
        (30, 29),
        (31, 31),
        (10, 9),
    ]
    assert [series.sector for series in story.ask(trend, "any", "Finance").sectors] == ["finance"]


def test_a_trend_uses_one_analyzer_for_every_month(archive):
    story = market(archive)
    story.assess("second", {**PHRASES, "Despachamos": ("external-risk", Tier.LIKELY)})

    answer = story.ask(trend, "external-risk")

    assert answer.analyzer == "second"
    assert [(point.flagged, point.added, point.technical) for point in answer.overall.points] == [(2, 0, 0)] * 4


def test_imported_history_extends_a_trend_backwards(archive):
    story = Story(archive)
    story.night("2026-01-10", pudu=FAIR)
    story.slot_in("pudu", "2025-09-10", FAIR, source=Source.OPEN_TERMS_ARCHIVE)
    story.slot_in("pudu", "2025-11-10", (*FAIR, ARBITRATION), source=Source.OPEN_TERMS_ARCHIVE)
    points = story.ask(trend, "access-to-justice").overall.points
    assert [(point.flagged, point.companies) for point in points] == [(0, 1), (0, 1), (1, 1), (0, 0), (0, 1)]
    assert moves(story, year=2025) == [("pudu", True)]
    assert moves(story) == []  # the seam with our own crawl is not a clause dropped


def test_the_worst_come_first_and_no_sector_is_ranked_on_a_handful(archive):
    story = Story(archive)
    story.shop("lone", "travel")
    story.shop("worst", "Electronics")
    shops = {f"shop{n}": FAIR for n in range(8)}
    story.night(
        "2026-01-10",
        **shops,
        worst=(ARBITRATION, NO_LIABILITY),
        bad=(NO_LIABILITY, SHARING),
        lone=(ARBITRATION,),
        down=Outcome.BLOCKED,
    )

    ranked = story.ask(ranking, "electronics").companies.items

    assert [(each.company.slug, each.grade and each.grade.categories) for each in (*ranked[:2], ranked[-1])] == [
        ("worst", ("access-to-justice", "liability-limit")),
        ("bad", ("liability-limit",)),
        ("down", None),
    ]
    assert [(each.key, each.graded, each.mean_points) for each in story.ask(sectors)] == [
        ("electronics", 10, 1.2),
        ("travel", 1, None),
    ]
    assert [series.ranked for series in story.ask(trend).sectors] == [True, False]


def test_a_night_leads_with_what_got_worse_and_names_what_we_could_not_check(archive):
    story = market(archive)
    story.night(
        "2026-04-12",
        huemul=(*FAIR, SHARING),
        pudu=(PAYMENT, DELIVERY, SHORT_GUARANTEE),
        loica=(PAYMENT, SHARING, NO_LIABILITY),
    )

    last, april = story.ask(night_report), story.ask(night_report, date(2026, 4, 10))

    effects = [(version.company.slug, version.effect) for version in last.changes.items]
    assert effects == [("loica", "worse"), ("huemul", "possibly-worse"), ("pudu", "better")]
    assert (last.worse, last.changes.items[0].quote) == (1, NO_LIABILITY)
    assert [(each.company.slug, each.outcome) for each in april.failures.items] == [("loica", "blocked")]
    assert (april.read, april.not_read, april.not_tried) == (2, 1, 0)
    assert [(each.runs, each.read, each.not_read) for each in story.ask(crawl_health).items[:3]] == [
        (1, 3, 0),
        (0, 0, 0),
        (1, 2, 1),
    ]


def test_near_identical_terms_form_a_family(archive):
    story, template = Story(archive), (*FAIR, ARBITRATION, NO_LIABILITY)
    story.night("2026-01-10", uno=("Bienvenido a Tienda Uno.", *template), other=(PAYMENT, SHARING))
    story.night("2026-02-10", dos=("Bienvenido a Bazar Dos.", *template))

    (family,) = story.ask(families).items

    assert [each.company.slug for each in story.ask(family_members, family.key).companies.items] == ["uno", "dos"]
    story.set("uno", withheld=True)
    assert story.ask(families).items == ()


@pytest.mark.parametrize("typed", ["access-to-justice", "arbitraje", "Arbitration", "ARBITRAJE OBLIGATORIO"])
def test_a_category_is_found_by_the_words_that_the_pages_show(typed):
    assert find_category(typed).slug == "access-to-justice"


def test_every_category_answers_to_its_names_and_a_vague_word_to_none():
    for each in categories().values():
        assert find_category(each.name_es) == find_category(each.name_en) == each
    with pytest.raises(BadInput, match=r"several categories.*unilateral-change"):
        find_category("unilateral")
    with pytest.raises(BadInput, match="unknown category"):
        find_category("traje")
