"""The unit that is judged: a sentence or list item, with what the rules make of it."""

from dataclasses import dataclass

from analysis.statute.context import Context
from analysis.statute.reading import Reading, read_clause
from domain.documents import Clause


@dataclass(frozen=True, slots=True)
class Sentence:
    reading: Reading

    @property
    def context(self) -> Context:
        return self.reading.passage.context

    @property
    def text(self) -> str:
        """Return the sentence as the clause writes it."""
        return self.reading.passage.text

    @property
    def lead_in(self) -> str:
        return self.reading.passage.lead_in

    @property
    def with_lead_in(self) -> str:
        """Return the sentence after its list's lead-in, as the lexical detector and retrieval read it."""
        return f"{self.lead_in} {self.text}".strip()


def read_sentences(clause: Clause, context: Context) -> list[Sentence]:
    return [Sentence(reading) for reading in read_clause(clause, context)]
