"""Web pages and Word files are read as a person sees them."""

from dataclasses import replace

import pytest

from crawler.extraction import extract, fingerprint
from domain.documents import Gap
from tests.crawler.extraction.samples import INTRO, TERMS, TEXTS, docx, page, read, sections, shop, texts

RULE = "El plazo para pedir un cambio es de {} días."
SEEN = [RULE.format(15)]
TABLE = "<table><tr><th>Producto<th>Con cambio<th>Sin cambio<tr><td>Ropa<td>{}<td>{}</table>"
STYLE = (
    "<style>p{margin:0}.c7{color:red;text-decoration:line-through} .c8, #c9 { text-decoration: line-through }"
    ".up{vertical-align:super}.old{display:none}.far{position:absolute;left:-9999px}"
    ".fold{display:none}.open .fold{display:block}@media (max-width:9px){a{top:0}.wide{display:none}}</style>"
)


def added(markup):
    return texts(read(shop(f"{TERMS}{markup}", before=STYLE)))[len(TEXTS) :]


@pytest.mark.parametrize(
    "figure",
    [
        "<s>60</s> 15",
        "<del>60</del><ins>15</ins>",
        "<span style='TEXT-DECORATION: line-through'>60</span> 15",
        "<span class='a c7'>60</span> 15",
        "<span class='line-through'>60</span> 15",
        "<span style='display: none'>60</span>15",
        "<span style='font-size:0px'>60</span>15",
        "<span style='font-size: 0%'>60</span>15",
        "<span style='font-size: .1px'>60</span>15",
        "<span style='opacity: 0'>60</span>15",
        "<span style='color: transparent'>60</span>15",
        "<span style='opacity: 0.8; font-size: 0.9em'>15</span>",
        "<span style='opacity: 0; transition: opacity 1s'>15</span>",
        "15<sup>2</sup>",
        "15<sup><a href='#n'>[2]</a></sup>",
        "<span class=c8>60</span><b id=c9>30</b> 15",
        "<span class=old>60</span>15",
        "<span hidden>60</span>15",
        "15<span class=up>2</span>",
        "15<a href='#n'>[2]</a>",
        "15²",
        "<input value='15' readonly>",
    ],
)
def test_a_figure_reads_as_it_shows(figure):
    assert added(f"<p>{RULE.format(figure)}</p>") == SEEN


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<div style='position:absolute; left:-9999px'>Apuestas con premios y bonos para toda la familia.</div>", []),
        (
            "<div style='display:none'>Relojes baratos y de la mejor calidad. <a href='http://x.example'>ver</a></div>",
            [],
        ),
        (f"<p style='display:none'>{SEEN[0]}</p>", []),
        (f"<p class=old>{SEEN[0]}</p>", []),
        (f"<p class=d-none>{SEEN[0]}</p>", []),
        (f"<div class=far><p>{SEEN[0]}</p></div>", []),
        (f"<h3>Cambios</h3><p class=old>{SEEN[0]}</p>", SEEN),
        (f"<div><p class=old>{SEEN[0]}</p></div><button>Leer más</button>", SEEN),
        (f"<p style='opacity:0'>{SEEN[0]}</p><script src=fade.js></script>", SEEN),
        (f"<div data-w-id=a style='opacity:0'><p>{SEEN[0]}</p></div>", SEEN),
        (f"<p class=fold>{SEEN[0]}</p>", SEEN),
        (f"<p class=wide>{SEEN[0]}</p>", SEEN),
        (f"<p class='hidden md:block'>{SEEN[0]}</p>", SEEN),
        (f"<div><button>Ver más</button><p style='display:none'>{SEEN[0]}</p></div>", SEEN),
        (f"<div id='panel' style='display:none'><p>{SEEN[0]}</p></div>", SEEN),
        (f"<p><span style='font-family:Wingdings'>§</span>{SEEN[0]}</p>", SEEN),
        (f"<x-a><template shadowrootmode=open><p>{RULE.format('<slot></slot>')}</p></template><b>15</b></x-a>", SEEN),
        (
            "<p>La garanơa cubre ﬁltros de 3 m<sup>2</sup> del siƟo.</p>",
            ["La garantía cubre filtros de 3 m² del sitio."],
        ),
        (TABLE.format("", "X"), ["Producto | Con cambio | Sin cambio\nRopa | Sin cambio: X"]),
        (
            TABLE.format("<i class='fa-check'></i>", "<img alt=No>"),
            ["Producto | Con cambio | Sin cambio\nRopa | ✓ | No"],
        ),
    ],
)
def test_what_shows_is_read_and_what_does_not_is_not(markup, expected):
    assert added(markup) == expected


