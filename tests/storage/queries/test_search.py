from datetime import date

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from domain.errors import BadInput
from storage.queries.search import HITS, search
from tests.support.nights import DELIVERY, GUARANTEE
from tests.support.stories import ARBITRATION, SHARING, SHORT_GUARANTEE, Story, market


def texts(story, q, **filters):
    return {hit.text for hit in story.ask(search, q, **filters).hits.items}


def test_words_phrases_and_exclusions_ignore_accents_and_case(archive):
    story = market(archive)
    assert texts(story, "ARBITRO") == texts(story, "árbitro tienda") == texts(story, "arbitr") == {ARBITRATION}
    assert texts(story, "PAÍS") == {DELIVERY}
    assert texts(story, '"30 dias"') == texts(story, "“30 días”") == texts(story, "falla -meses") == {SHORT_GUARANTEE}
    assert texts(story, '"dias 30"') == texts(story, '"arbitr"') == texts(story, "-falla") == set()


def test_filters(archive):
    story = market(archive)
    assert texts(story, "falla", company="huemul") == {GUARANTEE}
    assert texts(story, "falla", category="legal-guarantee") == {SHORT_GUARANTEE}
    assert texts(story, "datos", sector="finance") == {SHARING}
    assert texts(story, "datos", sector="electronics") == set()
    assert texts(story, "falla", until=date(2026, 3, 9)) == {GUARANTEE}
    assert texts(story, "falla", company="pudu", since=date(2026, 3, 11)) == {SHORT_GUARANTEE}
    assert texts(story, "arbitro", since=date(2026, 3, 11), until=date(2026, 4, 9)) == set()
    with pytest.raises(BadInput, match="after the last"):
        texts(story, "falla", since=date(2026, 4, 9), until=date(2026, 3, 11))
    (hit,) = story.ask(search, "arbitro").hits.items
    assert (hit.companies, [place.company.slug for place in hit.places]) == (2, ["huemul", "pudu"])


def test_pages_hold_every_hit_once(archive):
    story, many = Story(archive), [f"La bodega número {n} abre temprano." for n in range(HITS + 5)]
    story.night("2026-01-10", pudu=many)
    first, second = (story.ask(search, "bodega", page=page).hits for page in (1, 2))
    assert (first.more, second.more) == (True, False)
    assert sorted(hit.text for hit in first.items + second.items) == sorted(many)
    assert texts(story, '"número 7" bodeg') == {many[7]}  # PostgreSQL takes a rare word another way


def test_no_typed_syntax_is_an_error(archive):
    story = market(archive)
    story.night("2026-05-10", odd=("x" * 5000 + " it's a \\ back'slash ½ 中文", "— … —"))
    operators = st.sampled_from(
        ['"', "'", "*", "(", ")", ":", "&", "|", "!", "-", "\\", "\0", " NOT ", " OR ", "NEAR", "falla", " "]
    )

    @settings(max_examples=40)
    @given(st.lists(operators | st.text(max_size=3)).map("".join))
    @example("x" * 5000)
    @example("de " * 3000)
    @example("words:falla ^falla {words}")
    def check(typed):
        assert story.ask(search, typed).hits.page == 1

    check()
    assert len(texts(story, "中文")) == len(texts(story, "back'slash")) == 1
