import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.locating import ANSWER, download_address, is_terms_link
from crawler.locating.addresses import site
from crawler.locating.keywords import with_a_stem
from crawler.locating.ranking import link_score
from crawler.locating.rules import text_score, url_score
from domain.kinds import RETURNS, TERMS

SHOP = "https://almacen.example"


@pytest.mark.parametrize(
    "text",
    [
        "TÉRMINOS Y CONDICIONES",
        "Te\u0301rminos & Condiciones",
        "TÃ©rminos",
        "T\ufffdrminos y condiciones",
        "Condiciones generales de contratación",
        "Términos legales",
        "Términos y privacidad",
        "Términos, garantías y devoluciones",
        "Términos y condiciones y política de privacidad",
        "Políticas de compra",
        "TyC",
        "T&Cs",
        "Terms of Service",
        "Allgemeine Geschäftsbedingungen",
        "AGB",
    ],
)
def test_texts_that_name_the_general_terms(text):
    assert text_score(text) >= ANSWER
    assert with_a_stem([text]) == [0]


@pytest.mark.parametrize(
    "text",
    [
        "Bases legales",
        "Términos y condiciones del concurso",
        "Términos y condiciones Gift Card",
        "Términos y condiciones CyberDay",
        "Términos de garantía",
        "Condiciones de despacho",
        "Términos de búsqueda",
        "Términos de privacidad",
        "Términos de uso de las cookies",
        "Política de privacidad",
        "Aviso legal",
        "Terminales de pago",
        "Acondicionadores",
        "Tos",
        "Arriendo casa en excelentes condiciones",
        "Search Terms",
        "Delivery terms",
        "Contact",
        "Teilnahmebedingungen",
    ],
)
def test_texts_that_do_not(text):
    assert text_score(text) < ANSWER


@pytest.mark.parametrize(
    "path",
    [
        "/pages/terminos-y-condiciones",
        "/TerminosYCondiciones.aspx",
        "/t%C3%A9rminos",
        "/t%E9rminos-de-uso",
        "/terminos-almacen",
        "/docs/Terminos_y_Condiciones_2026.pdf",
        "/legal/condiciones/index.html",
        "/index.php?pagina=terminos",
        "/#/terminos",
        "/policies/terms-of-service",
        "/agb-und-datenschutz",
    ],
)
def test_addresses_of_the_general_terms(path):
    assert url_score(SHOP + path) >= ANSWER
    assert is_terms_link(SHOP + path)


@pytest.mark.parametrize(
    "path",
    [
        "",
        "/es/",
        "/contact",
        "/pages/about-us",
        "/terminos-y-condiciones-sorteo-verano",
        "/terminos-y-condiciones-vive-esta-gran-aventura",
        "/promociones/verano/terminos-y-condiciones",
        "/terminos-y-condiciones/privacidad",
        "/terminos-y-condiciones/verano-feliz",
        "/catalogsearch/term/popular/",
        "/blog/condiciones-climaticas",
        "/buscar?q=terminos",
        "/ingresar?redirect_to=/terminos",
        "/terminal-de-buses",
        "/remedios/tos",
        "/aviso-legal",
        "/img/terminos-y-condiciones.png",
    ],
)
def test_addresses_of_other_pages(path):
    assert not is_terms_link(SHOP + path)


def test_a_word_of_the_shops_name_does_not_narrow_its_terms():
    assert is_terms_link("https://clubdelqueso.example/terminos-y-condiciones-club-del-queso")
    assert not is_terms_link(f"{SHOP}/terminos-y-condiciones-club-del-queso")


def test_either_half_of_a_link_can_speak_for_it_or_against_it():
    assert is_terms_link(f"{SHOP}/p/17", "Términos y condiciones")
    assert is_terms_link(f"{SHOP}/terminos", "aquí")
    assert not is_terms_link(f"{SHOP}/privacidad", "Términos y condiciones")
    assert not is_terms_link(f"{SHOP}/terminos", "Bases del sorteo")
    assert not is_terms_link("mailto:terminos@almacen.example", "Términos")


def test_an_address_without_a_scheme_keeps_its_host_out_of_the_path():
    assert is_terms_link("almacen.example/terminos")
    assert is_terms_link("terminos.html")
    assert not is_terms_link("terminos-y-condiciones.example/ofertas")


@given(st.text(), st.text(), st.sampled_from(["", "http://", "http://[", f"{SHOP}/terminos"]))
def test_any_link_gets_a_score_in_range(url, text, start):
    assert all(0 <= link_score(start + url, text, kind) <= 1 for kind in (TERMS, RETURNS))


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://ayuda.almacen.example/x", "almacen.example"),
        ("https://www.almacen-example.co.uk", "almacen-example.co.uk"),
        ("http://127.0.0.1:8000/", "127.0.0.1"),
    ],
)
def test_site(url, name):
    assert site(url) == name


def test_a_viewers_address_gives_the_files():
    file = "1aB_cD-eFgH2345"
    drive = f"https://drive.google.com/uc?export=download&id={file}"
    assert download_address(f"https://drive.google.com/file/d/{file}/view?usp=sharing") == drive
    assert download_address(f"https://drive.google.com/open?id={file}") == drive
    assert download_address(f"https://docs.google.com/document/d/{file}/edit").endswith(f"{file}/export?format=html")
    assert download_address("https://www.dropbox.com/s/x/t.pdf?dl=0").endswith("?dl=1")
    for unchanged in (f"https://docs.google.com/document/d/e/{file}/pub", f"{SHOP}/file/d/{file}"):
        assert download_address(unchanged) == unchanged
