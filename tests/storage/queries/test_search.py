from contextlib import suppress
from datetime import date

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from domain.documents import Clause
from domain.errors import BadInput
from storage.queries.search import HITS, search
from storage.summaries.search_terms import parse_search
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


@pytest.mark.parametrize("typed", ["a " * 501, "(" * 9 + "a"])
def test_a_search_past_a_limit_is_refused_and_not_cut(typed):
    with pytest.raises(BadInput, match="at most"):
        parse_search(typed)


def test_alternatives_groups_headings_numbers_and_long_searches(archive):
    story, law = Story(archive), "Rige la Ley Nº19.496."
    titled = [Clause(text, ("Condiciones", heading)) for text, heading in ((DELIVERY, "Reparto"), (law, "Normas"))]
    story.night("2026-01-10", pudu=(ARBITRATION, SHARING), loica=titled, huemul=(DELIVERY,))
    assert texts(story, "arbitro OR socios") == texts(story, "zzz | arbitro | socios") == {ARBITRATION, SHARING}
    assert texts(story, "arbitro OR socios -datos") == texts(story, "tienda arbitro OR socios") == {ARBITRATION}
    assert texts(story, '(tienda socios) OR "datos personales"') == {SHARING}
    assert texts(story, "arbitro OR socios NOT (datos OR tienda)") == set()
    assert texts(story, "ley 19496") == texts(story, "19.496") == texts(story, "normas") == {law}
    assert [place.company.slug for place in story.ask(search, "reparto").hits.items[0].places] == ["loica"]
    assert texts(story, "condiciones") == set()  # the document's title
    assert texts(story, "arbitro " * 40) == {ARBITRATION}
    assert texts(story, "arbitro " * 40 + "socios") == set()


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
    @example("x" * 1000)
    @example("de " * 300)
    @example("words:falla ^falla {words}")
    def check(typed):
        with suppress(BadInput):  # past a stated limit
            assert story.ask(search, typed).hits.page == 1

    check()
    assert len(texts(story, "中文")) == len(texts(story, "back'slash")) == 1
