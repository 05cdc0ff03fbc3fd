"""How far a denial, an excuse or a lead-in reaches."""

import pytest

from analysis.statute import apply_statute
from domain.documents import Clause
from domain.findings import Tier
from tests.analysis.statute.test_merging import concluded, model_says
from tests.analysis.statute.test_rules import TODAY, found


@pytest.mark.parametrize(
    ("category", "text"),
    [
        ("unilateral-change", "Jamás modificaremos el reglamento sin preguntarte."),
        ("access-to-justice", "Nunca te pediremos renunciar a una demanda."),
        ("provider-errors", "No cancelaremos tu reserva por un error en el precio."),
        ("liability-limit", "La ley no permite que un hotel limite su responsabilidad."),
        ("unilateral-change", "Es abusiva toda cláusula que deje al club poder cambiar el contrato a su arbitrio."),
        ("withdrawal-right", "La orden no puede editarse, aunque conservas el retracto."),
        ("legal-guarantee", "Diagnosticaremos la falla dentro de 4 días desde la recepción del notebook."),
        ("legal-guarantee", "Garantía para costuras y cierres."),
    ],
)
def test_neither_rule_nor_model_accuses_a_sentence_that_rules_the_fault_out(category, text):
    assert concluded(category, text).findings == ()


@pytest.mark.parametrize(
    "text",
    [
        "El flete se calcula de acuerdo al peso y puede variar.",
        "Si elige el Plan Oro, puede cancelar el plan en cualquier momento.",
        "La renuncia a un beneficio o derecho se pide en el mesón.",
        "Guardamos las boletas para defendernos en un juicio.",
        "La reseña que incumpla el reglamento podrá ser modificada.",
    ],
)
def test_a_word_in_another_role_is_no_fault(text):
    assert found(text, score=0.45) == ()


def test_a_promise_does_not_cover_what_follows_its_but():
    (finding,) = found("No te exigiremos la boleta, pero la garantía dura un mes.")
    assert finding.category == "legal-guarantee"


def test_a_fair_item_does_not_excuse_the_others_on_its_line():
    assert found("El vivero no responde por: mal uso; direcciones erróneas") == ()
    (finding,) = found("El vivero no responde por: mal uso; accidentes en sus pasillos")
    assert finding.evidence == "accidentes en sus pasillos"


def test_a_bare_item_is_read_with_a_heading_that_denies():
    assert found("Cascos en liquidación.", ("Novedades",)) == ()
    assert found("Cascos dañados por golpes.", ("Sin garantía",)) == ()
    assert found("Cascos en liquidación.", ("Sin garantía",))[0].category == "legal-guarantee"


@pytest.mark.parametrize(
    ("category", "text"),
    [
        ("liability-limit", "No respondemos por lucro cesante, sin perjuicio de la Ley 19.496."),
        ("civil-liability", "El camping no responde por accidentes, salvo culpa grave."),
        ("withdrawal-right", "Las compras no tienen retracto, excepto si el producto llega dañado."),
        ("withdrawal-right", "Ninguna compra da retracto: no hay retracto, incluidos los perfumes."),
        ("unilateral-change", "Podemos cambiar el reglamento sin aviso. Rige el precio vigente al pagar."),
    ],
)
def test_an_exception_that_leaves_the_fault_standing_does_not_clear_it(category, text):
    assert [finding.category for finding in found(text)] == [category]


def test_a_brand_is_the_seller_who_chooses_the_remedy():
    assert found("Pudú Bikes decidirá si repara o cambia el cuadro.")[0].category == "legal-guarantee"
    assert found("El cliente decidirá si repara o cambia el cuadro.") == ()


def test_a_faint_rule_does_not_weaken_a_sure_model():
    text = "La academia no se hace responsable."
    (finding,) = apply_statute(model_says("liability-limit", text), Clause(text), TODAY).findings
    assert (finding.source, finding.tier) == ("rule:liability-excluded", Tier.LIKELY)
