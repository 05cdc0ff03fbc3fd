"""Two versions of a document to their changes, and whether each is material."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from analysis.diff.alignment import Links, in_order, link_edited, pair_equal
from analysis.diff.ocr_noise import without_slips
from analysis.diff.passages import Passage, captions, passages
from analysis.diff.placement import inverted
from domain.changes import Change, ChangeKind, Comparison
from domain.documents import Clause

Group = tuple[list[int], list[int]]  # old and new positions that belong together


def compare(before: Sequence[Clause], after: Sequence[Clause], ocr: bool = False) -> Comparison:
    """Return the changes in the order of the new version, and the ancestors of each new clause.

    A reworded heading is a change of the first clause under it. Clauses that are only renumbered are not listed.
    With `ocr`, either version may have been read from a scan, and its slips are no change.
    """
    if ocr:
        after = without_slips(before, after)
    old, new = passages(before), passages(after)
    pairs = pair_equal(old, new)
    links = link_edited(old, new, pairs)
    paired = set(pairs.values())
    left, right = [a for a in range(len(old)) if a not in paired], [b for b in range(len(new)) if b not in pairs]
    reworded_old, reworded_new = _reworded(old, new, _groups(left, right, links), (left, right))
    # A caption above the text comes and goes with the design. One that is replaced by another is reworded.
    gone, come = captions(old).intersection(reworded_old), captions(new).intersection(reworded_new)
    gone, come = gone - {a for a, _ in links}, come - {b for _, b in links}
    if not (gone and come):
        reworded_old = [a for a in reworded_old if a not in gone]
        reworded_new = [b for b in reworded_new if b not in come]

    kinship: Links = {}
    for (a, b), shared in (*links.items(), *(((a, b), 1.0) for b, a in pairs.items())):
        # A heading passes from clause to clause as they come and go, so it ties two only when it was or becomes text.
        if not (old[a].is_heading and new[b].is_heading):
            tie = old[a].clause, new[b].clause
            kinship[tie] = kinship.get(tie, 0) + (0 if old[a].is_heading or new[b].is_heading else shared)
    ancestors: list[list[int]] = [[] for _ in after]
    for a, b in sorted(kinship, key=lambda tie: (-kinship[tie], tie)):
        ancestors[b].append(a)

    groups = _groups(range(len(before)), range(len(after)), kinship)
    steady = in_order({right[0]: left[0] for left, right in groups if left and right})
    material = {old[a].clause for a in reworded_old}, {new[b].clause for b in reworded_new}
    for a, b in inverted(before, after, old, new, pairs):
        material[0].add(a)
        material[1].add(b)
    changes = []
    for left, right in _in_reading_order(groups, steady):
        is_material = not (material[0].isdisjoint(left) and material[1].isdisjoint(right))
        if not left or not right:
            kind = ChangeKind.REMOVED if left else ChangeKind.ADDED
        elif is_material or [before[a].text for a in left] != [after[b].text for b in right]:
            kind = ChangeKind.MODIFIED
        elif right[0] not in steady:
            kind = ChangeKind.MOVED
        else:
            continue
        changes.append(Change(kind, tuple(left), tuple(right), is_material))
    return Comparison(tuple(changes), tuple(map(tuple, ancestors)))


def _reworded(
    old: Sequence[Passage], new: Sequence[Passage], groups: list[Group], unpaired: Group
) -> tuple[list[int], list[int]]:
    """Return the passages whose difference neither a new cut nor a new order explains."""
    suspect = [(left, right) for left, right in groups if _wording(old, left) != _wording(new, right)]
    if not suspect or _wording(old, unpaired[0]) == _wording(new, unpaired[1]):
        return [], []
    left_over = sorted(a for left, _ in suspect for a in left), sorted(b for _, right in suspect for b in right)
    old_statements, new_statements = Counter(_statements(old, left_over[0])), Counter(_statements(new, left_over[1]))
    gone, come = old_statements - new_statements, new_statements - old_statements
    reworded: Group = [], []
    for left, right in suspect:
        lost = [statement[-1] for statement in _statements(old, left) if statement in gone]
        gained = [statement[-1] for statement in _statements(new, right) if statement in come]
        switched = bool(lost) and set(lost) == set(gained)  # items that went from one list to another
        if switched or "".join(lost) != "".join(gained):
            reworded[0].extend(left)
            reworded[1].extend(right)
    # A repeated line may have been paired with the wrong copy, which only reading both whole can tell.
    same_letters = Counter(_wording(old, unpaired[0])) == Counter(_wording(new, unpaired[1]))
    if same_letters and _wording(old, range(len(old))) == _wording(new, range(len(new))):
        return [], []
    return reworded


def _wording(side: Sequence[Passage], positions: Iterable[int]) -> str:
    return "".join(side[position].wording for position in positions)


def _statements(side: Sequence[Passage], positions: Iterable[int]) -> Iterator[tuple[str, str]]:
    """Yield each sentence with its list's lead-in, since "incluye" and "no incluye" do not share their items."""
    for position in positions:
        passage = side[position]
        own = ["".join(words) for words in passage.statements]
        lead, is_list, _ = passage.text.partition(":\n")
        opening = len(Passage(lead, 0, False, passage.at_edge).statements) if is_list else 0
        for n, statement in enumerate(own):
            yield own[opening - 1] if 0 < opening <= n else "", statement


def _groups(left: Iterable[int], right: Iterable[int], links: Links) -> list[Group]:
    """Return the connected sets of linked positions; one with no link is a set of its own."""
    neighbours = defaultdict(list)
    for a, b in links:
        neighbours[0, a].append((1, b))
        neighbours[1, b].append((0, a))
    groups, seen = [], set()
    for start in (*((0, a) for a in left), *((1, b) for b in right)):
        if start not in seen:
            seen.add(start)
            members = [start]
            for member in members:
                fresh = [other for other in neighbours.get(member, ()) if other not in seen]
                seen.update(fresh)
                members += fresh
            groups.append((sorted(n for side, n in members if not side), sorted(n for side, n in members if side)))
    return groups


def _in_reading_order(groups: list[Group], steady: dict[int, int]) -> list[Group]:
    """Sort groups from the old order into the new. A removal goes after the last clause that stayed in place."""
    placed, last = [], -1
    for left, right in groups:
        last = right[0] if right and right[0] in steady else last
        placed.append((right[0] if right else last + 0.5, (left, right)))
    return [group for _, group in sorted(placed, key=lambda entry: entry[0])]
