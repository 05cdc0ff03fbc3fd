import pytest

from analysis.diff import compare
from crawler.extraction import extract
from domain.documents import PageKind
from domain.errors import UnreadableDocument
from domain.text import wording_hash
from tests.crawler.extraction.samples import INTRO, MENU, SECTIONS, TERMS, TEXTS, page, read, sections, shop, texts

OPENING = f"<h1>Términos y condiciones</h1><p>{INTRO}</p>"
WIDGET = '<section class="builder-section s{n}"><div class="column"><div class="widget">%s</div></div></section>'
GOODS = (
    '<li><a href="/p/1"><img src="1.jpg"><h3>Manta de lana</h3></a>'
    "<p>Tejida a mano en el sur, con garantía de seis meses.</p><span>$19.990</span><button>Agregar</button></li>"
)
COMPLAINT = "<p>Compré una manta y la empresa no respetó la garantía legal ni el plazo que fija la ley.</p>"
PERK = "<div><h4>Cambios fáciles</h4><p>Tienes un plazo de 30 días para cambiar.</p></div>"
DESIGNS = {
    "plain": TERMS,
    "numbered": OPENING + sections("<h2>{n}. {title}</h2><p>{text}</p>"),
    "bare numbers": OPENING + sections("<h2>{n} {title}</h2><p>{text}</p>"),
    "bold headings": OPENING + sections("<p><strong>{n}.- {title}</strong></p><p>{text}</p>"),
    "styled headings": OPENING + sections('<p><span style="font-weight: 700">{title}</span></p><p>{text}</p>'),
    "bare headings": OPENING + sections("<div>{title}</div><div>{text}</div>"),
    "line breaks": f"<div>TÉRMINOS Y CONDICIONES<br><br>{INTRO}"
    + sections("<br><br>{n}) {title}<br>{text}")
    + "</div>",
    "preformatted": f"<pre>Términos y condiciones\n\n{INTRO}\n" + sections("\n{n}. {title}\n{text}\n") + "</pre>",
    "details": OPENING + sections("<details><summary>{title}</summary><p>{text}</p></details>"),
    "accordion": OPENING
    + sections('<div><button aria-expanded="false">{title}</button><div hidden aria-hidden="true">{text}</div></div>'),
    "accordion without roles": OPENING + sections("<div><button>{title}</button><div>{text}</div></div>"),
    "accordion as tab list": OPENING
    + '<div role="tablist">'
    + sections(
        '<div class="panel"><div role="tab" id="t{n}"><a data-toggle="collapse" href="#p{n}">{title}</a></div>'
        '<div role="tabpanel" aria-labelledby="t{n}" style="display:none">{text}</div></div>'
    )
    + "</div>",
    "tabs": OPENING
    + f"""<ul role="tablist">{sections('<li><a role="tab" id="t{n}" href="#p{n}">{title}</a></li>')}</ul>"""
    + sections('<div role="tabpanel" aria-labelledby="t{n}" hidden><p>{text}</p></div>'),
    "page builder": WIDGET.format(n=0) % OPENING + sections(WIDGET % "<h3>{title}</h3>" + WIDGET % "<p>{text}</p>"),
    "hero and index": f'<header class="hero">{OPENING}</header><div class="columns"><div><h4>Índice</h4><ul>'
    + sections('<li><a href="#s{n}">{title}</a></li>')
    + f"</ul></div><div>{sections()}</div></div>",
    "numbers apart": OPENING + sections("<div><div>0{n}</div><div><h2>{title}</h2><p>{text}</p></div></div>"),
    "ordered list": f"{OPENING}<ol>{sections('<li><b>{title}</b><p>{text}</p></li>')}</ol>",
    "layout table": f"<table><tr><td><ul>{MENU}</ul></td><td>{TERMS}</td></tr></table>",
    "fold-outs by checkbox": OPENING
    + sections('<div><input type="checkbox"><label>{title}</label><p>{text}</p></div>'),
    "link left open": f'<a href="/">{TERMS}</a>',
    "custom elements": f"<app-terms>{TERMS}</app-terms><app-footer><p>{INTRO}</p></app-footer>",
    "call to action": f"<section>{TERMS}</section><section><h2>¿Listo?</h2>"
    '<p>Únete a miles de usuarios que ya confían en nosotros.</p><a href="/alta">Crear cuenta</a></section>',
    "row of cards": f"<div>{TERMS}</div><div><h3>Envío gratis</h3><p>Recibe tu compra en 2 días hábiles.</p>"
    "<h3>Compra segura</h3><p>Todo lo nuestro tiene garantía legal.</p></div>",
    "one copy a screen size": f'<div class="wide">{TERMS}</div><div class="narrow">{TERMS}</div>',
    "form around it all": f'<form><input name="q">{TERMS}</form>',
    "misleading wrapper": f'<div class="sticky-footer">{TERMS}</div>',
    "link left open above a box": f'<a href="/"><div>{TERMS}</div></a>',
    "headings named for the index": OPENING
    + sections('<div class="toc-target"><h2>{n}. {title}</h2></div><p>{text}</p>'),
    "link hints": TERMS.replace("Copihue.", "Copihue (abre una ventana nueva)."),
    "bookmarks": OPENING + sections('<h2>{title}</h2><p><a name="_Hlk{n}">{text}</a></p>'),
    "number badges": OPENING + sections("<div><div><div>{n}</div><h2>{title}</h2></div><p>{text}</p></div>"),
    "number badges in the heading": OPENING + sections("<h2><span>{n}</span>{title}</h2><p>{text}</p>"),
    "index after the opening": f"{OPENING}<h2>Ir a la sección</h2>"
    + sections('<div><span>{n}.</span> <a href="#s{n}">{title}</a></div>')
    + sections(),
    "index in one line": f"""{OPENING}<p>{sections('<a href="#s{n}">{title}</a> | ')}</p>{sections()}""",
    "index without links": f"{OPENING}<ul>{sections('<li>{title}</li>')}</ul>"
    + sections("<p>{title}</p><p>{text}</p>"),
    "index of buttons at the end": f"<div>{TERMS}{sections('<button>{n}. {title}</button>')}</div>",
    "goods below": f"{TERMS}<ul>{GOODS * 3}</ul>",
    "readers' comments": f'{TERMS}<ol class="comment-list"><li>{COMPLAINT}</li></ol>',
    "perks below": f"<section>{OPENING}</section><section>{sections()}</section><section>{PERK * 3}</section>",
    "layout table with a side column": f"<table><tr><td>{TERMS}</td><td>Dólar hoy: $945</td></tr>"
    "<tr><td>Optimizado para 800x600</td></tr></table>",
    "misleading section names": OPENING + sections('<div class="cookies-policy social"><h2>{title}</h2>{text}</div>'),
}
NOISE = [
    "<div><p>Solo por hoy, despacho gratis en toda la tienda. Aplican términos y condiciones.</p></div>",
    "<div><p>Usamos cookies de terceros, conforme a la ley vigente.</p><button>Aceptar</button></div>",
    '<div><h3>Boletín</h3><p>Al suscribirte aceptas los términos y condiciones.</p><input type="email"></div>',
    f'<div class="modal"><h2>Privacidad</h2>{"<p>El titular podrá borrar sus datos personales.</p>" * 90}</div>',
    "<footer><p>La empresa no será responsable de los sitios de terceros, conforme a la ley.</p></footer>",
    "<p>Visitas: 10.482</p>",
]


