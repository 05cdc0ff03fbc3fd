"""What a change meant: which findings the merchant's own words brought in, and which they took away."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from domain.changes import Change
from domain.text import normal_form


class Effect(StrEnum):
    WORSE = "worse"  # it brought a likely or confirmed finding
    POSSIBLY_WORSE = "possibly-worse"
    FLAGGED_EDITED = "flagged-edited"  # a clause was edited and keeps a counted finding: it may be harsher or milder
    PENDING = "pending"  # one of the two texts is not analysed
    BETTER = "better"
    NEUTRAL = "neutral"  # it touches no counted finding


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
    kept: tuple[Mark, ...] = ()  # if none was gained: the counted findings of the edited clauses, new words first


def weigh(changes: Iterable[Change], before: Side, after: Side) -> Balance:
    """A finding on words that both texts have comes from us or from the law, so it is neither gained nor lost."""
    if not (before.analysed and after.analysed):
        return Balance(Effect.PENDING)
    material = [change for change in changes if change.material]
    old = {position for change in material for position in change.before}
    new = {position for change in material for position in change.after}
    # Under another heading, the same words may say another thing: there they count as new.
    rewritten = [change for change in material if _words(before, change.before) != _words(after, change.after)]
    old_words = _words(before, sorted(position for change in rewritten for position in change.before))
    new_words = _words(after, sorted(position for change in rewritten for position in change.after))
    gained = _only_in(after, new, before, old, old_words)
    # What only a person saw is not known to be gone just because nobody has read the new wording yet.
    reworded = {position for change in material if change.after for position in change.before}
    gone = _only_in(before, old, after, new, new_words)
    lost = tuple(mark for mark in gone if not (mark.by_review and mark.position in reworded))
    if gained:
        return Balance(Effect.WORSE if gained[0].counted else Effect.POSSIBLY_WORSE, gained, lost)
    # Before "better", so that dropping one clause cannot hide the hardening of another.
    if kept := _kept(after, new, before, old):
        return Balance(Effect.FLAGGED_EDITED, gained, lost, kept)
    return Balance(Effect.BETTER if lost else Effect.NEUTRAL, gained, lost)


def categories_of(marks: Iterable[Mark]) -> list[str]:
    return list(dict.fromkeys(mark.category for mark in marks))


def _words(side: Side, positions: Iterable[int]) -> str:
    return normal_form(" ".join(side.texts[position] for position in positions))


def _only_in(side: Side, changed: set[int], other: Side, other_changed: set[int], wording: str) -> tuple[Mark, ...]:
    shared = {mark.category for mark in other.marks if mark.position in other_changed}
    marks = [mark for mark in side.marks if mark.stands and mark.position in changed and mark.category not in shared]
    own = (mark for mark in marks if not mark.evidence or normal_form(mark.evidence) not in wording)
    return tuple(sorted(own, key=lambda mark: (not mark.counted, mark.position, mark.category)))


def _kept(after: Side, new: set[int], before: Side, old: set[int]) -> tuple[Mark, ...]:
    had = [mark for mark in before.marks if mark.position in old]
    categories, words = categories_of(had), {mark.evidence for mark in had}
    marks = (mark for mark in after.marks if mark.counted and mark.position in new and mark.category in categories)
    return tuple(sorted(marks, key=lambda mark: (mark.evidence in words, mark.position, mark.category)))
