import pytest

from crawler.locating.countries import country_of, foreign_text, other_country
from crawler.locating.country_choice import chile_link
from domain.documents import Clause, Extraction, Page, PageKind


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("https://quillay.cl/terminos", "cl"),
        ("https://quillay.cl/mx/terminos", "mx"),
        ("https://quillay.example/es_CL/legal", "cl"),
        ("https://quillay.example/cl-es/legal", "cl"),
        ("https://pe.quillay.example/legal", "pe"),
        ("https://quillay.com.co/legal", "co"),
        ("https://quillay.example/legal?country=AR", "ar"),
        ("https://quillay.example/legal/M%C3%A9xico", "mx"),
        ("https://quillay.example/files/tyc_CL.pdf", "cl"),
        ("https://quillay.co/about-us", None),
        ("https://quillay.example/es/terminos", None),
        ("https://quillay.example/hc/es-419/articles/1", None),
        ("https://saborperu.example/terminos-sabor-peru", None),
        ("https://quillay.example/terminos-peru", "pe"),
        ("", None),
    ],
)
def test_the_country_of_an_address(url, code):
    assert country_of(url) == code


@pytest.mark.parametrize(
    ("text", "url", "is_foreign"),
    [
        ("Cobramos en pesos colombianos, según la Ley 1480.", "https://quillay.example/t", True),
        ("Cobramos en pesos colombianos, según la Ley 1480.", "https://quillay.cl/t", True),
        ("Rigen las leyes de Colombia.", "https://quillay.example/co/t", True),
        ("Rigen las leyes de Colombia.", "https://quillay.example/t", False),
        ("Cobramos en pesos chilenos. Rige la Ley 1480 de Colombia, NIT 1.", "https://quillay.example/co/t", False),
        ("Rige la Ley 24.240 y hay botón de arrepentimiento.", "https://quillay.cl/t", False),
        ("Rige la Ley 24.240 y hay botón de arrepentimiento.", "https://quillay.example/t", False),
        ("Acuda al Indecopi (IGV incluido) o a la Profeco (con su RFC).", "https://quillay.example/t", False),
        ("Según su país de residencia, acuda a la Profeco con su RFC.", "https://quillay.example/t", False),
        ("Nuestro RUC es 1. Hay Libro de Reclamaciones, o acuda al Indecopi.", "https://quillay.example/t", True),
        ("Nuestro RUC es 1. Hay Libro de Reclamaciones, o acuda al Indecopi.", "https://quillay.cl/t", False),
        ("Nuestro RUT es 21. Cobramos en pesos uruguayos, según la Ley 17.250.", "https://quillay.example/t", True),
        ("Pedimos su RUT. Rige la Ley 24.240, en pesos argentinos.", "https://quillay.example/t", False),
        ("Despachamos a todo Chile.", "https://quillay.example/hc/es-mx/articles/1", False),
    ],
)
def test_a_text_is_foreign_by_its_market_and_not_by_its_law(text, url, is_foreign):
    assert bool(other_country(Extraction((Clause(text),), PageKind.TERMS), url)) is is_foreign


@pytest.mark.parametrize(
    ("where", "code"),
    [("Hay tiendas en Argentina, Chile y Perú.", "ar"), ("Vendemos en Chile, desde Argentina.", None)],
)
def test_chile_in_a_list_of_countries_does_not_let_another_countrys_text_replace_ours(where, code):
    found = foreign_text(Extraction((Clause(f"{where} Rige la Ley 24.240, en pesos argentinos."),), PageKind.TERMS))
    assert (found and (found.code, found.sure)) == (code and (code, False))


def test_chile_is_chosen_among_flags():
    flags = "".join(f'<a href="/{code}/"><img src="{n}.png"></a>' for n, code in enumerate(("mx", "cl", "pe")))
    assert chile_link(Page("https://quillay.example/", flags.encode(), "text/html")) == "https://quillay.example/cl/"
