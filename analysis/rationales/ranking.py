"""Which of a category's reasons fit a passage."""

import re
from functools import cache

from analysis.rationales.knowledge import GENERAL, Reason, reasons
from domain import taxonomy
from domain.findings import Rationale
from domain.text import fold

# Less than one cue: the general reason leads only when nothing more specific fits.
GENERAL_WEIGHT = 0.6
# More than three reasons for one finding go unread.
MOST_SHOWN = 3

_WORD = re.compile(r"\w+")


def rank_rationales(category: str, evidence: str, language: str = "es") -> tuple[Rationale, ...]:
    """The reasons that fit, best first and never none. Each confidence is its share of the cues found.

    Cues are listed in Spanish and English together, so `language` does not change the ranking.
    """
    words = f" {' '.join(_WORD.findall(fold(evidence)))} "
    ranked = rank_reasons(taxonomy.category(category).slug, words)
    return tuple(reason.worded(round(share, 3)) for reason, share in ranked)


def rank_reasons(slug: str, words: str) -> list[tuple[Reason, float]]:
    """Rank reasons as `rank_rationales` does, for text that is already folded words between spaces."""
    weighed = [(reason, _weight(reason, words)) for reason in _reasons_of(slug)]
    total = sum(weight for _, weight in weighed)
    best = sorted(weighed, key=lambda pair: -pair[1])[:MOST_SHOWN]
    return [(reason, weight / total) for reason, weight in best if weight]


def _weight(reason: Reason, words: str) -> float:
    return GENERAL_WEIGHT if reason.name == GENERAL else sum(f" {cue}" in words for cue in reason.cues)


@cache
def _reasons_of(slug: str) -> list[Reason]:
    return [reason for reason in reasons().values() if reason.category == slug]
