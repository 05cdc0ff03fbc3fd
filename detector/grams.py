"""Sentences to hashed n-grams, a whole batch at a time in numpy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from detector.lexicon import Lexicon
from domain.text import fold

Ids = NDArray[np.uint32]
Indexes = NDArray[np.intp]
Hashes = NDArray[np.uint64]

_WORD = re.compile(r"[^\W_]{1,40}")  # a longer run is an address or a key, and is read in pieces
STEM = 5  # letters; enough to join "modificar" with "modificaciones"
CONTENT_WORD = 4  # letters; shorter words are articles and prepositions, unless the lexicon lists them
CHARACTER_SIZES = (3, 4, 5)
PAIR_REACH = 4  # content words between which a pair still says something
CONCEPT_REACH = 10  # classed words; a Chilean sentence often holds that many between its verb and its condition
FAMILY_SHIFT = 29  # the top three bits of an id name its family
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, with well-spread bits: Knuth's multiplicative hash


class Family(IntEnum):
    WORDS = 0  # words and their bigrams
    CHARACTERS = 1
    PAIRS = 2  # stems near each other, in either order
    CONCEPTS = 3  # the lexicon's classes: alone, in ordered pairs and in threes


@dataclass(frozen=True, slots=True)
class Grams:
    """The hashed n-grams of a batch of sentences.

    A token is one use of a word. Character n-grams are cut once for each distinct word.
    """

    word_count: int
    sentence_of: Indexes  # by token
    word_of: Indexes  # by token
    ids: Ids  # n-grams of tokens, each reaching from its `first` token to its `last`
    first: Indexes
    last: Indexes
    character_ids: Ids
    character_word: Indexes


def tokenise(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def cut(tokens: Sequence[Sequence[str]], lexicon: Lexicon) -> Grams:
    """The n-grams of tokenised sentences. None crosses from one sentence to the next."""
    places: dict[str, int] = {}
    word_of = np.array([places.setdefault(word, len(places)) for row in tokens for word in row], np.intp)
    sentence_of = np.repeat(np.arange(len(tokens)), np.array([len(row) for row in tokens], np.intp))
    words = list(places)

    whole = _hashes(words)[word_of]
    stem = _hashes([word[:STEM] for word in words])[word_of]
    concept = _hashes([lexicon.concept(word) for word in words])[word_of]  # the empty name hashes to 0
    long = np.array([len(word) >= CONTENT_WORD for word in words], bool)[word_of]
    every, content, classed = np.arange(len(word_of)), np.flatnonzero(long | (concept > 0)), np.flatnonzero(concept)

    shapes: Mapping[Family, tuple[Hashes, Indexes, Sequence[tuple[int, ...]]]] = {
        Family.WORDS: (whole, every, [(0,), (0, 1)]),
        Family.PAIRS: (stem, content, [(0,), *((0, gap) for gap in range(1, PAIR_REACH + 1))]),
        Family.CONCEPTS: (concept, classed, [(0,), (0, 1, 2), *((0, gap) for gap in range(1, CONCEPT_REACH + 1))]),
    }
    ids, first, last = [], [], []
    for family, (hashes, among, patterns) in shapes.items():
        for offsets in patterns:
            starts = np.flatnonzero(sentence_of[among[offsets[-1] :]] == sentence_of[among[: -offsets[-1] or None]])
            parts = np.stack([hashes[among[starts + offset]] for offset in offsets])
            ids.append(_ids(family, np.sort(parts, axis=0) if family is Family.PAIRS else parts))
            first.append(among[starts])
            last.append(among[starts + offsets[-1]])
    return Grams(
        len(words), sentence_of, word_of,
        np.concatenate(ids), np.concatenate(first), np.concatenate(last), *_character_grams(words),
    )  # fmt: skip


def _character_grams(words: Sequence[str]) -> tuple[Ids, Indexes]:
    points = np.frombuffer("".join(f" {word} " for word in words).encode("utf-32-le"), "<u4").astype(np.uint64)
    owner = np.repeat(np.arange(len(words)), np.array([len(word) + 2 for word in words], np.intp))
    ids, owners = [], []
    for size in CHARACTER_SIZES:
        starts = np.flatnonzero(owner[size - 1 :] == owner[: 1 - size])
        ids.append(_ids(Family.CHARACTERS, np.stack([points[starts + offset] for offset in range(size)])))
        owners.append(owner[starts])
    return np.concatenate(ids), np.concatenate(owners)


def _hashes(words: Sequence[str]) -> Hashes:
    return np.array([crc32(word.encode()) for word in words], np.uint64)


def _ids(family: Family, parts: Hashes) -> Ids:
    mixed = np.full(parts.shape[1], len(parts), np.uint64)
    for part in parts:
        mixed = (mixed ^ (mixed >> np.uint64(32)) ^ part) * _MIXER
    return (mixed >> np.uint64(64 - FAMILY_SHIFT)).astype(np.uint32) | np.uint32(family << FAMILY_SHIFT)
