"""What a change meant: which findings the merchant's own words brought in, and which they took away."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from domain.changes import Change
from domain.text import normal_form


class Effect(StrEnum):
    WORSE = "worse"  # it brought a likely or confirmed finding
    POSSIBLY_WORSE = "possibly-worse"
    PENDING = "pending"  # one of the two texts is not analysed
    BETTER = "better"
    NEUTRAL = "neutral"  # the same findings, or none, on both sides


@dataclass(frozen=True, slots=True)
class Mark:
    """The little of a finding that comparisons need."""

    position: int
    category: str
    evidence: str
    counted: bool
    stands: bool = True  # nobody has dismissed or relabelled it
    reviewed: bool = False
    by_review: bool = False  # only a person saw it


@dataclass(frozen=True, slots=True)
class Side:
    texts: Sequence[str]
    marks: Sequence[Mark]
    analysed: bool


@dataclass(frozen=True, slots=True)
class Balance:
    effect: Effect
    gained: tuple[Mark, ...] = ()  # counted ones first
    lost: tuple[Mark, ...] = ()


def weigh(changes: Iterable[Change], before: Side, after: Side) -> Balance:
    """A finding on words that both texts have comes from us or from the law, so it is neither gained nor lost."""
    if not (before.analysed and after.analysed):
        return Balance(Effect.PENDING)
    material = [change for change in changes if change.material]
    old = {position for change in material for position in change.before}
    new = {position for change in material for position in change.after}
    gained = _only_in(after, new, before, old)
    # What only a person saw is not known to be gone just because nobody has read the new wording yet.
    reworded = {position for change in material if change.after for position in change.before}
    lost = tuple(
        mark for mark in _only_in(before, old, after, new) if not (mark.by_review and mark.position in reworded)
    )
    if gained:
        return Balance(Effect.WORSE if gained[0].counted else Effect.POSSIBLY_WORSE, gained, lost)
    return Balance(Effect.BETTER if lost else Effect.NEUTRAL, gained, lost)


def categories_of(marks: Iterable[Mark]) -> list[str]:
    return list(dict.fromkeys(mark.category for mark in marks))


def _only_in(side: Side, changed: set[int], other: Side, other_changed: set[int]) -> tuple[Mark, ...]:
    shared = {mark.category for mark in other.marks if mark.position in other_changed}
    marks = [mark for mark in side.marks if mark.stands and mark.position in changed and mark.category not in shared]
    wording = normal_form(" ".join(other.texts[position] for position in sorted(other_changed))) if marks else ""
    own = (mark for mark in marks if not mark.evidence or normal_form(mark.evidence) not in wording)
    return tuple(sorted(own, key=lambda mark: (not mark.counted, mark.position, mark.category)))
