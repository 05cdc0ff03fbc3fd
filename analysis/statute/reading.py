"""Run the rules over a clause, each only on the sentences that hold its cues."""

import operator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

from analysis.rationales import rank_rationales, reasons
from analysis.statute.passage import Passage
from analysis.statute.phrases import REMEMBERED_WORDS, Phrase
from analysis.statute.rule import Breach, Rule
from analysis.statute.rules import RULES
from analysis.statute.tiers import tier_of
from domain.findings import Finding

# Each distinct list of cues has a bit. A word's bits are worked out once, so gating costs one look-up a word.
_BITS = {cues: 1 << bit for bit, cues in enumerate(dict.fromkeys(cues for rule in RULES for cues in rule.cues))}
_STEMS = [(tuple(cues.split()), bit) for cues, bit in _BITS.items()]
_GATES = [(sum({_BITS[cues] for cues in rule.cues}), rule) for rule in RULES]

# "Nothing here ...", "clauses that ... are void": the sentence names a fault in order to rule it out.
_DISCLAIMED = Phrase(
    "(?<=^ )(?:nada (?:de lo|en est*)|ninguna (?:disposicion|clausula|estipulacion|parte) de)",
    "(?:nulas?|no produc* efecto*|por no escritas?|sin valor) ~4 (?:clausulas?|estipulacion*) que",
)


@dataclass(frozen=True, slots=True)
class Reading:
    """What the rules make of one sentence."""

    passage: Passage
    findings: tuple[Finding, ...]
    cleared: frozenset[str]  # the categories for which it is a lawful near miss


def read(passage: Passage) -> Reading:
    present = reduce(operator.or_, set(map(_bits_of, passage.words.split())), 0)
    findings: list[Finding] = []
    cleared: set[str] = set()
    for rule in _cued_by(present):
        if answer := rule.check(passage):
            if isinstance(answer, Breach) and passage.as_of >= rule.since and not passage.says(_DISCLAIMED):
                findings.append(_finding(rule, answer, passage))
            else:
                cleared.update(rule.clears)
    # A finding with no words of its own repeats one on the line that introduces the list.
    return Reading(passage, tuple(finding for finding in findings if finding.triggers), frozenset(cleared))


@lru_cache(maxsize=REMEMBERED_WORDS)
def _cued_by(present: int) -> list[Rule]:
    return [rule for needed, rule in _GATES if present & needed == needed]


@lru_cache(maxsize=REMEMBERED_WORDS)
def _bits_of(word: str) -> int:
    return sum(bit for stems, bit in _STEMS if word.startswith(stems))


def _finding(rule: Rule, breach: Breach, passage: Passage) -> Finding:
    reason = reasons()[breach.reason]
    own = reason.worded(breach.confidence, **breach.details)
    # The other reasons that fit share what doubt the rule leaves.
    others = [
        replace(other, confidence=round(other.confidence * (1 - breach.confidence), 3))
        for other in rank_rationales(reason.category, passage.text)
        if other.spanish != own.spanish
    ]
    words = breach.match if isinstance(breach.match, str) else passage.quote(breach.match)
    return Finding(
        reason.category,
        breach.confidence,
        tier_of(breach.confidence),
        reason.article,
        (own, *others),
        evidence=passage.text,
        triggers=(words,) if words else (),
        source=f"rule:{rule.name}",
    )
