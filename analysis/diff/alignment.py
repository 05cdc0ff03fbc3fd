"""Which passages of an old version became which of a new one, in near-linear time.

Equal passages are paired first. The rest are linked by the runs of words that they share, which finds edits, splits
and merges wherever they moved to; what is left is paired by position and likeness.
"""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence

from rapidfuzz import fuzz

from analysis.diff.passages import Passage

Pairs = dict[int, int]  # new position to old position
Links = dict[tuple[int, int], float]  # (old, new) to how much they share

_RUN = 3  # words; shorter runs are shared by unrelated clauses
_COMMON_RUN = 8  # a run in more passages than this is a set phrase, and following it would be quadratic
_KIN = 0.3  # of the shorter passage's runs, between two that are each other's best match
_PART = 0.6  # of a passage's runs, for it to be a part split off or merged in
_ENOUGH_RUNS = 12  # about a sentence, which is a part of any passage however long
_SHORT_LINE = 7  # words
_ALIKE = 55  # per cent of letters, for two passages in the same place
_INSIDE = 75  # per cent of a passage's letters, for it to stand within another
_NEAR = 4  # passages to either side in which to look for such a one


def pair_equal(old: Sequence[Passage], new: Sequence[Passage]) -> Pairs:
    """Pair the passages of equal wording: identical texts first, so that only the rest need normalising."""
    pairs: Pairs = {}
    _pair_by(lambda passage: passage.text, old, new, pairs)
    _pair_by(lambda passage: passage.wording or passage.text, old, new, pairs)
    return pairs


def in_order(pairs: Pairs) -> Pairs:
    """Return the most pairs that kept their order; the others moved."""
    tails: list[int] = []
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for new in sorted(pairs):
        place = bisect_left(tails, pairs[new])
        previous[new] = ends[place - 1] if place else None
        tails[place : place + 1], ends[place : place + 1] = [pairs[new]], [new]
    kept, at = {}, ends[-1] if ends else None
    while at is not None:
        kept[at], at = pairs[at], previous[at]
    return kept


def link_edited(old: Sequence[Passage], new: Sequence[Passage], pairs: Pairs) -> Links:
    paired = set(pairs.values())
    left = [n for n in range(len(old)) if n not in paired]
    right = [n for n in range(len(new)) if n not in pairs]
    links = _by_shared_runs({n: _runs(old[n]) for n in left}, {n: _runs(new[n]) for n in right})
    linked_old, linked_new = {a for a, _ in links}, {b for _, b in links}
    anchors = in_order({**pairs, **{b: a for a, b in links}})
    nearby = [(a, b) for a, b in _nearby(right, anchors, len(old), len(new)) if a not in paired]
    scored = ((_likeness(old[a], new[b]), a, b) for a, b in nearby if a not in linked_old and b not in linked_new)
    for likeness, a, b in sorted(scored, key=lambda entry: -entry[0]):
        if likeness >= _ALIKE and a not in linked_old and b not in linked_new:
            links[a, b] = likeness / 100
            linked_old.add(a)
            linked_new.add(b)
    for a, b in nearby:  # a line too short to have runs, split off a neighbour or merged into it
        if a not in linked_old and _is_piece_of(old[a], new[b]):
            links[a, b] = 0
            linked_old.add(a)
        elif b not in linked_new and _is_piece_of(new[b], old[a]):
            links[a, b] = 0
            linked_new.add(b)
    for a, b in _pieces(old, new, set(left) - linked_old, list(links)):
        links[a, b] = 0
    for b, a in _pieces(new, old, set(right) - linked_new, [(b, a) for a, b in links]):
        links[a, b] = 0
    return links


