"""Classifiers name the categories of the clauses that the detector lets through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from domain.findings import SimilarClause


@dataclass(frozen=True, slots=True)
class Case:
    """A clause, with what the detector and retrieval know of it."""

    text: str
    score: float = 1.0  # the detector's probability that it is potentially abusive
    chances: Mapping[str, float] = field(default_factory=dict)  # of each category, if it is abusive
    similar: tuple[SimilarClause, ...] = ()
    language: str = "es"
    assume_abusive: bool = False  # the answer must name at least one category


@dataclass(frozen=True, slots=True)
class Label:
    category: str
    confidence: float  # that the category fits, if the clause is abusive
    evidence: str = ""  # verbatim from the clause; when empty, the detector picks the sentence


class Classifier(Protocol):
    @property
    def version(self) -> str:
        """Return an identifier that changes whenever the answers may."""

    def classify(self, cases: Sequence[Case]) -> Sequence[Sequence[Label] | None]:
        """Return each case's labels, the best first. An empty list means fair; `None` means no answer yet."""
