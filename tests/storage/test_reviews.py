import pytest
from sqlalchemy import select, update

from domain.clock import now
from domain.errors import BadInput, NotInArchive
from domain.findings import Tier
from storage.models import ClauseRow, ReviewRow
from storage.queries.categories import current_findings, movements
from storage.queries.merchants import merchant_profile
from storage.queries.rankings import ranking
from storage.queries.review_queue import Remaining, review_queue
from storage.queries.reviewing import add_finding, find_place, last_action, undo
from storage.reviews import add_reviews, reviewed_findings
from tests.support.nights import PAYMENT
from tests.support.stories import ARBITRATION, SHARING, SHORT_GUARANTEE, Story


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


def test_rewording_brings_a_dismissed_finding_back_and_does_not_drop_one_that_a_person_saw(story):
    story.review(story.likely, "dismiss")
    story.review(story.possible, "relabel", category="bad-faith")
    story.night("2026-02-10", pudu=(ARBITRATION.replace("Todo", "Cada"), SHARING.replace("Podemos", "Podremos")))
    assert [story.ask(movements, slug, 2026).moves.total for slug in ("access-to-justice", "bad-faith")] == [1, 0]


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


def states(story):
    """What the first clause's page says of each finding."""
    clause = story.ask(merchant_profile, "pudu").documents[0].current.text.clauses[0]
    return {f.category: f.review and (f.review.decision, f.review.relabelled_to) for f in clause.findings}


FIRST, SECOND, THIRD = "access-to-justice", "rights-obstacle", "consumer-law"


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("decisions", "expected"),
    [
        ([(FIRST, "relabel", THIRD)], {FIRST: ("relabel", THIRD), THIRD: ("confirm", None)}),
        ([(SECOND, "relabel", THIRD)], {FIRST: ("relabel", THIRD), THIRD: ("confirm", None)}),
        ([(FIRST, "dismiss", None)], {FIRST: ("dismiss", None)}),
        ([(SECOND, "dismiss", None)], {FIRST: ("dismiss", None)}),
        ([(FIRST, "confirm", None)], {FIRST: ("confirm", None)}),
        ([(SECOND, "relabel", FIRST)], {FIRST: ("confirm", None)}),
        ([(SECOND, "confirm", None), (FIRST, "dismiss", None)], {FIRST: ("dismiss", None)}),
        ([(SECOND, "relabel", THIRD), (FIRST, "confirm", None)], {FIRST: ("confirm", None)}),
    ],
)
def test_after_a_relabelling_the_last_decision_on_either_label_is_all_that_stands(story, decisions, expected):
    story.review(story.likely, "relabel", category=SECOND)
    for label, decision, category in decisions:
        story.review(story.likely.replace(FIRST, label), decision, category=category)
    assert states(story) == expected


def test_a_release_s_dismissal_of_the_new_label_leaves_no_word_of_it(story):
    story.review(story.likely, "relabel", category=SECOND)
    with story.archive.write() as session:
        place = find_place(session, story.likely.removesuffix(f"-{FIRST}"))
        row = {"merchant_id": place.merchant.id, "normal_hash": place.normal_hash, "reviewed_at": now()}
        add_reviews(session, [ReviewRow(category=SECOND, decision="dismiss", **row)])
    assert states(story) == {FIRST: ("dismiss", None)}


def test_a_missed_finding_counts_until_it_is_undone(story):
    clause = story.likely.removesuffix(f"-{FIRST}")
    with story.archive.write() as session:
        with pytest.raises(BadInput, match="not in the clause"):
            add_finding(session, clause, THIRD, now(), quote="otras palabras")
        added = add_finding(session, clause, THIRD, now(), quote="LA TIENDA  designará", reviewer="Equipo").finding
    assert (added.evidence, added.source) == ("la tienda designará", "review")
    assert THIRD in counted(story)
    with story.archive.write() as session:
        assert last_action(session, reviewer="Otro") is None
        undo(session, last_action(session, finding=added.id).id)
    assert THIRD not in counted(story)


def test_a_clause_is_not_shown_among_those_of_another_section(story):
    story.night("2026-01-11", loica=(PAYMENT, ARBITRATION, SHORT_GUARANTEE))
    with story.archive.write() as session:
        session.execute(update(ClauseRow).filter_by(position=0).values(heading=["Pagos"]))
    (asked,) = story.ask(review_queue, "loica", category=FIRST).pending.items
    assert (asked.context.before, asked.context.after) == ((), (SHORT_GUARANTEE,))


def test_the_queue_leads_with_what_releases_grades_and_asks_once_for_a_shared_wording(story):
    story.shop("flores", "flowers")
    shops = {"loica": (SHORT_GUARANTEE, ARBITRATION), "flores": (ARBITRATION,), "chucao": (PAYMENT,)}
    story.review(f"{story.night('2026-01-11', **shops)['flores']}-0-{FIRST}", "confirm")

    queue = story.ask(review_queue)

    assert [(each.finding.category, each.merchants, each.releases) for each in queue.pending.items] == [
        (FIRST, 3, 2),
        ("legal-guarantee", 1, 0),
        ("data-sharing", 1, 0),
    ]
    assert queue.remaining == Remaining(decisions=2, optional=1, waiting=3, reviewed=2)
    assert queue.pending.items[1].context.after == (ARBITRATION,)
    assert len(queue.pending.items[0].sharers) == 2
    assert story.ask(review_queue, sector="flowers").remaining == Remaining(0, 0, 0, 1)

    story.review(queue.pending.items[0].finding.id, "dismiss", same_wording=True)
    assert story.ask(review_queue).remaining == Remaining(decisions=1, optional=1, waiting=1, reviewed=4)
    assert counted(story, "flores") == (FIRST,)
    with story.archive.write() as session:
        assert undo(session, last_action(session).id).merchants == 3
    assert story.ask(review_queue) == queue


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_reading_one_merchants_findings_does_not_go_through_the_others_reviews_of_its_template(story):
    def steps_to_read(session):
        steps = []
        session.connection().connection.set_progress_handler(lambda: steps.append(1), 1)
        session.execute(select(reviewed_findings([1, 2]))).all()
        session.connection().connection.set_progress_handler(None, 0)
        return len(steps)

    story.review(story.likely, "confirm")
    alone = story.ask(steps_to_read)
    story.night("2026-01-11", **{f"tienda-{number}": (ARBITRATION,) for number in range(12)})
    story.ask(review_queue)
    story.review(story.likely, "confirm", same_wording=True)
    assert story.ask(steps_to_read) < 3 * alone
