"""What a rule is, and what it may answer."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import Enum

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase

# A rule grades each wording that it finds. The grades are inputs of the combiner, which gives the confidence.
# The wording is what the statute forbids.
PLAIN = 0.95
# The wording is what the statute forbids, but ordinary sentences come close to it.
BROAD = 0.8
# The wording is suspect, but context that we cannot see may make it lawful.
ARGUABLE = 0.65
# The wording is as often lawful as not.
SUGGESTIVE = 0.35


@dataclass(frozen=True, slots=True)
class Breach:
    reason: str  # a key of `analysis.rationales.reasons()`, which gives the category, article and wording
    match: re.Match[str] | str  # the words at fault; a string is verbatim
    confidence: float = PLAIN
    details: Mapping[str, tuple[str, str]] = field(default_factory=dict)


class NearMiss(Enum):
    """The sentence is on the rule's subject, and says something lawful."""

    LAWFUL = "lawful"


LAWFUL = NearMiss.LAWFUL
Answer = Breach | NearMiss | None


@dataclass(frozen=True, slots=True)
class Rule:
    check: Callable[[Passage], Answer]
    # Up to three lists of beginnings of words. `check` runs only on a sentence that has a word from every list.
    cues: tuple[str, ...]
    clears: tuple[str, ...] = ()  # the categories for which its near misses speak
    since: date = date.min  # before this day, what the rule finds was lawful
    unless: tuple[Callable[[Passage], bool], ...] = ()  # the checks of `scope` that make its findings near misses
    # A wide net of the words with which such a sentence is made lawful, there or just after. No rule follows
    # every way of saying so, and a wording caught in it is no more than arguable.
    hedges: Phrase | None = None
    language: str = "es"

    @property
    def name(self) -> str:
        return self.check.__module__.rpartition(".")[2].replace("_", "-")
