"""How two versions of a document differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from domain.documents import Clause

ByPosition = Sequence[Clause] | Mapping[int, Clause]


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

    def described(self, old: ByPosition, new: ByPosition) -> dict[str, Any]:
        """Return the change with its texts and headings, as `diff` and the exports give it."""
        return {
            "kind": self.kind.value,
            "material": self.material,
            "before": "\n".join(old[position].text for position in self.before) or None,
            "after": "\n".join(new[position].text for position in self.after) or None,
            "heading_before": old[self.before[0]].heading_path if self.before else None,
            "heading_after": new[self.after[0]].heading_path if self.after else None,
        }


@dataclass(frozen=True, slots=True)
class Comparison:
    changes: tuple[Change, ...]
    # For each new clause, the positions of the old ones that it continues, the closest first; empty if it is new.
    ancestors: tuple[tuple[int, ...], ...]

    @property
    def material(self) -> bool:
        return any(change.material for change in self.changes)
