"""Whom and when a sentence binds, and how far a denial, an excuse or a lead-in reaches."""

import pytest

from analysis.statute.context import contexts
from analysis.statute.reading import read_clause
from analysis.statute.rule import ARGUABLE, PLAIN
from analysis.statute.trades import Trade
from domain.documents import Clause
from tests.analysis.statute.test_rules import TODAY, found, readings

FILLER = [Clause(f"Atendemos en el mesón {number}.", ("Términos", "Atención")) for number in range(5)]
FOREIGN = "Este contrato se rige por las leyes de Uruguay."


def in_document(*clauses):
    """The hits of each clause, read among others."""
    document = [*clauses, *FILLER]
    read = map(read_clause, clauses, contexts(document, as_of=TODAY))
    return [[hit for reading in each for hit in reading.hits] for each in read]


@pytest.mark.parametrize(
    ("excuse", "text"),
    [
        ("ruled-out", "Jamás modificaremos el reglamento sin preguntarte."),
        ("ruled-out", "Nunca te pediremos renunciar a una demanda."),
        ("ruled-out", "No cancelaremos tu reserva por un error en el precio."),
        ("ruled-out", "La ley no permite que un hotel limite su responsabilidad."),
        ("ruled-out", "Es abusiva toda cláusula que deje al club poder cambiar el contrato a su arbitrio."),
        ("ruled-out", "Se tiene por no escrito el pacto por el que el club no responde de daño alguno."),
        ("other-country", "Si resides en Colombia, conocerán los jueces de Bogotá."),
        ("other-country", "Para los clientes fuera de Chile, la garantía dura un mes."),
        ("other-country", "Las compras hechas en nuestra tienda de Bolivia se rigen por la ley boliviana."),
        ("ruled-out", "Es inoponible al cliente el aviso con que el flete limite su responsabilidad."),
        ("business", "Cada repartidor mantendrá indemne a la plataforma."),
        ("business", "Los vendedores deben contestar en dos días por un producto con fallas."),
        ("business", "La plataforma podrá suspender en cualquier momento a los vendedores."),
        ("past-law", "Lo comprado antes de marzo de 2022 tiene garantía de tres meses."),
        ("question", "¿Las lámparas en liquidación no tienen garantía?"),
        ("question", "Mi estufa falló a los 20 días, ¿qué hago?"),
        ("question", "Tengo solo un mes de garantía?"),
        ("lead-in", "El vivero no responde por:"),
    ],
)
def test_a_sentence_that_takes_nothing_from_a_consumer_in_chile_is_excused(excuse, text):
    (reading,) = readings(text)
    assert (reading.excuse, reading.hits) == (excuse, [])


@pytest.mark.parametrize(
    "text",
    [
        "Si resides en Chile o en Colombia, conocerán los jueces de Bogotá.",
        "Para los productos traídos de China, la garantía dura un mes.",
        "El cliente mantendrá indemne a la plataforma y a los vendedores.",
        "El proveedor no podrá ser considerado responsable por daño alguno.",
        "¿Cuánto dura? La garantía dura un mes.",
        "La garantía cubre solo los primeros 20 días y el horno debe enviarse de inmediato.",
        "El vivero no responde por los daños que cause su propio transporte.",
        "No te exigiremos la boleta, pero la garantía dura un mes.",
        "No respondemos por daños, aunque el cliente haya usado bien la estufa y no haya mal uso.",
    ],
)
def test_an_excuse_reaches_no_further_than_it_says(text):
    assert found(text)


