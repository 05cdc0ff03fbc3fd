from sqlalchemy import event

from domain.audience import Audience
from storage.queries.categories import current_findings
from storage.queries.overview import overview
from storage.queries.totals import Totals
from storage.queries.trends import trend
from tests.support.stories import ARBITRATION, FAIR, at, market


def test_kept_totals_follow_every_change_and_each_audience(archive):
    story, totals, statements = market(archive), Totals(), []
    event.listen(archive.engine, "before_cursor_execute", lambda *given: statements.append(given[2]))

    def afresh(session):
        return overview(session), trend(session), current_findings(session)

    def kept(session):
        totals.share(session)
        return afresh(session)

    for change in (
        lambda: story.review(f"{story.april['pudu']}-3-access-to-justice", "confirm"),
        lambda: story.night("2026-05-10", huemul=FAIR),
        lambda: story.night("2026-05-11", huemul=(ARBITRATION,)),
        lambda: story.set("huemul", sector="travel"),
        lambda: story.set("huemul", name="Otro nombre"),
        lambda: story.set("huemul", unlisted_at=at("2026-05-12")),
        lambda: story.set("pudu", withheld=True),
        lambda: story.assess("second", phrases={}),
    ):
        change()
        for audience in (Audience.OPERATOR, Audience.PUBLIC):
            assert story.ask(kept, audience=audience) == story.ask(afresh, audience=audience)
    statements.clear()
    story.ask(kept)
    assert not [each for each in statements if "flags" in each or "trend_steps" in each]
