import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.findings import Finding, Tier
from domain.grades import grade_categories, grade_findings
from domain.taxonomy import categories

SLUGS = st.sampled_from(list(categories()))
FINDINGS = st.builds(Finding, SLUGS, st.floats(0, 1), st.sampled_from(Tier), st.just(""), st.just(()))


@pytest.mark.parametrize(
    ("found", "letter", "points"),
    [
        ([], "A", 0),
        (["data-sharing"], "B", 1),
        (["liability-limit"], "B", 2),
        (["legal-guarantee"], "C", 3),
        (["legal-guarantee", "forum-choice"], "C", 6),
        (["legal-guarantee", "forum-choice", "indemnity"], "D", 7),
        (["legal-guarantee", "forum-choice", "foreign-law", "ltd"], "D", 11),
        (["legal-guarantee", "forum-choice", "foreign-law", "intermediary"], "E", 12),
    ],
)
def test_the_documented_formula(found, letter, points):
    grade = grade_categories(found)
    assert (grade.letter, grade.points) == (letter, points)


@given(st.lists(FINDINGS), FINDINGS)
def test_a_further_finding_never_improves_the_grade(findings, further):
    before, after = grade_findings(findings), grade_findings([*findings, further])
    assert after.letter >= before.letter
    assert after.points >= before.points


@given(st.lists(SLUGS))
def test_repeating_or_reordering_clauses_changes_nothing(found):
    assert grade_categories(found) == grade_categories([*reversed(found), *found])


@given(st.lists(FINDINGS))
def test_only_likely_findings_count(findings):
    assert set(grade_findings(findings).categories) == {f.category for f in findings if f.tier is Tier.LIKELY}