@pytest.mark.parametrize(
    "text",
    [
        "El flete se calcula de acuerdo al peso y puede variar.",
        "Si elige el Plan Oro, puede cancelar el plan en cualquier momento.",
        "La renuncia a un beneficio o derecho se pide en el mesón.",
        "Guardamos las boletas para defendernos en un juicio.",
        "La reseña que incumpla el reglamento podrá ser modificada.",
        "El flete del sillón defectuoso no es pagado por el cliente.",
        "Ningún flete por garantía corre por cuenta del cliente.",
        "Si el concierto no se realiza, devolvemos el dinero.",
        "Si por un terremoto no hay clase, se reembolsa.",
        "Ante una falla, si no hay repuesto, reembolsamos.",
        "Si la función se suspende haremos sin demora la devolución del dinero.",
        "Las condiciones del clima pueden cambiar.",
        "Por una falla, el técnico podrá llamarte dentro de 24 horas para pedirte un video.",
        "Al entrar al sitio puedes mirar la carta, y al pagar aceptas estos términos.",
        "Las mochilas no tienen garantía contra mordidas de mascotas.",
        "Las vetas de la piedra no son defectos y no tienen garantía.",
        "Podemos subir el precio del plan, que rige solo si tú lo aceptas.",
        "Repartimos en toda la jurisdicción de la comuna de Olmué.",
        "Trabajamos directamente con la marca, que da garantía.",
        "Productos sin derecho a retracto",
        "El vivero podrá, a su sola discreción, aceptar cambios que esta política no contempla.",
        "La tienda renuncia a cobrar la diferencia si hubo un error en el precio.",
        "Si la instalación queda con fallas, tienes 30 días hábiles para reclamar.",
        "No respondemos por el atraso si el cliente se negó a recibir el sillón.",
        "No respondemos por los daños que causen técnicos contratados por el cliente.",
        "La garantía no se limita a un mes.",
        "Ya no son tres meses de garantía.",
        "No tienes que demandar en los tribunales de Talca.",
        "No cobraremos un 12% por cobranza.",
        "El corte de barba se paga completo.",
        "Por una falla, el servicio técnico dispone de diez días desde la recepción.",
        "La responsabilidad del hotel no se limita al valor de la noche.",
        "Si lo prefieres, lleva el taladro fallado directamente al fabricante.",
        "No garantizamos que las páginas enlazadas estén libres de errores.",
        "No respondemos por la pérdida de datos que el propio alumno borre.",
    ],
)
def test_a_word_in_another_role_is_no_fault(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("lawful", "unlawful", "term"),
    [
        ("Terminada la garantía legal", "Durante la garantía legal", "debes dirigirte al fabricante."),
        ("Cuando expire la garantía legal", "En la garantía legal", "solo procede la reparación."),
        ("Cumplidos los seis meses", "Ante una falla", "el flete al servicio técnico es de cargo del cliente."),
        ("Si usas tu propio flete", "Si eliges un courier", "la carga viaja por cuenta y riesgo del comprador."),
        ("Si te equivocas de comuna", "Si nos equivocamos de comuna", "no respondemos por la pérdida del paquete."),
        ("Si ya instalaste el producto", "Si ya pagaste el producto", "no podrás retractarte."),
    ],
)
def test_a_condition_decides_whether_a_term_takes_anything(lawful, unlawful, term):
    assert found(f"{lawful}, {term}") == []
    assert found(f"{unlawful}, {term}")


def test_each_row_of_a_table_of_guarantees_stands_alone():
    (hit,) = found("Línea | Plazo\nHornos | 12 meses\nTostadores | 60 días", ("Garantía",))
    assert hit.passage.text == "Tostadores | 60 días"
    assert found("Legal | 6 meses\nExprés | 30 días", ("Garantía",)) == []


def test_the_sellers_times_for_a_guarantee_are_not_its_length():
    assert found("Tiempos de evaluación de la garantía:\n- Hornos: 10 días.") == []
    assert found("Duración de la garantía:\n- Hornos: 10 días.")


def test_a_lender_may_ask_for_its_debt_but_not_for_a_visit():
    (hit,) = found("Para cerrar la tarjeta debes estar al día e ir a una sucursal.", sector="finance")
    assert hit.breach.reason == "rights-obstacle.hard-exit"


def test_a_final_sale_denies_the_retracto_though_faults_are_covered():
    final, cover = Clause("Nuestras ventas son definitivas.", ("Ventas",)), Clause("La garantía dura un año.")
    assert [hit.category for hit in in_document(final, cover)[0]] == ["withdrawal-right"]


def test_the_makers_warranty_is_no_internal_procedure():
    hits = found("Si hay una falla, debes agotar primero la garantía del fabricante.")
    assert [hit.category for hit in hits] == ["legal-guarantee"]


@pytest.mark.parametrize(
    ("section", "applies"),
    [
        ("Uruguay", False),
        ("Anexo para residentes en Uruguay", False),
        ("Condiciones para los vendedores", False),
        ("Clientes de Chile y Uruguay", True),
        ("Ley aplicable", True),
    ],
)
def test_a_section_may_be_for_others(section, applies):
    (hits,) = in_document(Clause(FOREIGN, ("Términos", section, "Ley")))
    assert bool(hits) is applies


