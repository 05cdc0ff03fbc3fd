"""Two lists of clauses to their changes."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from domain.changes import Change, ChangeKind, Comparison
from domain.documents import Clause
from domain.text import normal_form


def compare(before: Sequence[Clause], after: Sequence[Clause]) -> Comparison:
    old, new = ([normal_form(clause.text) for clause in side] for side in (before, after))
    kinds = {"replace": ChangeKind.MODIFIED, "delete": ChangeKind.REMOVED, "insert": ChangeKind.ADDED}
    changes: list[Change] = []
    ancestors: list[tuple[int, ...]] = []
    for step, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        ancestors += [(a + n,) if a + n < b else () for n in range(d - c)]
        if step in kinds:
            changes.append(Change(kinds[step], tuple(range(a, b)), tuple(range(c, d)), True))
    return Comparison(tuple(changes), tuple(ancestors))
