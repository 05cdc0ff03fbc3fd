"""The one kind of move that changes a rule: from under "Con devolución" to under "Sin devolución", or back."""

from collections.abc import Mapping, Sequence

from analysis.diff.passages import Passage, denies
from domain.documents import Clause
from domain.text import fold, without_number


def inverted(
    before: Sequence[Clause],
    after: Sequence[Clause],
    old: Sequence[Passage],
    new: Sequence[Passage],
    pairs: Mapping[int, int],
) -> list[tuple[int, int]]:
    """Return the old and new positions of the clauses so moved. Both headings must stand in both versions."""
    moves = [(old[a].clause, new[b].clause) for b, a in pairs.items() if not (old[a].is_heading or new[b].is_heading)]
    moves = [(a, b) for a, b in moves if before[a].heading != after[b].heading]
    if not moves:
        return []
    was, now = [_heading(clause) for clause in before], [_heading(clause) for clause in after]
    lasting = (set(was) & set(now)) - {""}
    # A line that is repeated under several headings may have been paired with the wrong copy.
    stayed = {(heading, clause.text) for heading, clause in zip(was, before, strict=True)}
    return [
        (a, b)
        for a, b in moves
        if {was[a], now[b]} <= lasting and denies(was[a]) != denies(now[b]) and (now[b], after[b].text) not in stayed
    ]


def _heading(clause: Clause) -> str:
    return fold(without_number(clause.heading[-1])) if clause.heading else ""