@pytest.mark.parametrize("design", DESIGNS)
def test_every_design_gives_the_same_clauses_under_their_headings(design):
    found = read(shop(DESIGNS[design]), container=read(shop()).container)
    assert texts(found) == TEXTS
    assert all(c.heading[-1].endswith(title) for c, (title, _) in zip(found.clauses[1:], SECTIONS, strict=True))
    assert found.kind is PageKind.TERMS
    assert wording_hash(found.clauses) == wording_hash(read(shop()).clauses)


@pytest.mark.parametrize("design", DESIGNS)
def test_reading_again_with_the_container_changes_nothing(design):
    first = read(shop(DESIGNS[design]))
    assert read(shop(DESIGNS[design]), container=first.container) == first


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("word", ["regulan", "hábiles", "elija", "Despacho"])
def test_one_word_is_a_material_change_in_any_design(design, word):
    old = read(shop(DESIGNS[design]))
    new = read(shop(DESIGNS[design].replace(word, f"{word} hoy")), container=old.container)
    assert wording_hash(new.clauses) != wording_hash(old.clauses)
    assert [(c.kind, c.material) for c in compare(old.clauses, new.clauses).changes] == [("modified", True)]


@pytest.mark.parametrize("noise", NOISE, ids=range(len(NOISE)))
@pytest.mark.parametrize("place", ["before", "after"])
def test_banners_and_footers_stay_out(noise, place):
    assert texts(read(shop(**{place: noise}))) == TEXTS