def test_a_transparent_paragraph_that_nothing_can_fade_in_is_not_read():
    assert texts(read(f"<main>{TERMS}<p style='opacity:0'>{SEEN[0]}</p></main>")) == texts(
        read(f"<main>{TERMS}</main>")
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<p><b>30</b> días</p>", "<p><s>30</s> días</p>"),
        ("<p style='color:red'>30 días</p>", "<p style='text-decoration:line-through'>30 días</p>"),
        ("<p class='c6'>30 días</p>", "<p class='c7'>30 días</p>"),
        ("<p class='c6'>30 días</p>", "<p class='c8'>30 días</p>"),
        (TABLE.format("X", ""), TABLE.format("", "X")),
        (TABLE.format("<i class='check'></i>", "a"), TABLE.format("<i class='times'></i>", "a")),
    ],
)
def test_markup_that_changes_the_reading_changes_the_fingerprint(old, new):
    assert fingerprint(page(shop(TERMS + old, STYLE))) != fingerprint(page(shop(TERMS + new, STYLE)))


@pytest.mark.parametrize(
    ("line", "is_clause"),
    [
        ("OFERTAS SIN DERECHO A CAMBIO", True),
        ("<b>Productos en liquidación sin garantía</b>", True),
        ("GARANTÍA DE 30 DÍAS", True),
        ("CAMBIOS Y DEVOLUCIONES", False),
        ("PRODUCTOS SIN RETRACTO", False),
    ],
)
def test_a_short_line_is_a_clause_if_it_sets_a_rule(line, is_clause):
    assert len(added(f"<p>{line}</p><p>{SEEN[0]}</p>")) == 1 + is_clause


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        (run(SEEN[0]) + run(" Nota.", "<w:vanish/>") + run(" Antes 60.", "<w:strike/>"), SEEN),
        (run(SEEN[0], '<w:vanish w:val="0"/>'), SEEN),
        (run("Son 3") + run("2", '<w:vertAlign w:val="superscript"/>') + run(" meses."), ["Son 3 meses."]),
        (run(INTRO) + "<w:r><w:br/></w:r>" + run(SEEN[0]), [INTRO, *SEEN]),
        (run("El plazo para pedir un cambio") + "<w:r><w:br/></w:r>" + run("es de 15 días."), SEEN),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0D8"/></w:r>' + run(SEEN[0]), SEEN),
        (run(INTRO) + f"<w:r><w:txbxContent><w:p>{run(SEEN[0])}</w:p></w:txbxContent></w:r>", [INTRO, *SEEN]),
    ],
)
def test_a_word_paragraph_reads_as_word_shows_it(paragraph, expected):
    assert texts(read(docx(f"<w:p>{paragraph}</w:p>"))) == expected


def test_a_word_footnote_is_read_after_the_body():
    notes = f"<w:footnote><w:p>{run(SEEN[0])}</w:p></w:footnote>"
    assert texts(read(docx(f"<w:p>{run(INTRO)}</w:p>", footnotes=notes))) == [INTRO, *SEEN]


