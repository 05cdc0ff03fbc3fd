from datetime import date

import pytest

from domain.audience import Audience
from domain.errors import BadInput
from domain.law_dates import LAW_DATES, REFORMS
from domain.outcomes import Outcome
from storage.queries.before_after import before_after
from storage.queries.merchants import merchant_profile
from storage.queries.topics import save_topic
from tests.support.pages import ON_SQLITE
from tests.support.stories import FAIR, SHORT_GUARANTEE, Story

SHORT, CATEGORY = (*FAIR[:2], SHORT_GUARANTEE), "legal-guarantee"
EDITED = (*FAIR, "Atendemos de lunes a viernes.")


def courses(answer):
    return {each.company.slug: each.course for each in answer.named.items}


def test_only_merchants_read_on_both_sides_are_compared(archive):
    story = Story(archive)
    story.night("2020-06-01", stale=SHORT)
    first = story.night("2022-01-10", kept=SHORT, moved=SHORT, worse=FAIR, fair=FAIR, gone=SHORT, quiet=FAIR, cut=SHORT)
    story.night("2022-05-10", moved=SHORT, worse=SHORT)
    last = story.night(
        "2023-01-10",
        kept=SHORT,
        moved=FAIR,
        fair=EDITED,
        quiet=FAIR,
        cut=FAIR,
        stale=SHORT,
        new=SHORT,
        gone=Outcome.BLOCKED,
    )
    story.change_version(last["cut"], gaps=["cut-off"])
    with archive.write() as session:
        save_topic(session, "Treinta días", '"30 días"')

    answer, topic = story.ask(before_after, CATEGORY), story.ask(before_after, "treinta-dias")

    assert courses(answer) == courses(topic) == {"kept": "kept", "worse": "gained", "moved": "dropped"}
    # "quiet" was last judged by the old law, which a topic does not mind, and "cut" was not read whole.
    assert (answer.companies, answer.counts.before, answer.counts.after) == (4, 2, 2)
    assert (answer.counts.courses["unknown"], topic.counts.courses["unknown"]) == (2, 1)
    assert courses(story.ask(before_after, CATEGORY, until=date(2022, 12, 31))) == {"moved": "kept", "worse": "gained"}
    assert courses(story.ask(before_after, CATEGORY, within=1000))["stale"] == "kept"

    public = story.ask(before_after, CATEGORY, audience=Audience.PUBLIC)
    assert (courses(public), public.counts) == ({}, None)
    story.review(f"{first['kept']}-2-{CATEGORY}", "confirm")
    assert courses(story.ask(before_after, CATEGORY, audience=Audience.PUBLIC)).keys() <= {"kept", "moved"}
    assert "kept" in courses(story.ask(before_after, CATEGORY, audience=Audience.PUBLIC))
    story.set("kept", withheld=True)
    assert "kept" not in courses(story.ask(before_after, CATEGORY))
    with pytest.raises(BadInput, match="before the day"):
        story.ask(before_after, CATEGORY, until=date(2020, 1, 1))


@ON_SQLITE
def test_gaps_between_copies_are_told_and_quiet_nights_are_none(archive):
    story = Story(archive)
    for day in ("2022-01-10", "2022-02-10", "2022-03-10"):
        story.night(day, pudu=FAIR)
    story.night("2022-04-10", pudu=SHORT)
    for day, text in (("2019-01-10", SHORT), ("2019-02-01", EDITED)):
        story.slot_in("pudu", day, text, source="web-archive")

    (gap,) = story.ask(merchant_profile, "pudu").documents[0].unseen

    assert (gap.since.date(), gap.until.date()) == (date(2019, 2, 1), date(2022, 1, 10))


def test_every_reform_is_marked():
    assert {law.day for law in LAW_DATES} == set(REFORMS)


@ON_SQLITE
def test_the_public_gets_counts_that_tell_on_nobody(archive):
    story, shops = Story(archive), [f"shop{number}" for number in range(10)]
    story.night("2022-01-10", **dict.fromkeys(shops, FAIR))
    story.night("2023-01-10", **dict.fromkeys(shops, EDITED) | dict.fromkeys(shops[:3], SHORT))

    usual = story.ask(before_after, CATEGORY, audience=Audience.PUBLIC)

    assert (usual.counts.after, courses(usual)) == (3, {})
    for narrowed in ({"day": date(2022, 3, 25)}, {"sector": "electronics"}, {"within": 100}):
        assert story.ask(before_after, CATEGORY, audience=Audience.PUBLIC, **narrowed).counts is None
