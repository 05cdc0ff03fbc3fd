from dataclasses import replace

import pytest

from domain.documents import Clause, Extraction, Gap, PageKind
from domain.findings import Verdict, VerdictStatus
from reports.check.analysed import Analysed
from reports.check.notices import notice
from tests.support.stories import ARBITRATION, findings_in

FAIR = Verdict(0.0)
PENDING = Verdict(0.0, status=VerdictStatus.PENDING)
FOREIGN = Verdict(0.0, status=VerdictStatus.UNSUPPORTED_LANGUAGE)


def analysed(*verdicts, kind=PageKind.TERMS, **more):
    return Analysed(Extraction((Clause("Una cláusula."),) * len(verdicts), kind, **more), verdicts)


@pytest.mark.parametrize(
    ("document", "standing"),
    [
        (analysed(), "empty"),
        (analysed(*[FAIR] * 99, PENDING), "pending"),
        (analysed(FAIR, FOREIGN, FOREIGN), "unsupported-language"),
        (analysed(FOREIGN, kind=PageKind.OTHER), "unsupported-language"),
        (analysed(FAIR, kind=PageKind.ARTICLE), "not-terms"),
        (analysed(FAIR, gaps=(Gap.CUT_OFF,)), "incomplete"),
    ],
)
def test_only_whole_terms_have_a_grade_and_the_rest_are_told_why(document, standing):
    assert (document.standing, document.grade, document.caveat.code) == (standing, None, standing)


@pytest.mark.parametrize("gap", Gap)
def test_what_was_not_read_whole_says_which_part_and_is_graded_only_on_findings(gap):
    clean, faulty = analysed(FAIR, gaps=(gap,)), analysed(Verdict(1.0, findings_in(ARBITRATION)), gaps=(gap,))
    assert clean.grade is None
    assert faulty.grade.letter != "A"
    assert faulty.grade.provisional
    assert faulty.caveat == clean.caveat
    assert notice(gap).spanish in clean.caveat.spanish


def test_recognised_text_is_marked():
    assert "OCR" in analysed(FAIR, ocr=True).caveat.spanish


def test_a_grade_says_what_it_leaves_out():
    assert (analysed(FAIR).grade.letter, analysed(FAIR).caveat) == ("A", None)
    mixed = analysed(*[FAIR] * 20, FOREIGN)
    assert (mixed.grade.letter, mixed.caveat.english[-3:]) == ("A", " 1.")


def test_a_policy_of_a_graded_kind_is_graded():
    faulty = analysed(Verdict(1.0, findings_in(ARBITRATION)), kind=PageKind.RETURNS)
    assert replace(faulty, is_policy=True).grade.points > 0
    assert faulty.grade is None
