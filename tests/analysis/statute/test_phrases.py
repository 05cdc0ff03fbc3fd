"""The sieve saves work and changes no answer: a phrase finds what its whole pattern finds."""

import gc
import random
from re import _parser

import pytest

from analysis.statute.needs import branches, vocabulary
from analysis.statute.phrases import Phrase, _compiled, spaced
from analysis.statute.rules import RULES
from analysis.statute.sieve import NEEDS
from tests.test_patterns import pieces

TEXTS = 4  # for each alternative of each phrase


def spans(matches):
    return [(match.span(), match.lastgroup) for match in matches]


def all_phrases():
    return sorted((each for each in gc.get_objects() if isinstance(each, Phrase)), key=lambda each: each.wordings)


@pytest.mark.parametrize(
    ("wording", "text"),
    [
        ("gift ?cards?", "una giftcard"),
        ("(?:el |(?<=^ ))uso ~2 acepta*", "uso equivale a aceptar"),
        ("no (?:se |le )?(?:hac|har)* cambios?", "no haremos cambio"),
        ("(?:in)?direct[oa]s", "daños indirectos"),
        ("(?:cobr|pag)(?:a|an) \\d+ %", "pagan 10%"),
        ("plazo de|plazo de entrega|el plazo", "el plazo de entrega y otro plazo de entrega"),
        ("*mos", "vendemos"),
        ("<seller> ~3 <refund>", "la tienda no te devuelve el dinero y el banco lo reembolsa"),
    ],
)
def test_each_kind_of_notation_gets_through_the_sieve(wording, text):
    phrase, words = Phrase(wording), spaced(text)
    assert spans(phrase.finditer(words)) == spans(phrase.pattern.finditer(words)) != []


def test_a_wording_is_not_tried_on_a_text_that_lacks_its_words():
    phrase = Phrase("garantia (?:legal )?meses")
    assert not phrase.possible(spaced("La garantía dura un año.")) & phrase.bits


def test_no_alternative_or_cue_is_lost():
    """An empty alternative, or groups nested too deep, would not split whole."""
    sources = [wording for phrase in all_phrases() for wording in phrase.wordings]
    for source in sources + [wording for wordings in vocabulary().values() for wording in wordings]:
        plain = source.replace("<", "@")
        assert "|".join(branches(plain)) == plain
        assert not any(empty in source for empty in ("||", "|)", "(?:|"))
    assert all(len(rule.cues) <= NEEDS for rule in RULES)


@pytest.mark.slow
def test_every_phrase_finds_what_its_whole_pattern_finds():
    chance, matched = random.Random(0), 0
    for phrase in all_phrases():
        alternatives = branches("|".join(phrase.wordings))
        for tree in [_parser.parse(_compiled(each).pattern) for each in alternatives] * TEXTS:
            words = spaced("".join(pieces(tree, chance)))
            assert spans(phrase.finditer(words)) == spans(phrase.pattern.finditer(words)), words
            matched += bool(phrase.search(words))
    assert matched > 8_000
