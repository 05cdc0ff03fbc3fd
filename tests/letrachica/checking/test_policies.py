"""A policy of any graded kind gets a grade outside the archive too."""

from dataclasses import replace

import pytest

from crawler.extraction import extract
from domain.documents import Page
from domain.findings import Verdict
from letrachica.checking.analyzing import before_verdicts

SHIPPING = (
    "Despachamos de lunes a viernes a todo el país, dentro de los cinco días hábiles que siguen a la compra.",
    "El costo del envío depende de la comuna y se muestra en el carro antes de terminar el pedido.",
    "Si no hay nadie en el domicilio, el transportista intenta la entrega una vez más al día siguiente.",
)
GUARANTEE = (
    "Si el producto presenta una falla dentro de seis meses, el cliente podrá elegir su reparación o su cambio.",
    "Para usar la garantía basta con traer el producto y la boleta a cualquiera de nuestros locales.",
    "El servicio técnico informará su diagnóstico por escrito, sin costo, en un plazo de diez días.",
)
PAYMENT = (
    "El cliente podrá pagar con tarjeta de crédito o de débito, o por transferencia a la cuenta de la tienda.",
    "El número de cuotas y sus intereses dependen del banco que haya emitido la tarjeta del cliente.",
    "El pedido se prepara una vez confirmado el pago, y la boleta llega al correo que se haya indicado.",
)
PRIVACY = (
    "El titular podrá pedir que corrijamos o borremos sus datos personales, conforme a la ley y sin costo.",
    "Usamos los datos de la tarjeta solo para procesar el pago, y no los guardamos después de la compra.",
    "La dirección y los demás datos de entrega se comunican únicamente al transportista que lleva el pedido.",
)


@pytest.mark.parametrize(
    ("title", "paragraphs", "is_graded"),
    [
        ("Política de despacho", SHIPPING, True),
        ("Condiciones de envío", SHIPPING, True),
        ("Política de garantía", GUARANTEE, True),
        ("Condiciones de pago", PAYMENT, True),
        ("Medios de pago", PAYMENT, True),
        ("Política de privacidad", PRIVACY, False),
        ("Zapatillas de lona con envío gratis", SHIPPING[1:2], False),
        ("Política de despacho", SHIPPING[:1], False),
    ],
)
def test_a_pasted_policy_is_graded_if_its_kind_is(title, paragraphs, is_graded):
    text = extract([Page("", "\n\n".join((title, *paragraphs)).encode(), "text/plain; charset=utf-8")])
    analysed = replace(before_verdicts(text), verdicts=(Verdict(0.0),) * len(text.clauses))
    assert (analysed.grade is not None) == is_graded