PANEL = '<h3><button aria-expanded="false" aria-controls="p">Retracto</button></h3><div id="p">{}</div>'
CHAPTERS = '<a href="/terminos/pago">Pago</a> <a href="/terminos/cambios">Cambios</a>'


@pytest.mark.parametrize(
    ("markup", "gap"),
    [
        (PANEL.format(""), Gap.CLOSED_PANELS),
        (PANEL.format(SEEN[0]), None),
        (f"<nav>{PANEL.format('')}</nav>", None),
        ("<div role=button aria-expanded=false><p>Retracto</p></div>" * 3, Gap.CLOSED_PANELS),
        ("<details><summary>Retracto</summary></details>", Gap.CLOSED_PANELS),
        ('<div class="vtex-fold"><button>Ver más</button></div>', Gap.CLOSED_PANELS),
        (f"<button>Ver más</button><div hidden><p>{SEEN[0]}</p></div>", None),
        ("<div>Cargando contenido…</div>", Gap.SCRIPT_CONTENT),
        (
            "<div id=a></div><script>fetch('/a').then(t => document.getElementById('a').append(t))</script>",
            Gap.SCRIPT_CONTENT,
        ),
        ("<div id=a></div>", None),
        ("<section data-src='/api/legal/2'></section>", Gap.SCRIPT_CONTENT),
        ("<div id=mas-clausulas></div>", Gap.SCRIPT_CONTENT),
        (f"<div id=clausula-7></div><p>{SEEN[0]}</p>", None),
        ('<iframe src="https://files.example/anexo.pdf"></iframe>', Gap.SCRIPT_CONTENT),
        ('<iframe src="https://www.youtube.com/embed/a"></iframe>', None),
        ('<iframe src="/mapa"></iframe>', None),
        (
            "<p>Año <b>de</b> <span id=year></span></p><script>document.getElementById('year').innerHTML=1</script>",
            None,
        ),
        ("<div onclick='a()'>Retracto</div><div class=a-body></div>" * 2, Gap.CLOSED_PANELS),
        ("<h2>6. Retracto</h2><h2>7. Reclamos</h2>", Gap.SCRIPT_CONTENT),
        ('<h2>Retracto</h2><img src="/a.png" width=900 height=1400>', Gap.SCANNED_PAGES),
        (f'<h2>Retracto</h2><img src="/garantia.png"><p>{SEEN[0]}</p>', None),
        ('<p>Puedes <a href="/legal">leer los términos completos</a>.</p>', Gap.LINKED_PARTS),
        (
            '<p>Lee el <a href="/a.pdf">texto completo de la ley</a> o el <a href="/b.pdf">catálogo completo</a>.</p>',
            None,
        ),
        ('<a href="/a">1. Política de privacidad</a> <a href="/b">2. Cookies</a>', None),
        (CHAPTERS, Gap.LINKED_PARTS),
        ('<p>Lee el <a href="/a.pdf">texto completo</a> antes de comprar.</p>', Gap.LINKED_PARTS),
        ('<p>Mira la <a href="/tallas.pdf">guía de tallas</a> y la <a href="/privacidad">privacidad</a>.</p>', None),
    ],
)
def test_a_part_that_was_not_read_is_a_gap(markup, gap):
    assert read(shop(TERMS + markup)).gaps == ((gap,) if gap else ())


def test_a_gap_closes_when_its_part_is_given():
    opening = page(shop(f"{TERMS}{CHAPTERS}<div>Cargando…</div>"))
    assert extract([replace(opening, rendered=True), page(shop(sections()))]).gaps == ()
    assert read(shop().partition("<h2>Ley")[0]).gaps == (Gap.CUT_OFF,)


def test_trafilatura_reads_terms_where_the_walk_finds_no_body():
    found = read(
        f"<html><title>Términos y condiciones</title><div id=app></div><noscript>{TERMS}{TERMS.lower()}</noscript>"
    )
    assert set(TEXTS) <= set(texts(found))