def test_a_section_added_beside_the_remembered_container_is_seen():
    body = f'<div class="text">{TERMS}</div>'
    added = "No habrá reembolso de los productos en liquidación."
    new = read(shop(f"{body}<div><h2>Saldos</h2><p>{added}</p></div>"), container=read(shop(body)).container)
    assert texts(new) == [*TEXTS, added]


@pytest.mark.parametrize("box", ['<div class="box">{}</div>', "<footer>{}</footer>"])
def test_a_closing_box_in_another_style_is_part_of_the_terms(box):
    closing = "Si tienes dudas, escríbenos y te ayudaremos con gusto."
    assert texts(read(shop(f"<article>{TERMS}{box.format(closing)}</article>"))) == [*TEXTS, closing]


LAST_SECTIONS = {
    "a card with a button": '<h3>¿Tienes dudas?</h3><p>Te respondemos en el día.</p><a href="/c">Escríbenos</a>',
    "an address": '<p>Para lo que sea, en el día te respondemos en <a href="mailto:a@b.example">a@b.example</a></p>',
    "a list": "<h2>Productos sin cambio</h2><ul><li>Aros</li><li>Flores cortadas en el día</li></ul>",
    "a table": "<h2>Anexo</h2><table><tr><td>Envío en el día</td><td>$3.990</td></tr></table>",
}


@pytest.mark.parametrize("name", LAST_SECTIONS)
def test_a_last_section_without_legal_words_counts_only_inside_the_documents_element(name):
    body, box = f'<div class="text">{TERMS}</div>', f'<div class="box">{LAST_SECTIONS[name]}</div>'
    assert "en el día" in " ".join(texts(read(shop(body + box))))
    assert texts(read(f"<html><body><main>{body}</main>{box}</body></html>")) == TEXTS


def test_an_opening_under_the_title_needs_no_legal_words():
    opening = "Este sitio lo atiende una familia de tejedoras del sur."
    hero = f'<div class="hero"><h1>Términos y condiciones</h1><p>{opening}</p></div>'
    assert texts(read(shop(f"{hero}<div><p>{INTRO}</p>{sections()}</div>"))) == [opening, *TEXTS]


def test_a_priced_section_is_not_taken_for_goods():
    fee = '<div><img src="camion.png"><p><a href="/zonas">Zonas</a> de reparto</p><p>Tarifa: $3.990</p></div>'
    assert "$3.990" in " ".join(texts(read(shop(OPENING + fee + sections()))))


def test_a_list_that_two_sections_share_is_not_an_index():
    items = "<ul><li>Aros</li><li>Flores</li><li>Libros</li></ul>"
    found = read(shop(f"{OPENING}<p>Tienen cambio:</p>{items}<p>Tienen garantía:</p>{items}{sections()}"))
    assert " ".join(texts(found)).count("Flores") == 2


def test_text_pasted_from_a_pdf_keeps_its_first_line():
    lines = ["Lea con calma estos términos y condiciones antes de hacer su primera compra", "en la tienda."]
    found = read(shop("".join(f"<p>{line}</p>" for line in lines) + sections()))
    assert texts(found) == [" ".join(lines), *TEXTS[1:]]


def test_the_remembered_container_keeps_out_a_doubtful_neighbour():
    body = f'<div class="text">{TERMS}</div>'
    later = shop(f'{body}<div class="x">Este invierno el despacho tiene un plazo más corto.</div>')
    assert texts(read(later)) != TEXTS
    assert texts(read(later, container=read(shop(body)).container)) == TEXTS


def test_terms_that_exist_only_in_a_modal_are_read():
    modal = f'<div class="modal" hidden><div class="modal-body">{TERMS}</div><button>Cerrar</button></div>'
    assert texts(read(shop("<p>Lo mejor del sur, directo a tu casa.</p>", after=modal))) == TEXTS


def test_text_after_a_stray_closing_tag_is_read():
    assert texts(read(f"<html><body>{OPENING}</body></html>{sections()}")) == TEXTS


def test_a_selector_decides_the_body():
    markup = shop(after='<footer id="aviso"><p>Solo vale este aviso.</p></footer>')
    assert texts(read(markup, selector="#aviso")) == ["Solo vale este aviso."]
    assert read(markup, selector="#nada").clauses == ()
    with pytest.raises(UnreadableDocument, match="not a CSS selector"):
        read(markup, selector="p[[")


def test_several_pages_are_one_document():
    second = shop(f"<h1>Términos y condiciones</h1>{sections()}")
    assert texts(extract([page(shop(OPENING)), page(second)])) == TEXTS
