"""What a site prints in and around the body, against the document's own words in the same places."""

import pytest

from crawler.extraction import refusal
from domain.documents import PageKind
from tests.crawler.extraction.samples import INTRO, TERMS, TEXTS, read, sections, shop, texts
from tests.crawler.extraction.test_refusals import PINNED

TITLE = "<h1>Términos y condiciones</h1>"
BLURB = "Tejemos cada prenda a mano en el sur, con garantía de lana de verdad."
DOUBTS = "Si algo de estos términos no te queda claro, háblanos cuando quieras."


@pytest.mark.parametrize("place", [TITLE, "<h2>Garantía", "</article>"])
@pytest.mark.parametrize(
    "widget",
    [
        "<p>1.2K views · 3 comments</p>",
        "<p>Eres el visitante número 10233</p>",
        "<p>Hoy es lunes 4 de marzo de 2024</p>",
        "<p>UF: $37.100,20 | Dólar: $940</p>",
        "<p>Page generated in 0.031 seconds.</p>",
        "<p>Copihue 2025 - Todos los derechos reservados</p>",
        "<p>This site is protected by reCAPTCHA and the Google Privacy Policy and Terms of Service apply.</p>",
        '<p>Compartir: <a href="/f">Facebook</a> <a href="/w">WhatsApp</a></p>',
        '<p>Versiones anteriores: <a href="/2">2023</a>, <a href="/1">2022</a></p>',
        '<h3>Artículos relacionados</h3><ul><li><a href="/a">Cómo lavar la lana</a></li></ul>',
        '<div class="a1"><p>Usamos cookies. Al navegar aceptas los términos.</p><button>Acepto</button></div>',
        '<div><p>Al suscribirte aceptas los términos y condiciones.</p><input type="email"></div>',
    ],
)
def test_a_widget_inside_the_body_is_not_wording(widget, place):
    body = f"<article>{TERMS}</article>"
    with_widget = body.replace(place, place + widget if place == TITLE else widget + place)
    assert texts(read(shop(with_widget))) == TEXTS


def test_teasers_after_the_body_go_with_their_caption():
    teaser = f'<h3>Te puede interesar</h3><div><a href="/a"><h4>La esquila</h4></a><p>{BLURB}</p></div>'
    assert texts(read(shop(TERMS + teaser))) == TEXTS


@pytest.mark.parametrize("line", ["Máximo 3 visitas", "Cargo: UF 2", "Versiones anteriores: dejan de regir hoy."])
def test_a_rule_that_looks_like_a_widget_stays(line):
    assert line in texts(read(shop(f"{TERMS}<p>{line}</p>")))


def test_a_headings_permalink_is_not_part_of_it():
    body = f"{TITLE}<p>{INTRO}</p>" + sections("<h2>{title}<button>Copy link</button></h2><p>{text}</p>")
    assert read(shop(body)).clauses == read(shop()).clauses


@pytest.mark.parametrize(
    "card",
    [
        f'<div class="cta-box"><h3>¿Dudas?</h3><p>{DOUBTS}</p><a href="/contacto">Contáctanos</a></div>',
        f"<section><h2>Contacto</h2><p>{DOUBTS}</p><form><input><button>Enviar</button></form></section>",
        f'<div class="legal-footer"><p>{DOUBTS}</p></div>',
    ],
)
def test_a_closing_card_that_speaks_of_these_terms_is_kept(card):
    assert texts(read(shop(f"<div>{TERMS}</div>{card}"))) == [*TEXTS, DOUBTS]


@pytest.mark.parametrize(
    "body",
    [
        f'<section>{TERMS}</section><section><h2>¿Listo?</h2><p>{BLURB}</p><a href="#alta">Únete</a></section>',
        f"<section>{TERMS}</section><section><h4>Nosotros</h4><p>{BLURB}</p><p>© 2025</p></section>",
        f"<div><p>{BLURB}</p></div><div>{TERMS.replace('h1', 'h2')}</div>",
        f"{TITLE}<p>{INTRO}</p>" + sections("<div><h2>{title}</h2><nav><p>{text}</p></nav></div>"),
    ],
    ids=["call to action", "unnamed footer", "banner over a lesser title", "panels marked as menus"],
)
def test_the_body_is_whole_and_alone(body):
    assert texts(read(shop(body))) == TEXTS


@pytest.mark.parametrize(
    ("opening", "words"),
    [
        ('<p><a href="tel:221">+56 2 2200 1100</a></p>', "2200 1100"),
        ("<table><tr><td>Básico<td>✗<tr><td>Pro<td>✓</table>", "Básico | ✗"),
    ],
)
def test_a_phone_or_a_table_above_the_first_paragraph_is_kept(opening, words):
    assert words in texts(read(shop(TERMS.replace(TITLE, TITLE + opening))))[0]


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("Regulamin", "Sprzedawca nie ponosi odpowiedzialności za szkody wynikłe z korzystania z serwisu {}."),
        ("隐私政策", "我们会收集您的个人信息以便向您提供服务，未经您的同意我们不会向第三方共享{}。"),
        ("Community Guidelines", "Be kind to other members and never post spam, or we remove your profile {}."),
    ],
)
def test_a_pinned_legal_text_is_stored_in_any_language(title, sentence):
    body = f"<h1>{title}</h1>" + "".join(f"<p>{sentence.format(n)}</p>" for n in range(20))
    assert refusal(read(shop(body)), PINNED) is None
    assert refusal(read(shop(f"<h1>{title}</h1><p>{sentence}</p>")), PINNED) is not None


@pytest.mark.parametrize("title", ["Cómo redactar tus términos y condiciones", "Términos y condiciones de despacho"])
def test_an_article_or_one_services_rules_are_not_the_terms(title):
    lines = "".join(f"<p>{text}</p>" for text in TEXTS[1:5])
    assert read(shop(TITLE + lines)).kind is PageKind.TERMS
    assert read(shop(f"<h1>{title}</h1>{lines}")).kind is not PageKind.TERMS


def test_a_new_banner_outside_the_remembered_container_stays_out_though_it_names_these_terms():
    banner = "<div><p>Pronto cambiaremos estos términos, así que mira tu correo.</p></div>"
    assert (
        texts(
            read(
                shop(TERMS).replace('</div><div class="bottom', f'</div>{banner}<div class="bottom'),
                container=read(shop()).container,
            )
        )
        == TEXTS
    )
