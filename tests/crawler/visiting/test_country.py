"""Sellers with a text for each country."""

from dataclasses import replace

from domain.outcomes import Outcome
from tests.support.crawling import Watched, night, target, text_of
from tests.support.web import CLAUSES, TERMS_LINK, Answer, home_page, html, redirect, returns_page, terms_page

CHILEAN = terms_page()
NEUTRAL = [(heading, text) for heading, text in CLAUSES if "19.496" not in text and "chilena" not in text]
FOR_PERU = (
    "Reclamos",
    "Los precios están en soles e incluyen el IGV, y el consumidor podrá acudir al Indecopi en el Perú.",
)
PERUVIAN = terms_page(days=9, clauses=[*NEUTRAL, FOR_PERU])
FOR_ALL = terms_page(days=7, clauses=NEUTRAL)
COOKIE = {"Set-Cookie": "pais=CL; Path=/"}


def by_cookie(otherwise):
    return lambda request: CHILEAN if request.headers.get("Cookie") == "pais=CL" else otherwise


def test_chile_is_chosen_wherever_it_is_offered(shop):
    linking = {"/": home_page(TERMS_LINK)}
    chilean = {"/cl/": home_page(("/cl/terminos", "Términos")), "/cl/terminos": CHILEAN}
    peruvian = {"/pe/": home_page(("/pe/terminos", "Términos")), "/pe/terminos": PERUVIAN}
    countries = '<a href="/pe/">Perú</a> <a href="/cl/">Chile</a>'
    index = '<h1>Términos y condiciones</h1><a href="/terminos/1">Perú</a> <a href="/terminos/2">🇨🇱 Chile</a>'
    form = '<form action="/pais"><select name="p"><option value="PE">Perú<option value="CL">Chile</select></form>'
    alternate = '<link rel="alternate" hreflang="es-CL" href="/cl/terminos">'
    listed = "".join(f"<url><loc>/{code}/terminos</loc></url>" for code in ("ar", "pe", "cl"))
    cases = {
        "country list": {"/": html(countries), **peruvian, **chilean},
        "sent abroad": {
            **peruvian,
            **chilean,
            "/": redirect("/pe/"),
            "/pe/": home_page(("/pe/terminos", "Términos"), extra=countries),
        },
        "list of terms": {**linking, "/terminos": html(index), "/terminos/1": PERUVIAN, "/terminos/2": CHILEAN},
        "two links": {
            "/": home_page(("/pe/terminos", "Términos"), ("/cl/terminos", "Términos")),
            **peruvian,
            "/cl/terminos": CHILEAN,
        },
        "alternate": {**linking, "/terminos": FOR_ALL.replace("</head>", f"{alternate}</head>"), **chilean},
        "form and cookie": {
            "/": home_page(TERMS_LINK, extra=form),
            "/pais?p=CL": Answer(status=302, headers={"Location": "/", **COOKIE}),
            "/terminos": by_cookie(PERUVIAN),
        },
        "sitemap": {"/": home_page(), "/sitemap.xml": f"<urlset>{listed}</urlset>", "/ar/terminos": FOR_ALL, **chilean},
    }
    visits = night(*(target(f"{shop(pages).url}/") for pages in cases.values()))
    read = {name: "5 días" in text_of(visit.readings[0]) for name, visit in zip(cases, visits, strict=True)}
    assert read == dict.fromkeys(cases, True)


def test_guesses_keep_to_the_listed_folder(shop):
    own = shop(
        {"/quillay/": home_page(), "/terminos-y-condiciones": FOR_ALL, "/quillay/terminos-y-condiciones": CHILEAN}
    )
    own.pages["/sitemap.xml"] = "<urlset><url><loc>/boldo/terminos</loc></url></urlset>"
    own.pages["/boldo/terminos"] = FOR_ALL
    assert "5 días" in text_of(night(target(f"{own.url}/quillay/"))[0].readings[0])


def test_another_countrys_text_is_no_change_and_a_foreign_law_is_one(shop):
    watched = Watched(own := shop({"/": home_page(TERMS_LINK), "/terminos": CHILEAN, "/us/terminos": FOR_ALL}))
    watched.check()
    for page in (PERUVIAN, redirect("/us/terminos"), redirect("/us/terminos", 301)):
        own.pages["/terminos"] = page
        reading = watched.check()
        assert (reading.outcome, reading.pages, reading.location) == (Outcome.OTHER_COUNTRY, (), None)
    own.pages["/terminos"] = CHILEAN.replace("legislación chilena", "legislación del Perú")
    assert watched.check().outcome is Outcome.CHANGED


def test_a_first_text_is_read_if_it_is_for_everyone_or_pinned(shop):
    shops = [shop({"/": home_page(TERMS_LINK), "/terminos": page}) for page in (FOR_ALL, PERUVIAN)]
    visits = night(*(target(one.url) for one in shops), target(shops[1].url, f"{shops[1].url}/terminos"))
    assert [visit.readings[0].outcome for visit in visits] == [Outcome.NEW, Outcome.OTHER_COUNTRY, Outcome.NEW]


def test_a_night_on_which_the_home_page_leads_abroad_takes_nothing_from_there(shop):
    links = [("/pe/terminos", "Términos"), ("/pe/cambios", "Cambios y devoluciones")]
    abroad = {
        "/cl/": redirect("/pe/"),
        "/pe/": home_page(*links),
        "/pe/terminos": FOR_ALL,
        "/pe/cambios": returns_page(),
    }
    own = shop({**abroad, "/cl/t": CHILEAN})
    pinned = replace(target(f"{own.url}/cl/", f"{own.url}/cl/t"), home_due=True)
    visits = night(target(f"{own.url}/cl/"), pinned)
    assert [[one.outcome for one in visit.readings] for visit in visits] == [[Outcome.OTHER_COUNTRY], [Outcome.NEW]]


def test_a_text_that_depends_on_the_home_pages_cookie_stays_unchanged(shop):
    for otherwise in (PERUVIAN, FOR_ALL):
        pages = {"/": Answer(home_page(TERMS_LINK), headers=COOKIE), "/terminos": by_cookie(otherwise)}
        watched = Watched(own := shop(pages))
        assert [watched.check().outcome for _ in range(3)] == [Outcome.NEW, Outcome.UNCHANGED, Outcome.UNCHANGED]
        assert own.paths == ["/robots.txt", "/", "/terminos"]
