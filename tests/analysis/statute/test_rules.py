import re
import tomllib
import unicodedata
from datetime import date, timedelta
from pathlib import Path

import pytest

from analysis.rationales import reasons
from analysis.statute import apply_statute, rules
from domain.documents import Clause
from domain.findings import Verdict
from domain.taxonomy import categories

TODAY = date(2025, 6, 1)
CASES = {
    rule: cases
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for rule, cases in tomllib.loads(path.read_text("utf-8")).items()
}
FAULTS = [
    (rule, reason, text)
    for rule, cases in CASES.items()
    for reason, texts in cases.items()
    if reason != "lawful"
    for text in texts
]
NEAR_MISSES = [text for cases in CASES.values() for text in cases["lawful"]]


def found(text, heading=(), as_of=TODAY, score=0.0):
    return apply_statute(Verdict(score), Clause(text, heading), as_of).findings


@pytest.mark.parametrize(("rule", "reason", "text"), FAULTS)
def test_a_fault_is_reported_with_its_reason_and_its_words(rule, reason, text):
    expected = reasons()[reason]
    finding = next(each for each in found(text) if each.source == f"rule:{rule}")
    assert (finding.category, finding.article) == (expected.category, expected.article)
    assert finding.rationale.startswith(expected.spanish.partition("{")[0])
    assert finding.evidence in text
    assert finding.triggers[0] in finding.evidence


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_a_lawful_near_miss_is_not_reported_even_if_the_model_leans_against_it(text):
    assert found(text, score=0.45) == ()


def test_every_rule_has_faults_and_near_misses():
    assert {rule.name for rule in rules.RULES} == set(CASES) == {rule for rule, _, _ in FAULTS}
    assert all(len(cases["lawful"]) >= 2 for cases in CASES.values())


def test_the_rules_alone_reach_every_category():
    assert {finding.category for _, _, text in FAULTS for finding in found(text)} == set(categories())


def test_every_reason_that_a_rule_names_exists():
    source = "".join(path.read_text("utf-8") for path in Path(rules.__file__).parent.glob("*.py"))
    named = set(re.findall(r'"([a-z]+(?:-[a-z]+)*\.[a-z]+(?:-[a-z]+)*)"', source))
    assert len(named) > len(rules.RULES)
    assert named <= set(reasons())


@pytest.mark.parametrize("respell", [str.upper, lambda text: text.replace(" ", "\u00a0 "), "NFD", "ascii"])
def test_spelling_does_not_hide_a_fault(respell):
    text = "La garantía de los sofás dura treinta días."
    decomposed = unicodedata.normalize("NFD", text)
    text = {"NFD": decomposed, "ascii": decomposed.encode("ascii", "ignore").decode()}.get(respell) or respell(text)
    (finding,) = found(text)
    assert finding.triggers[0] in text
    assert "30 días" in finding.rationale
    assert "30 days" in finding.rationales[0].english


def test_the_heading_says_what_a_period_is_for():
    text = "Tienes 5 días desde la entrega."
    assert found(text, ("Despachos",), score=0.3) == ()
    assert found(text, ("Términos", "Derecho a retracto"))[0].category == "withdrawal-right"
    assert found(text, ("Términos", "Garantía"))[0].category == "legal-guarantee"
    assert found(text, ("Garantía y despachos", "Retiro en tienda"), score=0.3) == ()


@pytest.mark.parametrize(
    ("text", "first_day"),
    [
        ("La garantía dura 3 meses.", date(2022, 3, 24)),
        ("Los productos no tienen derecho a retracto.", date(2021, 12, 24)),
        ("Los desacuerdos los decidirá un árbitro.", date(2021, 12, 24)),
        ("Para terminar el contrato debes estar al día.", date(2021, 12, 24)),
        ("Los reclamos se reciben únicamente por carta.", date(2021, 12, 24)),
        ("Todo pleito irá a los tribunales de Rancagua.", date(2020, 9, 13)),
    ],
)
def test_a_text_is_judged_by_the_law_of_its_day(text, first_day):
    assert found(text, as_of=first_day)
    assert found(text, as_of=first_day - timedelta(days=1)) == ()


def test_an_old_guarantee_is_held_to_the_three_months_of_its_day():
    (finding,) = found("La garantía dura 30 días.", as_of=date(2021, 1, 1))
    assert "dura 3 meses" in finding.rationale


def test_the_decree_is_not_cited_before_it_applied():
    text = "Una venta ya pagada quedará sin efecto si nos quedamos sin stock."
    assert "Decreto" in found(text)[0].article
    assert "Decreto" not in found(text, as_of=date(2022, 1, 1))[0].article


def test_two_faults_in_one_sentence_are_both_reported():
    text = "El club no responde por daño alguno y puede cambiar el reglamento a su arbitrio."
    assert {finding.category for finding in found(text)} == {"liability-limit", "unilateral-change"}


def test_a_fault_is_found_among_lawful_sentences():
    fault = "La garantía de las ollas dura un mes."
    (finding,) = found(f"Despachamos a todo Chile. {fault} Gracias por preferirnos.")
    assert finding.evidence == fault
    assert finding.triggers == ("un mes",)


def test_a_list_of_exceptions_is_read_with_the_line_that_introduces_it():
    assert found("No hay retracto para:\n- flores;\n- ropa interior.") == ()
    (finding,) = found("No hay retracto para:\n- flores;\n- productos en oferta.")
    assert finding.evidence == "- productos en oferta."
