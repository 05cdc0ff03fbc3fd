from datetime import date

import pytest

from domain.errors import BadInput
from letrachica.research.queries import Research
from storage.queries.topics import merchants_with_topic
from tests.support.pages import ON_SQLITE
from tests.support.stories import ARBITRATION, market


def test_a_topic_gives_what_the_category_with_the_same_clauses_gives(archive, database):
    story = market(archive)
    story.night("2026-06-10", pudu=(ARBITRATION.replace("Todo", "Cada"),), newcomer=(ARBITRATION,))
    with Research(db=database) as research:
        topic = research.save_topic("Árbitros", "arbitro OR arbitraje -voluntario")
        by_topic, by_category = research.trend("arbitros"), research.trend("access-to-justice")
        assert (by_topic.topic, by_topic.overall, by_topic.sectors) == (topic, by_category.overall, by_category.sectors)
        assert research.movements("Árbitros", 2026).moves == research.movements("access-to-justice", 2026).moves
        assert (research.topic("arbitros").companies, research.topic("arbitros").years) == (2, (2026,))
        assert len(research.search("compra", category="arbitros").hits.items) == 2
    assert story.ask(merchants_with_topic, topic, date(2026, 2, 1)) == {story.ids["huemul"]: [ARBITRATION]}


@ON_SQLITE
def test_saving_a_topic_loses_no_other(archive, database, cli):
    cli("topic", "IA", "entrenar OR entrenamiento", "--db", database)
    with Research(db=database) as research:
        for name, query, why in (
            ("ia", "otra", "already saved"),
            ("Legal guarantee", "garantia", "name of a category"),
            ("vacío", "-nada", "needs a word"),
            ("¿?", "algo", "needs letters"),
        ):
            with pytest.raises(BadInput, match=why):
                research.save_topic(name, query)
        assert [topic.query for topic in research.topics()] == ["entrenar OR entrenamiento"]
        cli("topic", "ia", "--remove", "--db", database)
        assert research.topics() == ()
