from itertools import permutations

import pytest

from crawler.locating import ANSWER, candidates, detect_platform, hubs, modal_triggers, terms_link, usual_paths
from domain import kinds
from domain.documents import Page
from tests.crawler.locating.pages import HOME, home, link

TERMS = "Términos y condiciones"
DECOYS = [
    link("/bases-legales", "Bases legales"),
    link("/garantia", TERMS),
    link("/giftcard/terminos", TERMS),
    link("/catalogsearch/term/popular/", "Términos de búsqueda"),
    link("/privacidad", TERMS),
    link("https://policies.google.com/terms", "Términos del servicio"),
    link("https://www.flow.cl/terminos.php", TERMS),
    link("/", TERMS),
    link("#", TERMS),
    link("{{ terms_url }}", TERMS),
    link("http://[", TERMS),
    link("ftp://almacen.example/terminos", TERMS),
]


@pytest.mark.parametrize("decoy", DECOYS)
def test_a_decoy_alone_is_no_answer(decoy):
    assert terms_link(home(decoy)) is None


def test_general_terms_beat_every_decoy_even_at_an_address_that_says_nothing():
    assert terms_link(home(*DECOYS, link("/p?id=7", TERMS), *DECOYS)) == f"{HOME}p?id=7"


def test_the_plain_name_beats_a_side_products_even_at_an_address_that_says_nothing():
    side = link("/terminos-y-condiciones-empresas", f"{TERMS} empresas")
    assert terms_link(home(side, link("/p/7", TERMS))) == f"{HOME}p/7"


def test_the_ranking_does_not_depend_on_the_order_of_the_links():
    paths = {"terminos-y-condiciones": TERMS, "terminos-de-uso": "Términos de uso", "en/terms-of-sale": "Terms of sale"}
    for order in permutations(paths.items()):
        found = candidates(home(*(link(path, text) for path, text in order)))
        assert [candidate.url for candidate in found] == [HOME + path for path in paths]


def test_the_footer_beats_a_banners_small_print():
    assert terms_link(home(link("/p/2000", TERMS), main=link("/p/1", TERMS))) == f"{HOME}p/2000"


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        (link("https://matriz.example/legal/7", TERMS), "https://matriz.example/legal/7"),
        (link("https://drive.google.com/file/d/1xY/view", TERMS), "https://drive.google.com/file/d/1xY/view"),
        (link("//cdn.example/a81.pdf", TERMS), "https://cdn.example/a81.pdf"),
        (link(" /terminos#inicio\n", TERMS), f"{HOME}terminos"),
        (link("#/terminos", TERMS), f"{HOME}#/terminos"),
        (link("/ayuda#terminos", "Leer"), f"{HOME}ayuda"),
        (link("/p/3", f'<img src="t.png" alt="{TERMS}">'), f"{HOME}p/3"),
        (link("/p/3", "<svg><style>.icono{fill:red}</style></svg><b>Términos</b>"), f"{HOME}p/3"),
        (link("javascript:window.open('/p/4.html')", TERMS), f"{HOME}p/4.html"),
        (link("javascript:abrir('/p/4.php')", TERMS), f"{HOME}p/4.php"),
        (link("/copia-de-privacidad", TERMS), f"{HOME}copia-de-privacidad"),
        (f"<button onclick=\"location.href='/p/5'\">{TERMS}</button>", f"{HOME}p/5"),
    ],
)
def test_ways_to_link(markup, url):
    assert terms_link(home(markup)) == url


def test_base_href_and_an_undeclared_charset():
    page = home(link("p3", "Términos"), head='<base href="/tienda/">', encoding="cp1252")
    assert terms_link(page) == f"{HOME}tienda/p3"


def test_an_address_in_a_script_is_worth_a_fetch_but_is_no_answer():
    page = home(main='<script>{"pie":[{"url":"\\/legal\\/terminos-y-condiciones"},{"url":"/x"}]}</script>')
    assert [found.url for found in candidates(page)] == [f"{HOME}legal/terminos-y-condiciones"]
    assert terms_link(page) is None


