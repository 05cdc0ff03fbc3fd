"""A document as the passages that are aligned: its clauses, and each heading once, where it stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from analysis.diff.wording import statements
from domain.documents import Clause
from domain.text import opened_headings

_EDGE = 4  # passages at either end of a document, where it states its own date


@dataclass(frozen=True)
class Passage:
    text: str
    clause: int  # a heading goes with the first clause under it
    is_heading: bool
    at_edge: bool

    @cached_property
    def statements(self) -> list[list[str]]:
        return statements(self.text, at_edge=self.at_edge)

    @cached_property
    def words(self) -> list[str]:
        return [word for statement in self.statements for word in statement]

    @cached_property
    def wording(self) -> str:
        return "".join(self.words)


def passages(clauses: Sequence[Clause]) -> list[Passage]:
    found = []
    for position, (opened, clause) in enumerate(opened_headings(clauses)):
        at_edge = position < _EDGE or position >= len(clauses) - _EDGE
        found += [Passage(heading, position, True, at_edge) for heading in opened]
        found.append(Passage(clause.text, position, False, at_edge))
    return found