def _pieces(
    parts: Sequence[Passage], wholes: Sequence[Passage], loose: set[int], links: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Yield each loose part that was joined to its neighbour, edited or not, with the whole that they make."""
    members = defaultdict(set)
    for part, whole in links:
        members[whole].add(part)

    def likeness(positions: set[int], whole: int) -> float:
        return fuzz.ratio(" ".join(parts[n].text for n in sorted(positions)), wholes[whole].text)

    for whole, found in members.items():
        for part, step in ((min(found) - 1, -1), (max(found) + 1, 1)):
            while (
                part in loose
                and not parts[part].is_heading
                and likeness(found | {part}, whole) > likeness(found, whole)
                and fuzz.partial_ratio(parts[part].text, wholes[whole].text) >= _INSIDE
            ):
                loose.remove(part)
                found.add(part)
                yield part, whole
                part += step


def _pair_by(key: Callable[[Passage], str], old: Sequence[Passage], new: Sequence[Passage], pairs: Pairs) -> None:
    taken = set(pairs.values())
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for a, passage in enumerate(old):
        if a not in taken:
            waiting[key(passage)].append(a)
    wanted = {b: key(passage) for b, passage in enumerate(new) if b not in pairs}
    copies = Counter(wanted.values())
    # A repeated text is paired beside its neighbours; otherwise removing its first copy would move all the others.
    repeated = {b: text for b, text in wanted.items() if waiting[text] and copies[text] + len(waiting[text]) > 2}
    pairs.update((b, waiting[text][0]) for b, text in wanted.items() if waiting[text] and b not in repeated)
    taken = set(pairs.values())
    for step, order in ((1, repeated), (-1, reversed(repeated))):
        for b in order:
            a = pairs.get(b - step, -2) + step
            if b not in pairs and 0 <= a < len(old) and a not in taken and key(old[a]) == repeated[b]:
                pairs[b] = a
                taken.add(a)
    for b, text in repeated.items():
        while b not in pairs and waiting[text]:
            if (a := waiting[text].popleft()) not in taken:
                pairs[b] = a


def _runs(passage: Passage) -> set[tuple[str, ...]]:
    return set(zip(*(passage.words[n:] for n in range(_RUN)), strict=False))


def _by_shared_runs(old: dict[int, set[tuple[str, ...]]], new: dict[int, set[tuple[str, ...]]]) -> Links:
    holders = defaultdict(list)
    for a, runs in old.items():
        for run in runs:
            holders[run].append(a)
    shared: Counter[tuple[int, int]] = Counter()
    for b, runs in new.items():
        shared.update((a, b) for run in runs if len(found := holders.get(run, ())) <= _COMMON_RUN for a in found)
    links: Links = {}
    free_old, free_new = {a: set(runs) for a, runs in old.items()}, {b: set(runs) for b, runs in new.items()}
    # Each run explains one link, so two clauses that merely resemble each other are not taken for a merge.
    for (a, b), count in sorted(
        shared.items(), key=lambda entry: (-entry[1], abs(entry[0][0] - entry[0][1]), entry[0])
    ):
        shorter = min(len(old[a]), len(new[b]))
        if count < _KIN * shorter:
            continue
        common = free_old[a] & free_new[b]
        both_free = len(free_old[a]) == len(old[a]) and len(free_new[b]) == len(new[b])
        dwarfed = (
            shorter + _RUN <= _SHORT_LINE and max(len(old[a]), len(new[b])) > 4 * shorter
        )  # a heading, quoted in some clause
        if not dwarfed and len(common) >= min((_KIN if both_free else _PART) * shorter, _ENOUGH_RUNS):
            links[a, b] = len(common)
            free_old[a] -= common
            free_new[b] -= common
    return links


def _nearby(positions: list[int], anchors: Pairs, old_count: int, new_count: int) -> Iterator[tuple[int, int]]:
    """Yield for each new position the old ones at about the same distance from the anchors around it."""
    fixed = [(-1, -1), *sorted(anchors.items()), (new_count, old_count)]
    for b in positions:
        place = bisect_left(fixed, (b, -1))
        (b0, a0), (b1, a1) = fixed[place - 1], fixed[place]
        window = {a + shift for a in (a0 + b - b0, a1 - (b1 - b)) for shift in range(-_NEAR, _NEAR + 1)}
        last = a1 + _NEAR if b1 == b else a1
        for a in sorted(window, key=lambda a: (abs(a - (a0 + b - b0)), a)):
            if max(a0, 0) <= a <= min(last, old_count - 1):
                yield a, b


def _likeness(old: Passage, new: Passage) -> float:
    if old.wording == new.wording:
        return 100
    likeness = fuzz.ratio(" ".join(old.words), " ".join(new.words))
    return max(likeness, _ALIKE) if old.is_heading and new.is_heading else likeness


def _is_piece_of(part: Passage, whole: Passage) -> bool:
    if not 0 < len(part.words) <= _SHORT_LINE:
        return False
    return part.words in whole.statements or part.words in (
        whole.words[: len(part.words)],
        whole.words[-len(part.words) :],
    )
