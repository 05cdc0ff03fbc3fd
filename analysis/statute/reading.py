"""Run the rules over a sentence, each only if the sentence holds its cues."""

import operator
from dataclasses import dataclass
from functools import lru_cache, reduce

from analysis.statute.context import Context
from analysis.statute.lawful import rules_out
from analysis.statute.passage import Passage, passages
from analysis.statute.phrases import REMEMBERED_WORDS
from analysis.statute.rule import Breach, Rule
from analysis.statute.rules import RULES
from domain.documents import Clause

# Each distinct list of cues has a bit. A word's bits are worked out once, so gating costs one look-up a word.
_BITS = {cues: 1 << bit for bit, cues in enumerate(dict.fromkeys(cues for rule in RULES for cues in rule.cues))}
_STEMS = [(tuple(cues.split()), bit) for cues, bit in _BITS.items()]
_GATES = [(sum({_BITS[cues] for cues in rule.cues}), rule) for rule in RULES]


@dataclass(slots=True)
class Hit:
    rule: str
    breach: Breach
    passage: Passage
    trigger: str  # verbatim

    @property
    def category(self) -> str:
        return self.breach.reason.partition(".")[0]


@dataclass(slots=True)
class Reading:
    """What the rules make of one sentence."""

    passage: Passage
    hits: list[Hit]
    cleared: list[str]  # the categories for which it is a lawful near miss
    excuse: str = ""  # why it takes nothing from a consumer in Chile, whatever the category


def read_clause(clause: Clause, context: Context) -> list[Reading]:
    """What the rules make of each sentence and list item of a clause."""
    return [read(passage) for passage in passages(clause, context.as_of)] if context.language == "es" else []


def read(passage: Passage) -> Reading:
    reading = Reading(passage, [], [])
    for rule in _cued_by(reduce(operator.or_, set(map(_bits_of, passage.words.split())), 0)):
        answer = rule.check(passage)
        if answer is None:
            continue
        if not isinstance(answer, Breach) or passage.as_of < rule.since or rules_out(passage):
            reading.cleared += rule.clears
        # With no words of its own, an item would only repeat the fault of the line that introduces its list.
        elif trigger := answer.match if isinstance(answer.match, str) else passage.quote(answer.match):
            reading.hits.append(Hit(rule.name, answer, passage, trigger))
    return reading


@lru_cache(maxsize=REMEMBERED_WORDS)
def _cued_by(present: int) -> list[Rule]:
    return [rule for needed, rule in _GATES if present & needed == needed]


@lru_cache(maxsize=REMEMBERED_WORDS)
def _bits_of(word: str) -> int:
    return sum(bit for stems, bit in _STEMS if word.startswith(stems))
