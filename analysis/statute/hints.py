"""Faults in wordings that no rule knows, recognised by their ingredients. They count only if the model agrees."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from analysis.statute.lawful import applies_from, reassures
from analysis.statute.phrases import REMEMBERED_WORDS, Phrase
from analysis.statute.reading import Hit, Reading
from analysis.statute.rule import HINTED, Breach

SOURCE = "hint"


@dataclass(frozen=True, slots=True)
class Hint:
    reason: str
    cues: tuple[str, ...]
    ingredients: tuple[Phrase, ...]
    unless: Phrase


def first_hint(readings: Sequence[Reading]) -> Hit | None:
    hits = (_hit(hint, reading) for reading in readings for hint in _cued(reading))
    return next(filter(None, hits), None)


def _cued(reading: Reading) -> list[Hint]:
    places = {place for word in reading.passage.words.split() for place in _places_cued_by(word)}
    return [hints()[place] for place in sorted(places)]


@lru_cache(maxsize=REMEMBERED_WORDS)
def _places_cued_by(word: str) -> tuple[int, ...]:
    return tuple(place for place, hint in enumerate(hints()) if word.startswith(hint.cues))


def _hit(hint: Hint, reading: Reading) -> Hit | None:
    passage = reading.passage
    if not all(passage.says(phrase) for phrase in hint.ingredients) or passage.says(hint.unless):
        return None
    category = hint.reason.partition(".")[0]
    if category in reading.cleared or passage.as_of < applies_from(category) or reassures(passage):
        return None
    matches = filter(None, map(passage.says, reversed(hint.ingredients)))
    trigger = next(filter(None, map(passage.quote, matches)), None)
    return Hit(SOURCE, Breach(hint.reason, trigger, HINTED), passage, trigger) if trigger else None


@cache
def hints() -> list[Hint]:
    data = tomllib.loads(files(__package__).joinpath("hints.toml").read_text("utf-8"))
    return [
        Hint(each["reason"], tuple(each["cues"].split()), tuple(map(Phrase, each["all"])), Phrase(each["unless"]))
        for each in data["hint"]
    ]
