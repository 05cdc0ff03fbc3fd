"""What a coded sample says of the analyzer, and of the coders."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from domain.findings import Tier
from reports.studies.intervals import wilson
from storage.queries.review_samples import CodedWording
from storage.reviews import Decision


@dataclass(frozen=True, slots=True)
class Precision:
    tier: Tier | None  # None for both
    wordings: int
    right: float  # a wording counts by the share of its coders who confirmed it in its own category
    precision: float
    low: float  # Wilson's 95% interval
    high: float


@dataclass(frozen=True, slots=True)
class Agreement:
    coders: tuple[str, str]
    wordings: int  # that both coded
    agreement: float  # the share on which both confirmed, or neither did
    kappa: float | None  # Cohen's; None if both always gave one and the same answer


def precisions(coded: Sequence[CodedWording]) -> tuple[Precision, ...]:
    found = []
    for tier in (None, *Tier):
        if some := [wording for wording in coded if tier in (None, wording.tier)]:
            right = sum(sum(c.decision is Decision.CONFIRM for c in each.codes) / len(each.codes) for each in some)
            found.append(Precision(tier, len(some), right, right / len(some), *wilson(right, len(some))))
    return tuple(found)


def agreements(coded: Sequence[CodedWording]) -> tuple[Agreement, ...]:
    answers: dict[tuple[str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for wording in coded:
        for one, other in combinations(wording.codes, 2):
            answers[one.coder, other.coder][one.decision is Decision.CONFIRM, other.decision is Decision.CONFIRM] += 1
    return tuple(_agreement(coders, answers[coders]) for coders in sorted(answers))


def _agreement(coders: tuple[str, str], answers: Counter[tuple[bool, bool]]) -> Agreement:
    total = answers.total()
    observed = (answers[True, True] + answers[False, False]) / total
    one, other = ((answers[True, True] + answers[alone]) / total for alone in ((True, False), (False, True)))
    by_chance = one * other + (1 - one) * (1 - other)
    return Agreement(coders, total, observed, (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None)
