"""What the rest of a document tells about each of its clauses."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from domain.documents import Clause


@dataclass(frozen=True, slots=True)
class Context:
    """All that the rules know beyond a clause's own text and heading."""

    as_of: date
    language: str = "es"
    trades: frozenset[str] = frozenset()  # what the merchant sells, where that changes the law
    lead_in: str = ""  # the line of an earlier clause that introduces this one


def contexts(clauses: Sequence[Clause], *, as_of: date, language: str = "es", sector: str = "") -> list[Context]:
    """A context for each clause of a document, in order. A loose clause is a document of one."""
    return [Context(as_of, language) for _ in clauses]
