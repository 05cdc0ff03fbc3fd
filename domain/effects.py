"""What a change meant: which findings the merchant's own words brought in, and which they took away."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum

from domain.changes import Change
from domain.text import normal_form

# The share of words in common, in order, from which a sentence in another document is the same one, reworded.
LIGHTLY_REWORDED = 0.5
SAME_STEMS = 0.7  # or of stems, in any order: "no responde por daños o pérdidas", "no respondemos por pérdidas o daños"


class Effect(StrEnum):
    WORSE = "worse"  # it brought a likely or confirmed finding
    POSSIBLY_WORSE = "possibly-worse"
    FLAGGED_EDITED = "flagged-edited"  # a clause was edited and keeps a counted finding: it may be harsher or milder
    PENDING = "pending"  # one of the two texts is not analysed
    BETTER = "better"
    NEUTRAL = "neutral"  # it touches no counted finding


ACCUSING = (Effect.WORSE, Effect.POSSIBLY_WORSE, Effect.FLAGGED_EDITED)


@dataclass(frozen=True, slots=True)
class Mark:
    """The fields of a finding that comparisons need."""

    position: int
    category: str
    evidence: str
    counted: bool
    stands: bool = True  # nobody has dismissed or relabelled it
    reviewed: bool = False
    by_review: bool = False  # only a person saw it


@dataclass(frozen=True, slots=True)
class Side:
    """One version of a document."""

    texts: Sequence[str]
    marks: Sequence[Mark]
    analysed: bool

    def quote(self, mark: Mark) -> str:
        return mark.evidence or self.texts[mark.position]


@dataclass(frozen=True, slots=True)
class Elsewhere:
    """The merchant's other documents, as they may have stood just before a change and just after it."""

    before: Sequence[Side] = ()
    after: Sequence[Side] = ()


@dataclass(frozen=True, slots=True)
class Balance:
    effect: Effect
    gained: tuple[Mark, ...] = ()  # counted ones first
    lost: tuple[Mark, ...] = ()
    kept: tuple[Mark, ...] = ()  # if none was gained: the counted findings of the edited clauses, new words first

    def confirmed(self) -> "Balance":
        """Keep what rests on confirmed findings.

        It is not weighed again, or the unreviewed side of an edit would pass for a clause added or dropped.
        """
        gained, lost, kept = (
            tuple(mark for mark in marks if mark.reviewed) for marks in (self.gained, self.lost, self.kept)
        )
        if gained or kept:
            return Balance(Effect.WORSE if gained else Effect.FLAGGED_EDITED, gained, lost, kept)
        if self.effect is Effect.PENDING or (self.effect is Effect.BETTER and lost):
            return Balance(self.effect, lost=lost)
        return Balance(Effect.NEUTRAL, lost=lost)


def weigh(changes: Iterable[Change], before: Side, after: Side, elsewhere: Elsewhere) -> Balance:
    """Compare the findings of the changed clauses.

    A finding on words that both texts have comes from us or from the law, so it is neither gained nor lost. Nor is
    one that came from another of the merchant's documents, or went to one.
    """
    if not (before.analysed and after.analysed):
        return Balance(Effect.PENDING)
    material = [change for change in changes if change.material]
    old = {position for change in material for position in change.before}
    new = {position for change in material for position in change.after}
    # Under another heading, the same words may say another thing: there they count as new.
    rewritten = [change for change in material if _words(before, change.before) != _words(after, change.after)]
    old_words = _words(before, sorted(position for change in rewritten for position in change.before))
    new_words = _words(after, sorted(position for change in rewritten for position in change.after))

    came = [
        mark
        for mark in _only_in(after, new, before, old, old_words)
        if not _is_stated_elsewhere(after, mark, elsewhere.before)
    ]
    gained = tuple(mark for mark in came if not _is_reworded_elsewhere(after, mark, elsewhere.before))
    # What only a person saw is not known to be gone just because nobody has read the new wording yet.
    edited = {position for change in material if change.after for position in change.before}
    lost = tuple(
        mark
        for mark in _only_in(before, old, after, new, new_words)
        if not (mark.by_review and mark.position in edited)
        and not (
            _is_stated_elsewhere(before, mark, elsewhere.after) or _is_reworded_elsewhere(before, mark, elsewhere.after)
        )
    )
    if gained:
        return Balance(Effect.WORSE if gained[0].counted else Effect.POSSIBLY_WORSE, gained, lost)
    # Before "better", so that dropping one clause cannot hide the hardening of another.
    if kept := _kept(after, new, before, old) + tuple(mark for mark in came if mark.counted):
        return Balance(Effect.FLAGGED_EDITED, gained, lost, kept)
    return Balance(Effect.BETTER if lost else Effect.NEUTRAL, gained, lost)


def categories_of(marks: Iterable[Mark]) -> list[str]:
    return list(dict.fromkeys(mark.category for mark in marks))


def _words(side: Side, positions: Iterable[int]) -> str:
    return normal_form(" ".join(side.texts[position] for position in positions))


def _only_in(side: Side, changed: set[int], other: Side, other_changed: set[int], wording: str) -> list[Mark]:
    """Return the changed clauses' findings whose category and words the other side lacks, except dismissed ones."""
    shared = {mark.category for mark in other.marks if mark.stands and mark.position in other_changed}
    marks = [mark for mark in side.marks if mark.stands and mark.position in changed and mark.category not in shared]
    own = (mark for mark in marks if not mark.evidence or normal_form(mark.evidence) not in wording)
    return sorted(own, key=lambda mark: (not mark.counted, mark.position, mark.category, mark.evidence))


def _is_stated_elsewhere(side: Side, mark: Mark, others: Iterable[Side]) -> bool:
    """Whether another document has the very words at fault."""
    words = normal_form(side.quote(mark))
    return any(words in normal_form(text) for other in others for text in other.texts)


def _is_reworded_elsewhere(side: Side, mark: Mark, others: Iterable[Side]) -> bool:
    """Whether another document has nearly the words at fault, with the same fault or not analysed yet."""
    matcher = SequenceMatcher(b=normal_form(side.quote(mark)).split(), autojunk=False)
    for other in others:
        alike = [other.quote(each) for each in other.marks if each.stands and each.category == mark.category]
        for words in alike if other.analysed else other.texts:
            if other.analysed and _share_of_stems(side.quote(mark), words) >= SAME_STEMS:
                return True
            matcher.set_seq1(normal_form(words).split())
            if matcher.quick_ratio() >= LIGHTLY_REWORDED and matcher.ratio() >= LIGHTLY_REWORDED:
                return True
    return False


def _share_of_stems(one: str, other: str) -> float:
    first, second = ({word[:4] for word in normal_form(text).split() if len(word) > 3} for text in (one, other))
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _kept(after: Side, new: set[int], before: Side, old: set[int]) -> tuple[Mark, ...]:
    had = [mark for mark in before.marks if mark.position in old]
    categories, words = categories_of(had), {mark.evidence for mark in had}
    marks = (mark for mark in after.marks if mark.counted and mark.position in new and mark.category in categories)
    return tuple(sorted(marks, key=lambda mark: (mark.evidence in words, mark.position, mark.category, mark.evidence)))
