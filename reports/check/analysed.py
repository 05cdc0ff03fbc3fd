"""A document outside the archive with its verdicts, and whether they amount to a grade."""

from dataclasses import dataclass
from enum import StrEnum

from domain.documents import Extraction
from domain.findings import FormalCheck, Verdict, VerdictStatus
from domain.grades import Grade, grade_findings
from reports.check.notices import Notice, notice

# Of the text. A quoted licence in another language stays below it; past it, a grade would speak for unread terms.
MOST_UNSUPPORTED = 0.1


class Standing(StrEnum):
    ANALYSED = "analysed"
    PENDING = "pending"
    UNSUPPORTED_LANGUAGE = "unsupported-language"
    NOT_TERMS = "not-terms"
    INCOMPLETE = "incomplete"
    EMPTY = "empty"


@dataclass(frozen=True, slots=True)
class Analysed:
    extraction: Extraction
    verdicts: tuple[Verdict, ...] = ()  # one for each clause, or none if the page was not worth analysing
    formal_checks: tuple[FormalCheck, ...] = ()
    analyzer: str | None = None
    cut_off: bool = False

    @property
    def standing(self) -> Standing:
        if not self.extraction.clauses:
            return Standing.EMPTY
        # Before the kind of page, which we cannot tell in a language that we do not read.
        if self._characters_with(VerdictStatus.UNSUPPORTED_LANGUAGE) > MOST_UNSUPPORTED * self.extraction.length:
            return Standing.UNSUPPORTED_LANGUAGE
        if self._characters_with(VerdictStatus.PENDING):
            return Standing.PENDING
        if not self.extraction.is_terms:
            return Standing.NOT_TERMS
        return Standing.INCOMPLETE if self.cut_off else Standing.ANALYSED

    @property
    def grade(self) -> Grade | None:
        """Only whole terms have one: a recipe or a lone clause would get an A for what it does not say."""
        if self.standing is not Standing.ANALYSED:
            return None
        return grade_findings(finding for verdict in self.verdicts for finding in verdict.findings)

    @property
    def caveat(self) -> Notice | None:
        """Why there is no grade, or what the grade leaves out."""
        if self.standing is not Standing.ANALYSED:
            return notice(self.standing)
        unanalysed = sum(verdict.status is not VerdictStatus.ANALYSED for verdict in self.verdicts)
        return notice("some-unanalysed", unanalysed) if unanalysed else None

    def _characters_with(self, status: VerdictStatus) -> int:
        judged = zip(self.extraction.clauses, self.verdicts, strict=False)
        return sum(len(clause.text) for clause, verdict in judged if verdict.status is status)
