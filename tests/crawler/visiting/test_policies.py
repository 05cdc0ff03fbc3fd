"""The documents beside the general terms."""

from crawler.visiting.policies import MOST_OF_A_KIND
from domain.outcomes import Outcome
from tests.support.crawling import Watched
from tests.support.web import TERMS_LINK, Answer, home_page, html, redirect, returns_page, terms_page

RETURNS_LINK = ("/devoluciones", "Cambios y devoluciones")


def policy(title, days=3):
    lines = (
        f"Este texto, {title}, rige para todo cliente que compre en la tienda por este sitio o por teléfono.",
        f"La empresa responderá cada solicitud del consumidor dentro de {days} días hábiles, por correo electrónico.",
        "El cliente deberá conservar su boleta, y podrá pedir una copia sin costo durante todo el año siguiente.",
        "Nada de lo dicho aquí limita los derechos que la ley reconoce a los consumidores de la tienda.",
    )
    return html(f"<main><h1>{title}</h1>{''.join(f'<p>{line}</p>' for line in lines)}</main>", title)


def tonight(watched, **options):
    watched.check(**options)
    return [(reading.kind, reading.outcome) for reading in watched.visit.readings[1:]]


def test_every_kind_is_watched_wherever_it_is_linked(shop):
    footer = {"/g": "Política de garantía", "/p": "Política de privacidad", "/m": "Medios de pago"}
    in_terms = '<p>Rige la <a href="/d">política de despacho</a> y <a href="//c.example/p">la de pago</a>.</p>'
    pages = {
        "/": home_page(TERMS_LINK, *footer.items(), ("/legal", "Legal"), ("/bases-de-cama", "Bases de cama")),
        "/terminos": terms_page().replace("</main>", f"{in_terms}</main>"),
        "/legal": home_page(("/b", "Bases del concurso Verano en el sur"), RETURNS_LINK),
        "/d": policy("Política de despacho"),
        "/b": policy("Bases del concurso Verano en el sur"),
        "/devoluciones": returns_page(),
    }
    watched = Watched(own := shop({**pages, **{path: policy(title) for path, title in footer.items()}}))
    kinds = ["returns", "guarantee", "shipping", "payment", "promotions", "privacy"]
    assert tonight(watched, home_due=True) == [(kind, Outcome.NEW) for kind in kinds]
    assert tonight(watched) == [(kind, Outcome.UNCHANGED) for kind in kinds]
    assert len(own.paths) == 2 + len(kinds)
    assert tonight(watched, home_due=True) == [(kind, Outcome.UNCHANGED) for kind in kinds]
    assert {reading.linked for reading in watched.visit.readings[1:]} == {True}


def test_several_of_a_kind_keep_their_keys_within_the_limit(shop):
    links = [(f"/b{n}", f"Bases de la promoción {n}") for n in range(MOST_OF_A_KIND + 2)]
    pages = {
        "/": home_page(TERMS_LINK, *links),
        "/terminos": terms_page(),
        **{url: policy(text) for url, text in links},
    }
    watched = Watched(own := shop(pages))
    watched.check(home_due=True)
    keys = {reading.location.url: reading.key for reading in watched.visit.readings[1:]}
    assert len(set(keys.values())) == MOST_OF_A_KIND
    own.pages["/b1"] = policy(links[1][1], days=8)
    watched.check()
    changed = [reading.key for reading in watched.visit.readings if reading.outcome is not Outcome.UNCHANGED]
    assert changed == [keys[f"{own.url}/b1"]]


def test_a_copy_of_the_terms_or_a_page_that_is_no_policy_is_left_out(shop):
    links = [("/d", "Política de despacho"), ("/g", "Garantía"), ("/terminos#pago", "Medios de pago")]
    pages = {"/": home_page(TERMS_LINK, *links), "/terminos": terms_page(), "/d": terms_page(), "/g": redirect("/")}
    assert tonight(Watched(shop(pages)), home_due=True) == []


def test_a_policy_that_moves_dies_or_is_withdrawn(shop):
    pages = {"/": home_page(TERMS_LINK, RETURNS_LINK), "/terminos": terms_page(), "/devoluciones": returns_page()}
    watched = Watched(own := shop(pages))
    watched.check(home_due=True)
    own.pages["/devoluciones"] = Answer(status=410)

    def returns():
        watched.check()
        [reading] = watched.visit.readings[1:]
        return reading.outcome, reading.gone, reading.linked

    assert returns() == (Outcome.NOT_FOUND, True, True)
    own.pages["/"] = Answer(status=500)
    assert returns() == (Outcome.NOT_FOUND, True, None)
    own.pages["/"] = home_page(TERMS_LINK)
    assert returns() == (Outcome.NOT_FOUND, True, False)
    own.pages |= {"/": home_page(TERMS_LINK, ("/c", RETURNS_LINK[1])), "/c": returns_page().replace("30", "10")}
    assert returns() == (Outcome.CHANGED, False, True)


def test_a_forbidden_policy_is_told_as_such(shop):
    pages = {"/": home_page(TERMS_LINK, RETURNS_LINK), "/terminos": terms_page()}
    watched = Watched(own := shop({**pages, "/robots.txt": "User-agent: *\nDisallow: /dev"}))
    assert tonight(watched, home_due=True) == tonight(watched) == [("returns", Outcome.ROBOTS)]
    assert own.paths == ["/robots.txt", "/terminos"]
