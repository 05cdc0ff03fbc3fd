import pytest

from crawler.extraction import extract
from domain.documents import Page

WORDING = (
    "El usuario que compre en este sitio acepta estos términos y condiciones, que se entienden incorporados en cada "
    "contrato que celebre con la empresa."
)


def texts(line):
    body = f"Términos y condiciones\n\n{WORDING}\n\n{line}\n\nEl despacho tarda cinco días hábiles desde la compra."
    clauses = extract([Page("copia.txt", body.encode())]).clauses
    return " ".join(" ".join([*clause.heading, clause.text]) for clause in clauses)


@pytest.mark.parametrize(
    "line",
    [
        "Sesión iniciada como rosa92@correo.example. Cerrar sesión",
        "Inicio Ofertas Hola, rosa92@correo.example Carro (2)",
        "Bienvenida Rosa Pérez (rosa@correo.example)",
        "rosa@correo.example | Salir",
        "Signed in as Rosa Pérez",
        "¡Hola, Rosa!",
        "Inicio Hola Rosa Pérez Cerrar sesión",
        f"Conectado como rosa@correo.example. {WORDING}",
    ],
)
def test_whoever_was_signed_in_is_no_part_of_the_text(line):
    assert "rosa" not in texts(line).lower()
    assert texts(line).count(WORDING) == 1 + (WORDING in line)


@pytest.mark.parametrize(
    "line",
    [
        "Hola, si tienes dudas escribe a contacto@pudu.example.",
        "Los reclamos se reciben en hola@pudu.example.",
        "Bienvenido a Electro Pudú.",
        "El remitente será identificado como ventas@pudu.example.",
        "Debes cerrar sesión al terminar tu compra.",
    ],
)
def test_the_merchants_own_words_and_addresses_stay(line):
    assert line in texts(line)


def test_a_title_has_no_address():
    page = f"<html><title>Términos - rosa@correo.example</title><body><p>{WORDING}</p></body></html>"
    assert extract([Page("copia.html", page.encode())]).title == "Términos"
