import pytest

from analysis.formal import identify_seller
from analysis.formal.seller import check_digit
from domain.documents import Clause
from domain.findings import Seller


def seller(*texts):
    return identify_seller([Clause(text) for text in texts])


@pytest.mark.parametrize(("number", "digit"), [(11_111_111, "1"), (12_345_678, "5"), (6, "K"), (14, "0")])
def test_check_digit(number, digit):
    assert check_digit(number) == digit


@pytest.mark.parametrize("written", ["RUT 99.876.548-K", "R.U.T. N° 99876548-k", "rut: 99876548k", "(99.876.548 – K)"])
def test_a_rut_is_read_however_it_is_written(written):
    assert seller(f"Te atiende Viveros Peumo SpA, {written}.") == Seller("Viveros Peumo SpA", "99.876.548-K")


@pytest.mark.parametrize(
    "text",
    [
        "RUT 99.876.548-1",
        "Llama al 99876548-K",
        "Escribe tu RUT, por ejemplo 12.345.678-5",
        "RUT 11.111.111-1",
        "Los pagos van por Transbank, RUT 99.876.548-K",
    ],
)
def test_what_is_not_the_sellers_rut(text):
    assert seller(text).rut is None


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Este sitio es de Comercial Los Aromos del Sur Ltda. y vende té.", "Comercial Los Aromos del Sur Ltda."),
        ("Bienvenido a Quilmara S.A., tu tienda.", "Quilmara S.A."),
        ("Razón social: PÉREZ Y CÍA. LIMITADA.", "PÉREZ Y CÍA. LIMITADA"),
        ("La tienda (“Taller 21 E.I.R.L.”) vende ropa.", "Taller 21 E.I.R.L."),
        ("Somos una Sociedad de Responsabilidad Limitada.", None),
        ("Paga con Transbank S.A.", None),
        ("Reserva en nuestro Hotel Spa.", None),
    ],
)
def test_the_legal_name(text, name):
    assert seller(text).legal_name == name


def test_the_name_beside_the_companys_rut_wins_and_its_representative_is_not_the_seller():
    found = seller(
        "Los repartos los hace Fletes Boldo SpA, y Fletes Boldo SpA los cobra.",
        "Firma doña Ana Soto, RUT 9.876.543-3, por Viveros Peumo SpA, RUT 99.876.548-K.",
    )
    assert found == Seller("Viveros Peumo SpA", "99.876.548-K")
