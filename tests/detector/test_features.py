import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.features import learn_vocabulary, read_passages
from detector.grams import FAMILY_SHIFT, Family, cut, tokenise
from detector.lexicon import Lexicon, load_lexicon
from domain.text import fold
from tests.detector.clauses import ROWS

LEXICON = load_lexicon("es")
VOCABULARY = learn_vocabulary(read_passages([row.text for row in ROWS], LEXICON))


def row(text, *others):
    return VOCABULARY.rows(read_passages([text, *others], LEXICON))[0][[0]].toarray()


def ids(family, *sentences):
    return {int(each) for each in cut([*map(tokenise, sentences)], LEXICON).ids if each >> FAMILY_SHIFT == family}


def test_case_accents_and_unicode_form_do_not_matter():
    text = "La tienda no será responsable por ningún daño."
    assert row(text).any()
    for spelling in (text.upper(), unicodedata.normalize("NFD", text), "La tienda no sera responsable por ningun dano"):
        assert np.array_equal(row(spelling), row(text))


@given(st.text(max_size=80), st.lists(st.text(max_size=40), max_size=3))
def test_a_row_is_bounded_and_independent_of_its_batch(text, others):
    alone = row(f"{text} tribunales")
    assert np.allclose(alone, row(f"{text} tribunales", *others), atol=1e-6)
    assert np.linalg.norm(alone) <= 1


def test_no_gram_crosses_a_sentence():
    first, second = "no somos responsables", "los precios pueden cambiar"
    for family in (Family.WORDS, Family.PAIRS, Family.CONCEPTS):
        assert ids(family, first, second) == ids(family, first) | ids(family, second)


def test_synonyms_share_their_concepts_and_not_their_words():
    one, other = "la tienda queda eximida", "la empresa queda exonerada"
    assert ids(Family.CONCEPTS, one) == ids(Family.CONCEPTS, other) != set()
    assert ids(Family.WORDS, one) != ids(Family.WORDS, other)


def test_unknown_words_dilute_the_known_ones():
    assert np.linalg.norm(row("tribunales zqxw kjhgf mnbvc ytrew")) < np.linalg.norm(row("tribunales de la ciudad"))


def test_ids_are_those_that_saved_models_were_trained_with():
    """A change here needs a new `FORMAT`, and the shipped models rebuilt."""
    passages = read_passages(["No respondemos por daños."], LEXICON)
    assert (len(passages.ids), int(passages.ids.sum(dtype=np.uint64))) == (70, 63986724691)


def test_the_longest_entry_of_the_lexicon_wins():
    lexicon = Lexicon({"arbitr*": "arbitration", "arbitrar*": "whim", "arbitrio": "will"})
    assert [*map(lexicon.concept, ["arbitraje", "arbitraria", "arbitrio", "arbol"])] == [
        "arbitration",
        "whim",
        "will",
        "",
    ]


@pytest.mark.parametrize("language", ["es", "en"])
def test_every_entry_of_a_lexicon_can_match(language):
    lexicon = load_lexicon(language)
    for entry, name in lexicon.entries.items():
        assert entry == fold(entry)
        assert lexicon.concept(entry.replace("*", "zz")) == name
