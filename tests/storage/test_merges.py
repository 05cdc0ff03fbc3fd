import pytest

from domain.errors import BadInput
from domain.merchants import Merchant, Origin
from letrachica.merchants.editing import pause_merchant
from letrachica.merchants.merging import merge_merchants, proposed_merges, unmerge_merchant
from letrachica.nightly.selection import Candidate, enrol
from letrachica.research.studies import StudyRequest, obtain_study
from storage.documents import document_of
from storage.queries.merchants import lookup, merchant_profile
from storage.queries.stamps import merchant_stamps
from storage.queries.trends import trend
from storage.summaries.refresh import refresh
from tests.support.history import settings_of
from tests.support.stories import ARBITRATION, FAIR, SHARING, SHORT_GUARANTEE, Story


@pytest.fixture
def story(archive):
    story = Story(archive)
    template = dict.fromkeys(("uno", "dos", "tres", "cuatro"), FAIR)
    story.night(
        "2026-01-10", pudu=(ARBITRATION,), pudu2=(ARBITRATION,), loica=(SHARING,), degu=(SHORT_GUARANTEE,), **template
    )
    return story


def proposed(story):
    return [(row["merchant"], row["into"], *row["evidence"]) for row in proposed_merges(settings_of(story.archive))]


def test_proposals_leave_out_templates_and_different_companies(story):
    assert proposed(story) == [("pudu2", "pudu", "same-terms")]
    for slug, rut in {"pudu": "76.000.001-9", "pudu2": "76.000.002-7", "loica": "76.000.001-9"}.items():
        story.set(slug, rut=rut)
    with story.archive.write() as session:
        document_of(session, story.ids["degu"], "terms").url = merchant_profile(session, "uno").url + "legal"
    assert proposed(story) == [("pudu", "loica", "rut"), ("degu", "uno", "redirect")]


def test_a_merge_keeps_both_histories_counts_one_and_can_be_undone(story):
    archive, settings = story.archive, settings_of(story.archive)
    refresh(archive)
    with archive.read() as session:
        before, stamps = merchant_profile(session, "pudu2"), set(merchant_stamps(session))
    merge_merchants(settings, "pudu2", "pudu")
    with archive.read() as session:
        old, kept = merchant_profile(session, "pudu2"), merchant_profile(session, "pudu")
        assert (old.documents, old.merged_into, kept.absorbed) == (before.documents, kept.company, (old.company,))
        assert lookup(session, old.url).company == kept.company
        assert {each.slug for each in set(merchant_stamps(session)) - stamps} == {"pudu", "pudu2"}
    assert enrol(archive, [Candidate(Merchant("Pudú 2", old.url), Origin.LIST)]) == [story.ids["pudu"]]
    assert proposed(story) == []
    with pytest.raises(BadInput, match="was merged into pudu"):
        merge_merchants(settings, "pudu", "pudu2")
    with pytest.raises(BadInput, match="was merged into pudu"):
        pause_merchant(settings, "pudu2", False)
    # It was merged today, and the study is of an earlier day.
    _, study = obtain_study(archive, StudyRequest(sample=7, seed=3))
    assert (len(study.members), study.draw.seed, sum(study.draw.origins.values())) == (7, 3, 7)
    assert "pudu2" not in {member.slug for member in study.members}
    unmerge_merchant(settings, "pudu2")
    with archive.read() as session:
        again = merchant_profile(session, "pudu2")
    assert (again.unlisted, again.merged_into, proposed(story)) == (False, None, [])


def test_a_trend_counts_a_merged_business_once_and_keeps_its_earlier_months(archive):
    story = Story(archive)
    story.night("2026-01-10", vieja=(ARBITRATION,), otra=FAIR)
    story.night("2026-02-10", vieja=(ARBITRATION,), nueva=(ARBITRATION,), otra=FAIR)
    story.night("2026-03-10", vieja=(ARBITRATION,), nueva=FAIR, otra=FAIR)
    refresh(archive)

    def months():
        with archive.read() as session:
            return [(point.companies, point.flagged, point.dropped) for point in trend(session).overall.points]

    assert months() == [(2, 1, 0), (3, 2, 0), (3, 1, 1)]
    merge_merchants(settings_of(archive), "vieja", "nueva")
    assert months() == [(2, 1, 0), (2, 1, 0), (2, 0, 1)]
