import re
import tomllib
import unicodedata
from datetime import date, timedelta
from pathlib import Path

import pytest

from analysis.rationales import reasons
from analysis.statute import rules
from analysis.statute.context import contexts
from analysis.statute.reading import read_clause
from analysis.statute.rule import SUGGESTIVE
from domain.documents import Clause
from domain.law_dates import law_in_force
from domain.taxonomy import categories

TODAY = date(2025, 6, 1)
CASES = {
    rule: cases
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for rule, cases in tomllib.loads(path.read_text("utf-8")).items()
}
LANGUAGES = {rule.name: rule.language for rule in rules.RULES}
FAULTS = [
    (rule, reason, text)
    for rule, cases in CASES.items()
    for reason, texts in cases.items()
    if reason != "lawful"
    for text in texts
]
NEAR_MISSES = [(rule, text) for rule, cases in CASES.items() for text in cases["lawful"]]


def readings(text, heading=(), as_of=TODAY, language="es", sector=""):
    clause = Clause(text, heading)
    return read_clause(clause, contexts([clause], as_of=as_of, language=language, sector=sector)[0])


def found(*args, **context):
    """The hits that are more than a suggestion."""
    hits = [hit for reading in readings(*args, **context) for hit in reading.hits]
    return [hit for hit in hits if hit.breach.confidence > SUGGESTIVE]


def rationale(hit):
    return reasons()[hit.breach.reason].worded(1.0, **hit.breach.details)


@pytest.mark.parametrize(("rule", "reason", "text"), FAULTS)
def test_a_fault_is_reported_with_its_reason_and_its_words(rule, reason, text):
    (hit,) = (each for each in found(text, language=LANGUAGES[rule]) if each.rule == rule)
    assert hit.breach.reason == reason
    assert "{" not in rationale(hit).spanish + rationale(hit).english
    assert hit.trigger in hit.passage.text
    assert hit.passage.text in text


@pytest.mark.parametrize(("rule", "text"), NEAR_MISSES)
def test_a_lawful_near_miss_is_not_reported(rule, text):
    assert found(text, language=LANGUAGES[rule]) == []


def test_every_rule_has_faults_and_near_misses():
    assert set(LANGUAGES) == set(CASES) == {rule for rule, _, _ in FAULTS}
    assert all(len(cases["lawful"]) >= 2 for cases in CASES.values())


def test_the_rules_alone_reach_every_category():
    assert {reason.partition(".")[0] for _, reason, _ in FAULTS} == set(categories())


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
    (hit,) = found(text)
    assert hit.trigger in text
    assert "30 días" in rationale(hit).spanish
    assert "30 days" in rationale(hit).english


def test_the_heading_says_what_a_period_is_for():
    text = "Tienes 5 días desde la entrega."
    assert found(text, ("Despachos",)) == []
    assert found(text, ("Términos", "Derecho a retracto"))[0].category == "withdrawal-right"
    assert found(text, ("Términos", "Garantía"))[0].category == "legal-guarantee"
    assert found(text, ("Garantía y despachos", "Retiro en tienda")) == []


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
    eve = first_day - timedelta(days=1)
    assert found(text, as_of=first_day)
    assert found(text, as_of=eve) == []
    assert law_in_force(first_day) == first_day > law_in_force(eve)


def test_an_old_guarantee_is_held_to_the_three_months_of_its_day():
    (hit,) = found("La garantía dura 30 días.", as_of=date(2021, 1, 1))
    assert "dura 3 meses" in rationale(hit).spanish


def test_the_decree_is_not_cited_before_it_applied():
    text = "Una venta ya pagada quedará sin efecto si nos quedamos sin stock."
    assert "Decreto" in reasons()[found(text)[0].breach.reason].article
    assert "Decreto" not in reasons()[found(text, as_of=date(2022, 1, 1))[0].breach.reason].article


def test_two_faults_in_one_sentence_are_both_reported():
    text = "El club no responde por daño alguno y puede cambiar el reglamento a su arbitrio."
    assert {hit.category for hit in found(text)} == {"liability-limit", "unilateral-change"}


@pytest.mark.parametrize("joint", [" ", "\n"])
def test_each_fault_of_a_category_has_its_own_sentence(joint):
    faults = ["La garantía de las ollas dura un mes.", "Las teteras en oferta no tienen garantía."]
    hits = found(joint.join(["Despachamos a todo Chile.", *faults, "Gracias por preferirnos."]))
    assert [hit.passage.text for hit in hits] == faults
    assert hits[0].trigger == "un mes"


def test_a_list_of_exceptions_is_read_with_the_line_that_introduces_it():
    assert found("No hay retracto para:\n- flores;\n- ropa interior.") == []
    (hit,) = found("No hay retracto para:\n- flores;\n- productos en oferta.")
    assert hit.passage.text == "- productos en oferta."


def test_a_language_without_rules_still_has_its_sentences():
    assert [each.passage.text for each in readings("Keine Garantie. Kein Widerruf.", language="de")] == [
        "Keine Garantie.",
        "Kein Widerruf.",
    ]
