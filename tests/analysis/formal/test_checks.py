from datetime import date

import pytest

from analysis.formal import formal_checks
from domain.documents import Clause, Presentation
from domain.findings import CheckResult

COMPLETE = [
    "Este sitio es de Viveros Peumo SpA, RUT 99.876.548-K, con domicilio en Los Boldos 120, Olmué.",
    "Su representante legal es la gerenta general. Escríbenos a hola@peumo.example.",
    "Tienes 10 días de retracto.",
    "Si algo falla en seis (6) meses, eliges entre reparación, cambio y devolución del dinero.",
]
HINTS = {"withdrawal-notice", "guarantee-notice", "guarantee-period", "seller-identified"}
WELL_SHOWN = Presentation(linked_from_home=True, smallest_font_px=14, can_be_saved=True)


def checks(texts=COMPLETE, language="es", presentation=WELL_SHOWN, as_of=date(2025, 6, 1)):
    return {each.name: each for each in formal_checks([Clause(text) for text in texts], language, presentation, as_of)}


def named(found, result):
    return {name for name, each in found.items() if each.result is result}


def test_a_complete_document_passes_all_nine():
    assert len(named(checks(), CheckResult.PASS)) == 9


def test_what_we_did_not_see_is_unknown():
    assert named(checks(presentation=Presentation()), CheckResult.UNKNOWN) == {"legible", "linked", "storable"}


def test_a_badly_shown_document_fails():
    found = checks(presentation=Presentation(False, 8, False))
    assert named(found, CheckResult.FAIL) == {"legible", "linked", "storable"}
    assert "2,12 mm" in found["legible"].spanish
    assert "2.12 mm" in found["legible"].english


@pytest.mark.parametrize(("pixels", "result"), [(9.45, CheckResult.PASS), (9.4, CheckResult.FAIL)])
def test_the_smallest_lawful_type(pixels, result):
    assert checks(presentation=Presentation(smallest_font_px=pixels))["legible"].result is result


def test_another_language_fails_and_is_not_searched_for_spanish_words():
    found = checks(["You may return it."], "en")
    assert named(found, CheckResult.FAIL) == {"spanish"}
    assert named(found, CheckResult.UNKNOWN) == HINTS


def test_an_empty_document_fails_nothing():
    assert named(checks([], "und"), CheckResult.FAIL) == set()


def test_missing_notices_are_hints_that_say_what_is_missing():
    found = checks(["Viveros Peumo SpA cambia las plantas con fallas. Escribe a hola@peumo.example."])
    failed = named(found, CheckResult.FAIL)
    assert failed == HINTS
    assert failed == {name for name, each in found.items() if each.hint_only}
    assert "reparación, devolución del dinero." in found["guarantee-notice"].spanish
    assert "RUT, address, legal representative." in found["seller-identified"].english


@pytest.mark.parametrize(
    ("name", "text", "passes"),
    [
        ("guarantee-notice", "Por una falla no hay reparación, cambio ni reembolso.", False),
        ("guarantee-notice", "Por una falla damos reparación o cambio, pero no haremos reembolsos.", False),
        ("guarantee-notice", "Ante una falla, la reparación, el cambio y la devolución no proceden.", False),
        ("guarantee-notice", "Si no puedes usarlo por una falla, eliges reparación, cambio o reembolso.", True),
        ("guarantee-notice", "Por una falla no tiene costo la reparación, el cambio ni la devolución.", True),
        ("guarantee-period", "La garantía dura un año.", True),
        ("guarantee-period", "La garantía dura tres meses.", False),
        ("guarantee-period", "No ofrecemos la garantía de seis meses.", False),
        ("guarantee-period", "Por una falla damos una gift card válida por 12 meses.", False),
    ],
)
def test_a_right_that_is_only_denied_is_not_told_of(name, text, passes):
    assert (checks([text])[name].result is CheckResult.PASS) is passes


def test_a_person_needs_no_legal_representative():
    text = "Vende Ana Soto, RUT 9.876.543-3, calle Los Boldos 120, hola@peumo.example."
    assert checks([text])["seller-identified"].result is CheckResult.PASS


@pytest.mark.parametrize("blank", ["[NOMBRE DE LA EMPRESA]", "{{ shop.name }}", "[insertar correo]", "XX.XXX.XXX-X"])
def test_an_unfilled_blank_is_quoted(blank):
    found = checks([*COMPLETE, f"Responde {blank} por esto."])["no-blanks"]
    assert found.result is CheckResult.FAIL
    assert blank in found.spanish


def test_a_duty_that_came_later_is_not_held_against_an_old_text():
    found = checks(["Vendemos plantas."], presentation=Presentation(False, 14, True), as_of=date(2021, 1, 1))
    assert named(found, CheckResult.FAIL) == set()
    assert "aún no regía" in found["linked"].spanish
