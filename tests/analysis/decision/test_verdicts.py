from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.analyzer import Analyzer
from analysis.classifiers import Label
from analysis.decision.combiner import Combiner
from analysis.examples import builtin_examples
from domain.documents import Clause
from domain.findings import Tier, VerdictStatus
from letrachica.models.analyzers import load_analyzer
from letrachica.settings import Settings
from tests.analysis.test_analyzer import ABUSIVE, Answering
from tests.detector.clauses import FAIR, NEW_FORUM

SHORT = "La garantía por fallas del producto dura 2 meses."
# Every category that the models suspect is a likely finding, and so is every hit.
CREDULOUS = Combiner({"model:base": 9.0, "rule:base": 9.0}, {})


@pytest.fixture(scope="module")
def analyzer(tmp_path_factory):
    return load_analyzer(Settings(home=tmp_path_factory.mktemp("home")))


def changed(analyzer, combiner=None, **parts):
    other = Analyzer({"es": replace(analyzer.models["es"], **parts)})
    other.combiner = combiner or other.combiner
    return other


def found(analyzer, text, **options):
    return analyzer.analyze([Clause(text)], **options)[0].findings


def test_a_rules_finding_has_its_reason_and_the_similar_examples(analyzer):
    [finding] = found(analyzer, SHORT)
    assert (finding.category, finding.tier, finding.source) == ("legal-guarantee", Tier.LIKELY, "rule:guarantee-period")
    assert "2 meses" in finding.rationale
    assert finding.similar and all("legal-guarantee" in example.categories for example in finding.similar)


def test_every_fault_gets_its_own_finding_however_the_paragraphs_are_joined(analyzer):
    parts = [ABUSIVE, FAIR[0], "La tienda no responde por daños de ningún tipo.", NEW_FORUM]
    apart = {(f.category, f.evidence, f.confidence) for part in parts for f in found(analyzer, part)}
    assert sorted(category for category, _, _ in apart) == ["forum-choice", "liability-limit", "liability-limit"]
    for joint in (" ", "\n"):
        assert {(f.category, f.evidence, f.confidence) for f in found(analyzer, joint.join(parts))} == apart


def test_each_fault_of_one_sentence_gets_its_own_finding(analyzer):
    text = (
        "La tienda podrá modificar estas condiciones sin aviso, no responderá por daño alguno, "
        "y todo pleito irá a los tribunales de Talca."
    )
    assert {f.category for f in found(analyzer, text)} == {"unilateral-change", "liability-limit", "forum-choice"}


@pytest.mark.parametrize(
    ("text", "category"),
    [
        (
            "Defective items must be reported within 14 days of delivery, or no claim will be accepted.",
            "legal-guarantee",
        ),
        ("We do not accept returns of any of our products for any reason.", "withdrawal-right"),
    ],
)
def test_the_english_detector_does_not_overrule_chilean_law(analyzer, text, category):
    assert category in {finding.category for finding in found(analyzer, text, language="en")}


def test_a_verdict_does_not_depend_on_the_clauses_analysed_with_it(analyzer):
    clauses = [Clause(row.text) for row in builtin_examples()[::150]]
    assert analyzer.analyze(clauses, loose=True) == [analyzer.analyze([each], language="es")[0] for each in clauses]


def test_tiers_are_cuts_of_the_confidence(analyzer):
    verdicts = analyzer.analyze([Clause(row.text) for row in builtin_examples()[::40]], loose=True)
    findings = [finding for verdict in verdicts for finding in verdict.findings]
    assert {finding.tier for finding in findings} == set(Tier)
    assert all(finding.tier is analyzer.combiner.tier(finding.confidence) for finding in findings)
    assert all(verdict.abusive == (verdict.score >= analyzer.combiner.possible_at) for verdict in verdicts)


