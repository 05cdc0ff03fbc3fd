"""A document outside the archive with its verdicts, its grade, and what the reader must be told about both."""

from dataclasses import dataclass

from domain.documents import Extraction
from domain.findings import FormalCheck, Verdict, VerdictStatus
from domain.grades import GRADABLE, Grade, Standing, grade_text, standing_of
from reports.check.notices import Notice, notice


@dataclass(frozen=True, slots=True)
class Analysed:
    extraction: Extraction
    verdicts: tuple[Verdict, ...] = ()  # one for each clause, or none if the page was not worth analysing
    formal_checks: tuple[FormalCheck, ...] = ()
    analyzer: str | None = None
    is_policy: bool = False  # of a graded kind, such as returns or shipping

    @property
    def standing(self) -> Standing:
        text = self.extraction
        is_graded = text.is_terms or self.is_policy
        return standing_of(text.clauses, self.verdicts, is_terms=is_graded, whole=not text.gaps)

    @property
    def grade(self) -> Grade | None:
        return grade_text(self.standing, self.extraction.clauses, self.verdicts)

    @property
    def caveat(self) -> Notice | None:
        """Return one notice of why there is no grade, what was not read and what was read by OCR, or None.

        Its code is that of the first of these.
        """
        standing = self.standing
        said = [] if standing is Standing.ANALYSED else [notice(standing)]
        said += [notice(gap) for gap in self.extraction.gaps]
        unanalysed = sum(verdict.status is not VerdictStatus.ANALYSED for verdict in self.verdicts)
        if unanalysed and standing in GRADABLE:
            said.append(notice("some-unanalysed", unanalysed))
        if self.extraction.ocr:
            said.append(notice("ocr"))
        if not said:
            return None
        return Notice(said[0].code, " ".join(each.spanish for each in said), " ".join(each.english for each in said))
