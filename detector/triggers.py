"""The words of a passage that weigh most towards a category."""

import re
from collections.abc import Sequence

import numpy as np

from detector.features import Floats
from detector.grams import CONTENT_WORD, Ids, Indexes, cut, tokenise
from detector.model import Detector

MOST_WORDS = 6  # more marks than this stop pointing at anything
WEAKEST = 0.3  # of the strongest word's weight
BRIDGE = 2  # short words between two marked ones, as in "a su solo arbitrio", join them into one phrase
_WRITTEN_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u00ad])+")


def find_triggers(detector: Detector, passages: Sequence[tuple[str, str]]) -> list[tuple[str, ...]]:
    """For each passage and category, phrases copied from the passage, in its order."""
    if not passages:
        return []
    tokens = [tokenise(text) for text, _ in passages]
    grams = cut(tokens, detector.lexicon)
    # A category that the detector never learnt is explained by its first head.
    heads = {slug: column for column, slug in enumerate(detector.categories, 1)}
    head_of = np.array([heads.get(slug, 0) for _, slug in passages])[grams.sentence_of]

    def weights(ids: Ids, head: Indexes) -> Floats:
        columns, known = detector.vocabulary.find(ids)
        weighed: Floats = detector.heads.weights[columns, head] * detector.vocabulary.idf[columns] * known
        return weighed

    shares = weights(grams.ids, head_of[grams.first])
    size = len(grams.word_of)
    totals = np.bincount(grams.first, shares, size) + np.bincount(grams.last, shares, size)
    parts = np.split(totals, np.cumsum([len(row) for row in tokens])[:-1])
    return [
        _phrases(text, words, part.tolist(), detector)
        for (text, _), words, part in zip(passages, tokens, parts, strict=True)
    ]


def _phrases(text: str, words: list[str], weights: list[float], detector: Detector) -> tuple[str, ...]:
    spans = [match.span() for match in _WRITTEN_WORD.finditer(text)]
    if len(spans) != len(words):  # a ligature or a fraction became several tokens, or an invisible mark none
        spans = [span for span in spans for _ in tokenise(text[span[0] : span[1]])]
    if len(spans) != len(words):
        return ()
    marked: list[int] = []
    for place in sorted(range(len(words)), key=lambda place: -weights[place]):
        if len(marked) == MOST_WORDS or weights[place] <= (WEAKEST * weights[marked[0]] if marked else 0):
            break
        if len(words[place]) >= CONTENT_WORD or detector.lexicon.concept(words[place]):
            marked.append(place)
    runs: list[list[int]] = []
    for place in sorted(marked):
        between = words[runs[-1][1] + 1 : place] if runs else None
        if between is not None and len(between) <= BRIDGE and all(len(word) < CONTENT_WORD for word in between):
            runs[-1][1] = place
        else:
            runs.append([place, place])
    # A lone "no" or "si" would be marked wherever it stands, and explains nothing.
    telling = [(first, last) for first, last in runs if first < last or len(words[first]) >= CONTENT_WORD]
    return tuple(dict.fromkeys(text[spans[first][0] : spans[last][1]] for first, last in telling))
