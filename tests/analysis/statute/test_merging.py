from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.rationales import rank_rationales
from analysis.statute import apply_statute
from domain.documents import Clause
from domain.findings import Finding, SimilarClause, Tier, Verdict, VerdictStatus
from domain.taxonomy import categories
from tests.analysis.statute.test_rules import FAULTS, NEAR_MISSES, TODAY

SIMILAR = (SimilarClause("Un ejemplo.", ("legal-guarantee",), "model-written", 0.5),)


def model_says(category, evidence, score=0.9):
    rationales = rank_rationales(category, evidence)
    tier = Tier.LIKELY if score >= 0.85 else Tier.POSSIBLE
    return Verdict(score, (Finding(category, score, tier, "art.", rationales, evidence, similar=SIMILAR),))


def concluded(category, text, as_of=TODAY, language="es", score=0.9):
    return apply_statute(model_says(category, text, score), Clause(text), as_of, language)


def test_a_finding_that_no_rule_covers_is_kept_as_it_is():
    text = "El atraso de un día hace perder todas las sesiones pagadas."
    assert concluded("bad-faith", text) == model_says("bad-faith", text)


def test_a_doubtful_finding_from_the_model_alone_is_dropped():
    assert not concluded("bad-faith", "El atraso de un día hace perder todas las sesiones pagadas.", score=0.2).abusive


@pytest.mark.parametrize("text", ["No despachamos a Isla de Pascua.", "Solo atendemos junto al mercado."])
def test_only_a_sure_model_may_name_a_category_whose_words_are_absent(text):
    assert not concluded("forum-choice", text, score=0.7).abusive
    assert concluded("forum-choice", text, score=0.9).abusive


def test_rule_and_model_make_one_finding_with_the_rules_reason_and_the_models_examples():
    (finding,) = concluded("legal-guarantee", "La garantía dura 2 meses.").findings
    assert finding.source == "rule:guarantee-period"
    assert "2 meses" in finding.rationale
    assert finding.similar == SIMILAR


def test_the_rule_corrects_the_models_category():
    verdict = concluded("bad-faith", "La garantía dura solo 2 meses.")
    assert [finding.category for finding in verdict.findings] == ["legal-guarantee"]


def test_the_models_finding_on_another_sentence_stays():
    other = "El atraso de un día hace perder todas las sesiones pagadas."
    verdict = apply_statute(model_says("bad-faith", other), Clause(f"La garantía dura 2 meses. {other}"), TODAY)
    assert [finding.category for finding in verdict.findings] == ["legal-guarantee", "bad-faith"]


@pytest.mark.parametrize(
    ("category", "text"),
    [
        ("legal-guarantee", "Si el producto falla, tienes derecho a elegir el cambio sin costo."),
        ("liability-limit", "Respondemos por todo daño, sin límite."),
        ("legal-guarantee", "Los alimentos perecibles con defectos se cambian dentro de 7 días."),
        ("withdrawal-right", "No hay retracto para cortinas hechas a medida."),
        ("unilateral-termination", "El socio podrá cancelar la membresía sin expresar causa."),
    ],
    ids=["restates a right", "a promise", "perishable", "made to order", "the consumer's power"],
)
def test_the_model_is_overruled(category, text):
    assert concluded(category, text) == Verdict(0.0)


@pytest.mark.parametrize(
    ("category", "text", "language"),
    [
        ("withdrawal-right", "Lo que sale de la bodega no se puede anular.", "es"),
        ("access-to-justice", "Any dispute goes to binding arbitration.", "en"),
    ],
)
def test_the_model_is_overruled_before_the_law_applied(category, text, language):
    assert concluded(category, text, language=language).abusive
    assert not concluded(category, text, date(2021, 12, 23), language).abusive


def test_chilean_law_is_not_foreign_in_english():
    assert not concluded("foreign-law", "The laws of the Republic of Chile apply.", language="en").abusive
    assert concluded("foreign-law", "The laws of Ontario apply.", language="en").abusive


def test_the_tier_of_a_wording_rises_with_the_models_score():
    def tiers(text):
        verdicts = [apply_statute(Verdict(score), Clause(text), TODAY) for score in (0.0, 0.4, 0.95)]
        return [verdict.findings[0].tier if verdict.abusive else None for verdict in verdicts]

    assert tiers("La garantía dura 2 meses.") == [Tier.LIKELY] * 3
    assert tiers("No nos hacemos cargo de los atrasos del courier.") == [Tier.POSSIBLE, Tier.LIKELY, Tier.LIKELY]
    assert tiers("Los paraguas se venden sin garantía.") == [Tier.POSSIBLE, Tier.POSSIBLE, Tier.LIKELY]
    assert tiers("Subes al muro bajo tu propio riesgo.") == [None, Tier.POSSIBLE, Tier.POSSIBLE]


@pytest.mark.parametrize("status", [VerdictStatus.PENDING, VerdictStatus.UNSUPPORTED_LANGUAGE])
def test_a_clause_that_was_not_analysed_stays_so(status):
    verdict = Verdict(0.0, status=status)
    assert apply_statute(verdict, Clause("La garantía dura 2 meses."), TODAY) == verdict


SENTENCES = st.sampled_from([text for _, _, text in FAULTS] + NEAR_MISSES)


@given(
    st.lists(SENTENCES | st.text(max_size=12), max_size=6),
    st.sampled_from([" ", "\n", ": ", ":\n", "/", ""]),
    st.sampled_from(sorted(categories())),
)
def test_any_text_gives_verbatim_words_and_one_finding_a_category(parts, separator, category):
    text = separator.join(parts)
    findings = concluded(category, text).findings
    assert len({finding.category for finding in findings}) == len(findings)
    for finding in findings:
        assert finding.evidence in text
        assert all(trigger and trigger in finding.evidence for trigger in finding.triggers)
        assert "{" not in finding.rationale


@pytest.mark.parametrize(
    "unit",
    [
        "no podrá ",
        "a",
        "1 ",
        "treinta y ",
        "[nombre ",
        "garantía de 3 meses. ",
        "devolver " * 30 + ":\n",
        "x" * 50 + ":\ny\n",
    ],
)
def test_a_huge_repetitive_clause_is_read_to_its_end(unit):
    verdict = apply_statute(
        Verdict(0.0), Clause(f"{unit * (40_000 // len(unit))}\nFin.\nEl socio renuncia a su fuero."), TODAY
    )
    assert "forum-choice" in {finding.category for finding in verdict.findings}
