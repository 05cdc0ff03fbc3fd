import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.documents import Clause
from domain.findings import Finding, Tier, Verdict, VerdictStatus
from domain.grades import WEIGHTS, Fault, Standing, grade_faults, grade_of, grade_text, standing_of
from domain.taxonomy import categories

FAULTS = st.builds(Fault, st.sampled_from(list(categories())[:12]), st.sampled_from("abcde"))
CLEAN = Verdict(0)
FOREIGN = Verdict(0, status=VerdictStatus.UNSUPPORTED_LANGUAGE)
WAITING = Verdict(0, status=VerdictStatus.PENDING)


def test_every_category_has_a_weight():
    assert set(categories()) <= set(WEIGHTS)


@pytest.mark.parametrize(
    ("found", "letter", "points"),
    [
        ("", "A", 0),
        ("tacit-acceptance:a", "B", 1),
        ("tacit-acceptance:a tacit-acceptance:b", "B", 1),
        ("legal-guarantee:a", "C", 5),
        ("legal-guarantee:a legal-guarantee:b legal-guarantee:c legal-guarantee:d", "C", 7),
        ("legal-guarantee:a withdrawal-right:a", "C", 5),
        ("legal-guarantee:a withdrawal-right:a legal-guarantee:b", "D", 10),
        ("legal-guarantee:a withdrawal-right:b ltd:c forum-choice:d", "D", 16),
        ("legal-guarantee:a withdrawal-right:b ltd:c forum-choice:d lock-in:e", "E", 20),
    ],
)
def test_the_documented_formula(found, letter, points):
    grade = grade_faults(Fault(*pair.split(":")) for pair in found.split())
    assert (grade.letter, grade.points) == (letter, points)


@given(st.lists(FAULTS), FAULTS)
def test_a_further_finding_never_improves_the_grade(faults, further):
    assert grade_faults([*faults, further]).points >= grade_faults(faults).points


@given(st.lists(FAULTS))
def test_repeating_or_reordering_sentences_changes_nothing(faults):
    assert grade_faults(faults) == grade_faults([*reversed(faults), *faults])


def test_a_grade_is_provisional_until_all_that_counts_is_confirmed():
    confirmed = Fault("legal-guarantee", "a", confirmed=True)
    assert not grade_faults([confirmed]).provisional
    assert grade_faults([confirmed, Fault("indemnity", "b")]).provisional


def test_passages_of_one_sentence_count_once_and_possible_findings_never():
    clause = Clause("No hay garantía ni retracto. Rige la ley de Marte. Puede haber cambios.")
    found = [
        ("legal-guarantee", Tier.LIKELY, "No hay garantía"),
        ("withdrawal-right", Tier.LIKELY, "ni retracto"),
        ("foreign-law", Tier.LIKELY, "Rige la ley de Marte."),
        ("terms-change", Tier.POSSIBLE, "Puede haber cambios."),
    ]
    verdict = Verdict(1, tuple(Finding(slug, 1, tier, "", (), evidence) for slug, tier, evidence in found))
    assert grade_text(Standing.ANALYSED, [clause], [verdict]).points == 5 + 3


@pytest.mark.parametrize(
    ("verdicts", "facts", "standing"),
    [
        ([CLEAN] * 20, {}, Standing.ANALYSED),
        ([CLEAN] * 19 + [FOREIGN], {}, Standing.ANALYSED),
        ([CLEAN] * 17 + [FOREIGN] * 3, {}, Standing.UNSUPPORTED_LANGUAGE),
        ([CLEAN] * 19 + [WAITING], {}, Standing.PENDING),
        ([], {}, Standing.PENDING),
        ([], {"is_terms": False}, Standing.NOT_TERMS),
        ([CLEAN] * 20, {"whole": False}, Standing.INCOMPLETE),
    ],
)
def test_what_may_be_graded(verdicts, facts, standing):
    assert standing_of([Clause("Una frase.")] * 20, verdicts, **facts) is standing


def test_what_was_not_read_whole_gets_no_a():
    assert grade_of(Standing.INCOMPLETE, []) is None
    assert grade_of(Standing.INCOMPLETE, [Fault("legal-guarantee", "a")]).letter == "C"
    assert grade_of(Standing.NOT_TERMS, [Fault("legal-guarantee", "a")]) is None
