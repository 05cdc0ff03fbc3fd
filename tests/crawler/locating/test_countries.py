import pytest

from crawler.locating.countries import country_of, other_country
from domain.documents import Clause, Extraction, PageKind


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
        ("Despachamos a todo Chile.", "https://quillay.example/hc/es-mx/articles/1", False),
    ],
)
def test_a_text_is_foreign_by_its_market_and_not_by_its_law(text, url, is_foreign):
    assert bool(other_country(Extraction((Clause(text),), PageKind.TERMS), url)) is is_foreign
