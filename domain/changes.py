"""How two versions of a document differ."""

from dataclasses import dataclass
from enum import StrEnum


class ChangeKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    MODIFIED = "modified"
    MOVED = "moved"


@dataclass(frozen=True, slots=True)
class Change:
    """Clauses are given by position. A split has several `after`, and a merge several `before`."""

    kind: ChangeKind
    before: tuple[int, ...]
    after: tuple[int, ...]
    material: bool


@dataclass(frozen=True, slots=True)
class Comparison:
    changes: tuple[Change, ...]
    # For each new clause, the positions of the old ones that it continues, the closest first; empty if it is new.
    ancestors: tuple[tuple[int, ...], ...]

    @property
    def material(self) -> bool:
        return any(change.material for change in self.changes)