def test_a_reason_without_real_cases_keeps_its_grade_and_one_with_many_follows_the_fit(analyzer):
    doubtful = Combiner({"rule:base": -2.0, "model:base": -9.0}, {})
    assert found(changed(analyzer, doubtful), SHORT)
    assert not found(changed(analyzer, replace(doubtful, cases={"legal-guarantee.short": 100})), SHORT)


def test_the_models_add_nothing_to_a_sentence_that_a_rule_explains(analyzer):
    text = "La garantía dura solo 2 meses, y la tienda podrá hacer con el dinero lo que estime, a su solo arbitrio."
    assert {finding.source[:5] for finding in found(changed(analyzer, CREDULOUS), text)} == {"rule:"}


def test_the_models_cannot_accuse_a_sentence_that_the_rules_excuse(analyzer):
    credulous, text = changed(analyzer, CREDULOUS), "No responderemos por ningún daño que sufra el cliente."
    assert found(credulous, text)
    assert not credulous.analyze([Clause(text, ("Solo para residentes en México",))])[0].abusive


def test_a_models_finding_follows_the_law_of_the_day(analyzer):
    text = "Any dispute will be resolved by final and binding arbitration, and not in a court of law."
    assert found(analyzer, text, language="en")
    assert not found(analyzer, text, language="en", as_of=date(2021, 12, 23))


def test_chilean_law_is_not_foreign_in_english(analyzer):
    text = "These terms are governed by and construed in accordance with the laws of {}."
    assert not found(analyzer, text.format("the Republic of Chile"), language="en")
    assert found(analyzer, text.format("Ontario"), language="en")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([Label("legal-guarantee", 0.9)], [("legal-guarantee", "likely", "agrees")]),
        ([], [("legal-guarantee", "possible", "disagrees")]),
        (
            [Label("bad-faith", 0.9, "2 meses")],
            [("legal-guarantee", "likely", ""), ("bad-faith", "possible", "")],
        ),
        (
            [Label("bad-faith", 0.5, FAIR[0])],
            [("legal-guarantee", "possible", "disagrees"), ("bad-faith", "possible", "")],
        ),
    ],
    ids=["agrees", "fair", "another name", "another sentence"],
)
def test_a_language_model_has_its_say_on_a_rules_finding(analyzer, labels, expected):
    findings = found(changed(analyzer, classifier=Answering(labels)), f"{SHORT} {FAIR[0]}")
    assert [(each.category, each.tier, each.second_opinion) for each in findings] == expected
    assert all((each.tier is Tier.LIKELY) == (each.confidence >= analyzer.combiner.likely_at) for each in findings)


def test_without_the_language_models_answer_only_the_accused_clause_is_pending(analyzer):
    verdicts = changed(analyzer, classifier=Answering(None)).analyze([Clause(SHORT), Clause(FAIR[0])])
    assert [(each.status, each.findings) for each in verdicts] == [
        (VerdictStatus.PENDING, ()),
        (VerdictStatus.ANALYSED, ()),
    ]


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from([SHORT, ABUSIVE, NEW_FORUM, *FAIR]) | st.text(max_size=12), max_size=5),
    st.sampled_from([" ", "\n", ": ", "; ", ":\n", "/", ""]),
)
def test_any_text_gives_verbatim_words_and_no_finding_twice(analyzer, parts, separator):
    text = separator.join(parts)
    findings = found(analyzer, text, language="es")
    assert len({(finding.category, finding.evidence) for finding in findings}) == len(findings)
    for finding in findings:
        assert finding.evidence in text and "{" not in finding.rationale
        assert all(trigger and trigger in finding.evidence for trigger in finding.triggers)


@pytest.mark.parametrize("unit", ["no podrá ", "a", "1 ", "garantía de 3 meses. ", "x" * 50 + ":\ny\n"])
def test_a_huge_repetitive_clause_is_read_to_its_end(analyzer, unit):
    text = f"{unit * (10_000 // len(unit))}\nFin.\n{NEW_FORUM}"
    assert "forum-choice" in {finding.category for finding in found(analyzer, text, language="es")}
