import pytest

from domain.errors import BadInput, NotInArchive
from domain.findings import Tier
from storage.queries.categories import current_findings, movements
from storage.queries.merchants import merchant_profile
from storage.queries.rankings import ranking
from tests.support.nights import PAYMENT
from tests.support.stories import ARBITRATION, SHARING, Story


@pytest.fixture
def story(archive):
    story = Story(archive)
    first = story.night("2026-01-10", pudu=(ARBITRATION, SHARING), huemul=(ARBITRATION,))["pudu"]
    story.likely, story.possible = f"{first}-0-access-to-justice", f"{first}-1-data-sharing"
    return story


def counted(story, slug="pudu"):
    """The grade's categories, which the company's page and the ranking work out apart."""
    categories = story.ask(merchant_profile, slug).grade.categories
    assert [each.grade.categories for each in story.ask(ranking).companies.items if each.company.slug == slug] == [
        categories
    ]
    return categories


def test_a_review_binds_one_merchant_unless_extended_and_the_latest_stands(story):
    story.review(story.likely, "dismiss", note="Es voluntario.")
    assert (counted(story), counted(story, "huemul")) == ((), ("access-to-justice",))
    story.review(story.likely, "dismiss", all_merchants=True)
    assert counted(story, "huemul") == ()
    story.review(story.likely, "confirm")
    assert (counted(story), counted(story, "huemul")) == (("access-to-justice",), ())


def test_a_confirmed_finding_counts_and_stays_when_a_new_model_misses_it(story):
    story.review(story.possible, "confirm", note="Sin consentimiento.", reviewer="Equipo jurídico")
    story.assess("forgetful", phrases={})

    (found,) = story.ask(current_findings).items

    assert counted(story) == ("data-sharing",)
    assert (found.finding.id, found.finding.evidence, found.finding.confidence) == (story.possible, SHARING, None)
    assert (found.finding.review.note, found.finding.article) == ("Sin consentimiento.", "Ley 19.496, art. 16 g)")
    assert story.review(story.possible, "dismiss").finding.review.decision == "dismiss"
    assert counted(story) == ()


def test_a_dismissal_outlives_reanalysis_and_later_versions(story):
    story.review(story.likely, "dismiss")
    story.night("2026-02-10", assess=False, pudu=(PAYMENT, ARBITRATION, SHARING))
    story.assess("second")
    assert counted(story) == ()
    assert [each.finding.category for each in story.ask(current_findings, "pudu", unreviewed=True).items] == [
        "data-sharing"
    ]


def test_a_relabelled_finding_appears_once_whatever_a_new_model_says(story):
    relabelled = story.review(story.likely, "relabel", category="nod").finding
    assert (relabelled.category, relabelled.review.relabelled_from) == ("rights-obstacle", "access-to-justice")
    assert counted(story) == ("rights-obstacle",)
    story.assess("second", phrases={"árbitro": ("rights-obstacle", Tier.POSSIBLE)})
    assert [(each.finding.category, each.finding.counted) for each in story.ask(current_findings, "pudu").items] == [
        ("rights-obstacle", True)
    ]


def test_rewording_a_reviewed_clause_neither_adds_nor_drops_its_category(story):
    story.review(story.likely, "dismiss")
    story.review(story.possible, "relabel", category="bad-faith")
    story.night("2026-02-10", pudu=(ARBITRATION.replace("Todo", "Cada"), SHARING.replace("Podemos", "Podremos")))
    assert [story.ask(movements, slug, 2026).moves.total for slug in ("access-to-justice", "bad-faith")] == [0, 0]


def test_bad_reviews_are_refused(story):
    for decision, details in [
        ("approve", {}),
        ("relabel", {}),
        ("confirm", {"category": "ltd"}),
        ("relabel", {"category": "access-to-justice"}),
        ("relabel", {"category": "nothing"}),
        ("confirm", {"note": "x" * 2001}),
    ]:
        with pytest.raises(BadInput):
            story.review(story.likely, decision, **details)
    with pytest.raises(NotInArchive):
        story.review(story.likely.replace("access-to-justice", "indemnity"), "confirm")
    assert story.ask(current_findings, unreviewed=True).total == 3
