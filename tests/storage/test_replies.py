from datetime import date

import pytest
from sqlalchemy import select

from domain.errors import BadInput
from storage.models import VersionRow
from storage.queries.review_replies import follow_ups, record_reply
from storage.queries.stamps import merchant_stamps
from storage.replies import Reply, replies_in
from tests.support.nights import DELIVERY, PAYMENT
from tests.support.stories import ARBITRATION, SHARING, Story

TOLD, ANSWERED = date(2026, 1, 11), date(2026, 1, 20)
AFTERWARDS = {
    "unchanged": (DELIVERY, ARBITRATION),
    "still-flagged": (PAYMENT, ARBITRATION.replace("Todo", "Cada")),
    "reworded": (PAYMENT, ARBITRATION.replace("árbitro", "mediador")),
    "removed": (PAYMENT,),
}


def test_a_reply_stays_with_its_clause_and_says_what_became_of_it(archive):
    story = Story(archive)
    story.night("2026-01-10", untold=(ARBITRATION,), **dict.fromkeys(AFTERWARDS, (PAYMENT, ARBITRATION, SHARING)))
    with archive.write() as session:
        for shop in AFTERWARDS:
            record_reply(session, shop, TOLD, ANSWERED)
            record_reply(session, shop, ANSWERED, ANSWERED, "Un borrador.")
            record_reply(session, shop, ANSWERED, ANSWERED, " Lo revisaremos.\r\n\r\nGracias. ")
    new = story.night("2026-02-10", untold=(PAYMENT, ARBITRATION), **AFTERWARDS)

    followed = story.ask(follow_ups)

    answer = Reply(TOLD, ANSWERED, "Lo revisaremos.\nGracias.")
    assert [(each.company.slug, each.sequel, each.reply) for each in followed] == [
        (shop, shop, answer) for shop in sorted(AFTERWARDS)
    ]
    assert [each.changed_in and each.changed_in.id for each in followed] == [
        new["removed"],
        new["reworded"],
        new["still-flagged"],
        None,
    ]
    with archive.read() as session:
        ids = dict(session.execute(select(VersionRow.public_id, VersionRow.id)).all())
        beside = {
            shop: [reply.earlier_wording for reply in replies_in(session, [ids[new[shop]]]).values()] for shop in new
        }
    assert beside == {"unchanged": [False], "still-flagged": [True], "reworded": [True], "removed": [], "untold": []}


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_reply_that_cannot_be_right_is_refused(archive):
    story = Story(archive)
    other = story.night("2026-01-10", pudu=(ARBITRATION,), huemul=(ARBITRATION,), loica=(SHARING,))["huemul"]
    for shop, day, details, cause in [
        ("pudu", ANSWERED, {}, "has not come yet"),
        ("pudu", TOLD, {"answer": " \n"}, "between 1 and"),
        ("pudu", TOLD, {"findings": [f"{other}-0-access-to-justice"]}, "a finding of Huemul"),
        ("loica", TOLD, {}, "no finding that counts"),
    ]:
        with pytest.raises(BadInput, match=cause), archive.write() as session:
            record_reply(session, shop, day, TOLD, **details)
    assert story.ask(follow_ups) == []


def test_only_a_reading_after_the_notice_says_that_the_clause_is_unchanged(archive):
    story, sequels, stamps = Story(archive), [], []
    story.night("2026-01-10", pudu=(ARBITRATION,))
    with archive.write() as session:
        record_reply(session, "pudu", TOLD, TOLD)
    for day in ("2026-01-11", "2026-01-12", "2026-01-13"):
        story.night(day, pudu=(ARBITRATION,))
        sequels += [each.sequel for each in story.ask(follow_ups)]
        stamps += story.ask(lambda session: list(merchant_stamps(session)))
    assert sequels == ["not-read-since", "unchanged", "unchanged"]
    assert stamps[0] != stamps[1] == stamps[2]  # so the static page is written again, once
