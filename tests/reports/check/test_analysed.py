import pytest

from domain.documents import Clause, Extraction, PageKind
from domain.findings import Verdict, VerdictStatus
from reports.check.analysed import Analysed

FAIR = Verdict(0.0)
PENDING = Verdict(0.0, status=VerdictStatus.PENDING)
FOREIGN = Verdict(0.0, status=VerdictStatus.UNSUPPORTED_LANGUAGE)


def analysed(*verdicts, kind=PageKind.TERMS, **more):
    return Analysed(Extraction((Clause("Una cláusula."),) * len(verdicts), kind), verdicts, **more)


@pytest.mark.parametrize(
    ("document", "standing"),
    [
        (analysed(), "empty"),
        (analysed(*[FAIR] * 99, PENDING), "pending"),
        (analysed(FAIR, FOREIGN, FOREIGN), "unsupported-language"),
        (analysed(FOREIGN, kind=PageKind.OTHER), "unsupported-language"),
        (analysed(FAIR, kind=PageKind.RETURNS), "not-terms"),
        (analysed(FAIR, cut_off=True), "incomplete"),
    ],
)
def test_only_whole_terms_have_a_grade_and_the_rest_are_told_why(document, standing):
    assert (document.standing, document.grade, document.caveat.code) == (standing, None, standing)


def test_a_grade_says_what_it_leaves_out():
    assert (analysed(FAIR).grade.letter, analysed(FAIR).caveat) == ("A", None)
    mixed = analysed(*[FAIR] * 20, FOREIGN)
    assert (mixed.grade.letter, mixed.caveat.english[-3:]) == ("A", " 1.")
