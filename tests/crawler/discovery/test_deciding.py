import csv
import gzip
from collections import Counter

import pytest

from crawler.discovery.judging import decision_without_page, judge
from domain.documents import Page
from domain.outcomes import Outcome
from tests.crawler.discovery.pages import goods, page, seller, stories

CL, COM = "https://www.lanaspiden.cl/", "https://lanaspiden.com/"
SHOPIFY = '<script src="//cdn.shopify.com/t.js">Shopify.currency = {{"active":"{}"}}</script>'
PLANS = "<p>Planes de fibra y telefonía con portabilidad: $14.990, $19.990 y $24.990. Contrata aquí.</p>"
COUNTRIES = "<select><option>Chile (CLP $) +56 9</option></select>"
STORY = "<p>Somos un taller familiar que hila y tiñe a mano desde hace tres generaciones, junto al río.</p>" * 4
HEADLINES = "".join(f"<article>La bencina sube a $1.{300 + n}</article>" for n in range(9))


def decided(markup, url=CL):
    return judge(Page(url, markup.encode(), "text/html")).decision


@pytest.mark.parametrize(
    ("url", "markup", "verdict", "said"),
    [
        (CL, page(goods()), "seller", "a Chilean address"),
        (COM, seller(), "seller", "webpay"),
        (COM, page(goods() + "RUT 76.543.210-3"), "seller", "RUT"),
        (COM, page(goods(), head=SHOPIFY.format("CLP")), "seller", "CLP"),
        (COM + "es-cl/", page(goods()), "seller", "a Chilean address"),
        (CL, page(goods(), language="es-MX", head=SHOPIFY.format("USD")), "seller", "shopify"),
        (CL, page(PLANS), "seller", "contrata"),
        (CL, page(goods() + stories(), "Radio Pidén: equipos de radio"), "seller", "a cart"),
        (CL, page(STORY + "Cotiza tu seguro: UF 0,85, UF 0,30 o 0,45 UF al mes."), "seller", "prices"),
        (COM, page(goods("{}.990 CLP")), "seller", "prices"),
        (COM, page(STORY + "Infórmese sobre la garantía estatal de los depósitos", language="es-CL"), "seller", "gar"),
        (CL, page(goods() + "Dona una manta. Crónica, Opinión, Entrevistas"), "seller", "a cart"),
        (CL, page(HEADLINES + "Suscríbete con Webpay"), "doubtful", "news site"),
        (CL, page(STORY + "Inscríbete y dona $5.000, $10.000 o $20.000 con Webpay"), "doubtful", "donations"),
        (CL, page(HEADLINES + "<a href=/checkout>Suscríbete</a>", "El Pregón: noticias"), "news", "noticias"),
        (CL, page(HEADLINES + PLANS + "Opinión | Policial | Lo más leído"), "news", "sections"),
        (CL, page(STORY + "Qué comprar con $9.990, $19.990 o $29.990", "El blog de Pidén"), "news", "blog"),
        (CL, page(HEADLINES + "Inscríbete. Paga con Webpay. Ley del Lobby", "Pidén"), "government", "lobby"),
        (COM, page(goods() + "Llámanos al +54 11 4444-5555"), "foreign", "+54"),
        (COM, page(goods() + "+50 marcas, +500 productos. Starken"), "seller", "starken"),
        (COM, page(goods()), "doubtful", "names no country"),
        (COM, page(goods("${}.00") + "Envíos a todo Chile"), "doubtful", "perhaps"),
        (CL, page(STORY + "Cotiza y revisa nuestros planes"), "doubtful", "only"),
        (CL, page(PLANS + "Para empresas: haz crecer tu negocio"), "doubtful", "businesses"),
        (CL, page("<div id=app></div><script src=a.js></script>"), "doubtful", "scripts"),
        (COM, page("<div id=app></div><script src=a.js></script>"), "unread", "scripts"),
        (CL, page("<h1>Estamos en mantención</h1><p>Vuelve mañana.</p>"), "unread", "mantencion"),
        (COM, page(goods("${}.00 MXN") + "Paga en OXXO"), "foreign", "mxn"),
        ("https://lanas.com.ar/", page(goods()), "foreign", "AR"),
        (COM, page(goods("${}.00") + COUNTRIES, head=SHOPIFY.format("USD")), "foreign", "USD"),
        (COM, page(goods("${}.00", "Add to cart"), language="en"), "foreign", "nothing shows"),
        (CL, page(stories()), "news", "9 articles"),
        (CL, page(stories("Suscríbete") + PLANS, "El Pregón: noticias del Maule"), "news", "noticias"),
        ("https://www.tramites.gob.cl/", seller(), "government", "address"),
        (CL, page(STORY + "Paga con Webpay", "Municipalidad de Pidén"), "government", "municipalidad"),
        (CL, page(STORY), "no-sales", "no cart"),
        (CL, page(STORY + '<link href="/plugins/woocommerce/a.css">'), "no-sales", "no cart"),
        ("https://www.instagram.com/lanaspiden", seller(), "no-sales", "instagram"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_verdicts(url, markup, verdict, said):
    decision = decided(markup, url)
    assert (decision.verdict, said in decision.reason) == (verdict, True), decision.reason
    if verdict == "doubtful":
        assert decision.reason_es
        assert not {"only", "prices", "cart", "but", "it", "in", "address", "not"} & set(decision.reason_es.split())


@pytest.mark.parametrize(
    ("url", "title", "head", "name"),
    [
        (CL, "Inicio | Lanas Pidén", "", "Lanas Pidén"),
        (CL, "Lanas Pidén Chile – Los mejores chalecos", "", "Lanas Pidén Chile"),
        (CL, "Los mejores chalecos", '<meta property="og:site_name" content="LANAS PIDÃ‰N">', "LANAS PIDÉN"),
        ("https://piden.cl/", "Lanas Pidén", "", "Lanas Pidén"),
        ("https://ofertas-lanaspiden-outlet.cl/", "Lanas Pidén", "", "ofertas-lanaspiden-outlet.cl"),
        ("https://otra.cl/", "Lanas Pidén", "", "otra.cl"),
    ],
)
def test_a_name_counts_only_if_the_address_bears_it_out(url, title, head, name):
    assert decided(page(goods(), title, head=head), url).name == name


@pytest.mark.parametrize(
    ("body", "sector"),
    [(goods(), "fashion"), (PLANS, "telecom"), (goods(what="Regalo"), ""), (goods() + goods(what="Notebook"), "")],
)
def test_the_sector_is_left_empty_unless_it_is_clear(body, sector):
    assert decided(page(body)).sector == sector


def test_a_site_that_we_could_not_read_is_asked_again_sooner_than_a_rejected_one():
    blocked, down, parked = (
        decision_without_page(CL, outcome, "") for outcome in (Outcome.BLOCKED, Outcome.TIMEOUT, Outcome.PARKED)
    )
    assert [each.verdict for each in (blocked, down, parked)] == ["doubtful", "unread", "dead"]
    assert down.rest.days < 28 < 60 < parked.rest.days < decided(page(STORY)).rest.days


def test_real_pages(shared_data):
    dead = [judge(Page(CL, file.read_bytes())).decision.verdict for file in (shared_data / "web/dead").iterdir()]
    assert set(dead) <= {"dead", "unread"}
    with (shared_data / "pages/index.csv").open(encoding="utf-8") as index:
        rows = [row for row in csv.DictReader(index) if row["kind"] == "landing"]
    verdicts = Counter(
        judge(
            Page(row["original_url"], gzip.decompress((shared_data / "pages" / row["file"]).read_bytes()))
        ).decision.verdict
        for row in rows
    )
    assert set(verdicts) <= {"seller", "doubtful", "no-sales"}  # every one is a live Chilean business
    assert verdicts["seller"] >= len(rows) / 2
