from dataclasses import replace

import pytest

from domain.documents import Clause
from domain.findings import Seller
from domain.ownership import Claim, Ownership, Sign, Specimen, Verdict, describe, weigh

HOME, OWN, ELSEWHERE = "https://www.pudu.cl/", "https://pudu.cl/terminos", "https://legal.lenga.com/terminos"
TEMPLATE = (
    "Los precios incluyen el impuesto y el despacho se hace dentro de cinco días hábiles desde el pago del pedido."
)
UNRELATED = "Quien abra una cuenta autoriza el cobro mensual de la tarifa que figure entonces en nuestra tabla pública."
OURS, THEIRS = Seller("Inversiones Roble SpA", "76.111.111-6"), Seller("Lenga Servicios Ltda.", "77.222.222-K")
NOBODY = Seller()


def text(opening, url=OWN, seller=NOBODY, body=TEMPLATE):
    return Specimen(url, (Clause(opening), Clause(body)), "Términos y condiciones", seller)


def claim(specimen, name="Electro Pudú", home=HOME, **known):
    return Claim(name, (home,), specimen, **known)


STORED = text("Electro Pudú vende aquí.", seller=OURS)
LENGA = text("Lenga cobra por los comercios. Lenga no vende.", ELSEWHERE, body=UNRELATED)

OWN_TEXTS = {
    "a template that names nobody": claim(text("Esta tienda vende aquí."), page="Inicio"),
    "on a subdomain": claim(text("Esta tienda vende aquí.", "https://ayuda.pudu.cl/t")),
    "a legal name unlike the brand": claim(text("Vende Inversiones Roble.", seller=OURS), page="© ELECTRO PUDU"),
    "the same, naming only its site": claim(text("Roble opera www.pudu.cl.", seller=OURS), page="Inicio"),
    "the same, in a PDF": claim(text("Vende Inversiones Roble.", seller=OURS)),
    "a legal name with no RUT": claim(text("Vende Roble.", seller=Seller("Roble SpA")), page="Inicio"),
    "a country's path": claim(text("Esta tienda.", "https://grupo.com/legal"), home="https://grupo.com/es-cl/"),
    "its platform's host": claim(text("Lenga nos aloja.", "https://electropudu.lenga.com/t")),
    "another host, by name": claim(text("Electro-Pudú vende aquí, alojada por Lenga.", ELSEWHERE)),
    "another host, by its site": claim(text("Rigen en pudu.cl.", ELSEWHERE)),
    "a file store, naming nobody": claim(text("Esta tienda vende aquí.", "https://cdn.lenga.com/9f3.pdf")),
    "another host, by RUT": claim(replace(LENGA, seller=OURS), stored=STORED),
    "a new domain and brand": claim(
        text("Lenga vende aquí. Lenga despacha.", ELSEWHERE), stored=STORED, home_ended_at="https://legal.lenga.com/"
    ),
    "bought, and rewritten": claim(text("Electro Pudú es de Lenga.", seller=THEIRS, body=UNRELATED), stored=STORED),
    "a new template": claim(text("Esta tienda.", body=UNRELATED), stored=STORED, page="Electro Pudú"),
    "a title that only names the document": claim(
        text("Garantía total."), page="Inicio", page_title="Legal | Garantía"
    ),
    "a brand unlike its name in the list": claim(
        text("Lenga vende en pudu.cl."), page="Lenga", page_title="Términos | Lenga"
    ),
    "another site, with no RUT": claim(text("Rigen el sitio www.lenga.cl."), page="Electro Pudú"),
    "a legal name, and a link to the authority": claim(
        text("Vende Roble. Reclame en www.sernac.cl.", seller=OURS), page="Electro Pudú"
    ),
    "a shared document": claim(text("Esta tienda.", "https://docs.lenga.com/document/d/1aB/pub"), page="Lenga Docs"),
    "pinned": claim(LENGA, pinned=ELSEWHERE, page="Lenga"),
    "imported": claim(replace(LENGA, seller=THEIRS), imported=True),
}
DOUBTFUL_TEXTS = {
    "a gateway": claim(LENGA),
    "a gateway that names the shop once": claim(text("Lenga paga a Electro Pudú. Lenga cobra.", ELSEWHERE)),
    "a page of another host's own": claim(text("Esta red.", ELSEWHERE), page="Lenga: inicia sesión"),
    "a new owner with some stock phrases": claim(text(UNRELATED, body=TEMPLATE[:60]), stored=STORED, page="Otra"),
    "another company on another host": claim(text("Vende otra.", "https://cdn.nube.com/t.pdf", THEIRS)),
    "the marketplace of its stall": claim(LENGA, home="https://legal.lenga.com/tiendas/pudu"),
    "the platform of its subdomain": claim(LENGA, home="https://pudu.lenga.com/"),
    "a site that redirects to nobody's text": claim(text("Hola.", ELSEWHERE), home_ended_at=ELSEWHERE),
    "a registrar that names the domain": claim(text("Lenga vende pudu.cl. Lenga cobra.", ELSEWHERE)),
    "a domain that changed hands": claim(text("Lenga opera pudu.cl.", seller=THEIRS, body=UNRELATED), stored=STORED),
    "the same, with the same template": claim(text("Lenga opera pudu.cl.", seller=THEIRS), stored=STORED),
    "the same, with no legal name": claim(text("Apuesta aquí.", body=UNRELATED), stored=STORED, page="Casino"),
    "the same, where only the page named it": claim(
        text("Apuesta.", body=UNRELATED), stored=text("Esta tienda."), stored_page_named_it=True, page="Casino"
    ),
    "another business on the first night": claim(text("Vende Lenga.", seller=THEIRS), page="Lenga"),
    "a pin of another business's terms": claim(replace(LENGA, seller=THEIRS), pinned=ELSEWHERE, page="Lenga"),
    "a registrar on the first night": claim(text("Lenga subasta."), page="Lenga", page_title="Términos | Lenga"),
    "a template with another's site and RUT": claim(
        text("Rigen el sitio www.lenga.cl.", seller=THEIRS), page="Electro Pudú", page_title="Electro Pudú"
    ),
    "a gateway that names nobody": claim(text("Cobramos por cuenta del comercio.", ELSEWHERE), page="Ingresar"),
    "a new owner that names only the domain": claim(
        text("Apuesta en pudu.shop.", body=UNRELATED), stored=STORED, page="Casino"
    ),
    "a pin that redirects away": claim(LENGA, pinned=OWN, redirects=(OWN,)),
}


@pytest.mark.parametrize("name", OWN_TEXTS)
def test_the_merchants_own(name):
    assert weigh(OWN_TEXTS[name]).verdict == "own"


@pytest.mark.parametrize("name", DOUBTFUL_TEXTS)
def test_doubtful(name):
    assert weigh(DOUBTFUL_TEXTS[name]).verdict == "doubtful"


def test_the_evidence_is_told_in_both_languages():
    stored = weigh(DOUBTFUL_TEXTS["a pin that redirects away"]).stored()
    assert describe(stored, "en")[:2] == [
        "It is on another site, legal.lenga.com.",
        "It was reached by a redirect from pudu.cl.",
    ]
    every = Ownership(Verdict.ACCEPTED, tuple((sign, "{x}") for sign in Sign)).stored()
    assert len(set(describe(every, "es") + describe(every, "en"))) == 2 * (len(Sign) + 1)
    assert describe({}, "es") == []