@pytest.mark.parametrize(
    ("section", "legal_one_given", "applies"),
    [
        ("Garantía extendida", False, False),
        ("Garantía del fabricante", True, False),
        ("Garantía del fabricante", False, True),
        ("Garantía legal y garantía extendida", True, True),
    ],
)
def test_a_further_guarantee_sets_its_own_terms(section, legal_one_given, applies):
    term = Clause("Ante una falla, la compañía decidirá si repara o cambia el equipo.", (section, "Cobertura"))
    legal = Clause("La garantía legal dura seis meses.", ("Tus derechos",))
    assert bool(in_document(term, *[legal] * legal_one_given)[0]) is applies


def test_a_further_guarantee_cannot_take_the_legal_one_away():
    assert found("Quien contrata este plan no tiene garantía legal.", ("Garantía extendida",))


@pytest.mark.parametrize("never", ["En ningún caso", "En caso alguno"])
def test_a_denied_promise_softens_nothing(never):
    (hit,) = found(f"{never} el vivero responderá por daños indirectos.")
    assert hit.breach.confidence == PLAIN


def test_a_reason_that_is_given_is_no_ending_without_one():
    hits = found("Podemos cerrar la cuenta de quien cometa fraude sin aviso, indicándole el motivo.")
    assert all(hit.breach.confidence < PLAIN for hit in hits)


def test_a_title_over_the_whole_document_sets_nothing_apart():
    document = [Clause(FOREIGN, ("Términos para Uruguay",))] * 6
    assert not any(context.addressee for context in contexts(document, as_of=TODAY))


def test_a_right_kept_elsewhere_softens_a_finding():
    power = Clause("Podemos modificar este reglamento en cualquier momento.", ("Cambios",))
    assurance = Clause("Las modificaciones no afectan los pedidos ya pagados.", ("Pedidos",))
    assert in_document(power)[0][0].breach.confidence == PLAIN
    assert in_document(power, assurance)[0][0].breach.confidence == ARGUABLE


def test_a_list_cut_into_clauses_keeps_its_lead_in():
    texts = ["El vivero no responde por:", "mal uso;", "accidentes en sus pasillos.", "Los robos se denuncian."]
    assert [len(hits) for hits in in_document(*map(Clause, texts))] == [0, 0, 1, 0]


def test_a_fair_item_does_not_excuse_the_others_on_its_line():
    assert found("El vivero no responde por: mal uso; direcciones erróneas") == []
    (hit,) = found("El vivero no responde por: mal uso; accidentes en sus pasillos")
    assert hit.passage.text == "accidentes en sus pasillos"


def test_a_bare_item_is_read_with_a_heading_that_denies():
    assert found("Cascos en liquidación.", ("Novedades",)) == []
    assert found("Cascos dañados por golpes.", ("Sin garantía",)) == []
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
    assert [hit.category for hit in found(text)] == [category]


def test_a_brand_is_the_seller_who_chooses_the_remedy():
    assert found("Pudú Bikes decidirá si repara o cambia el cuadro.")[0].category == "legal-guarantee"
    assert found("El cliente decidirá si repara o cambia el cuadro.") == []


@pytest.mark.parametrize(
    ("text", "lawful_in", "unlawful_in"),
    [
        ("En este sitio no opera el retracto.", "Viajes", "retail"),
        ("Para terminar el contrato debes estar al día.", "finance", "telecom"),
        ("La garantía dura dos meses.", "education", "electronics"),
    ],
)
def test_the_sector_changes_the_law(text, lawful_in, unlawful_in):
    assert found(text, sector=lawful_in) == []
    assert found(text, sector=unlawful_in)


def test_a_document_tells_its_own_trade():
    def trades(*texts):
        return contexts([*map(Clause, texts), *FILLER], as_of=TODAY)[0].trades

    assert trades("El vuelo sale a tiempo.", "Tu vuelo incluye un bolso.", "Ven al aeropuerto.") == {Trade.FLIGHTS}
    assert trades("Tu vuelo incluye un bolso.") == set()


def test_a_list_that_lost_its_bullets_keeps_its_lead_in_until_a_sentence_follows():
    texts = ["No respondemos por:", "Los virus del sitio.", "La pérdida de archivos.", "El pago se hace con tarjeta."]
    placed = contexts([Clause(text) for text in texts], as_of=TODAY)
    assert [context.lead_in for context in placed] == ["", texts[0], texts[0], ""]