@pytest.mark.parametrize("body", [b"", b"\x00\xff" * 50, b"%PDF-1.4", b"<div>" * 5000])
def test_what_is_not_a_page_has_no_links(body):
    page = Page(HOME, body)
    assert (candidates(page), hubs(page), modal_triggers(page)) == ([], [], [])


def test_the_returns_policy_beats_forms_and_paid_cover():
    page = home(
        link("/garantia-extendida", "Garantía extendida"),
        link("/index.php?route=account/return/add", "Devoluciones"),
        link("/garantia", "Garantía"),
        link("/policies/refund-policy", "Cambios y devoluciones"),
        link("/terminos", TERMS),
    )
    answers = [found.url for found in candidates(page, kinds.RETURNS) if found.score >= ANSWER]
    assert answers == [f"{HOME}policies/refund-policy", f"{HOME}garantia"]


def test_a_section_of_the_terms_is_not_a_second_document():
    page = home(link("/terminos", TERMS), link("/terminos#devoluciones", "Cambios y devoluciones"))
    assert candidates(page, kinds.RETURNS) == []


def test_a_legal_index_comes_before_a_help_centre():
    page = home(
        link("https://almacen.mesa.example/hc/es", "Centro de ayuda"),
        link("/info", "Información legal"),
        link("/libros/medicina-legal", "Medicina legal"),
    )
    assert [hub.url for hub in hubs(page)] == [f"{HOME}info", "https://almacen.mesa.example/hc/es"]


def test_modal_triggers_have_no_address_and_agree_to_nothing():
    page = home(
        '<span class="cursor-pointer">Términos</span>',
        link("#", TERMS),
        "<button>Acepto los términos y condiciones</button>",
        "<button>Política de privacidad</button>",
        link("/uso", "Condiciones de uso"),
    )
    assert modal_triggers(page) == [TERMS, "Términos"]


@pytest.mark.parametrize(
    ("head", "platform", "first"),
    [
        ('<script src="//cdn.shopify.com/s.js"></script>', "shopify", "policies/terms-of-service"),
        ('<link href="/wp-content/plugins/woocommerce/a.css">', "woocommerce", "terminos-y-condiciones/"),
        ('<link href="//almacen.vtexassets.com/a.css">', "vtex", "terminos-y-condiciones"),
        ('<link href="//assets.jumpseller.com/a.css">', "jumpseller", "terminos-y-condiciones"),
        ('<script type="text/x-magento-init">{}</script>', "magento", "terminos-y-condiciones"),
        ("<script>var prestashop = {}</script>", "prestashop", "content/3-terminos-y-condiciones-de-uso"),
        ("", None, "terminos-y-condiciones"),
    ],
)
def test_usual_paths_start_with_the_platforms(head, platform, first):
    page = home(head=head, url=f"{HOME}inicio/index.html")
    paths = usual_paths(page.url, detect_platform(page))
    assert (detect_platform(page), paths[0]) == (platform, HOME + first)
    assert len({path.rstrip("/") for path in paths}) == len(paths)


def test_one_page_for_two_policies_may_be_named_after_either():
    assert terms_link(home(link("/privacidad", "Términos y privacidad"))) == f"{HOME}privacidad"


def test_a_partners_terms_mentioned_in_passing_are_no_answer():
    assert terms_link(home(main=link("https://banco.example/terminos", "nuestro banco"))) is None


def test_an_address_that_only_mentions_the_terms_is_no_candidate():
    assert candidates(home(link(f"https://red.example/compartir?url={HOME}terminos", "Compartir"))) == []


def test_the_terms_of_a_lodging_or_a_rental_are_its_general_terms():
    assert terms_link(home(link("/p/4", "Condiciones de reserva"))) == f"{HOME}p/4"
