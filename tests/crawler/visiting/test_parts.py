"""Terms that one page does not hold."""

import io
import textwrap
from dataclasses import replace

import pypdfium2

from crawler.extraction.ocr import ocr_problem
from domain.documents import Gap
from domain.outcomes import Outcome
from tests.crawler.extraction.samples import pdf
from tests.support.crawling import Watched, night, target, text_of
from tests.support.needs import need
from tests.support.web import CLAUSES, TERMS_LINK, Answer, home_page, html, terms_markup, terms_page

OPENING, MIDDLE, END = CLAUSES[:4], CLAUSES[4:8], CLAUSES[8:]
OLD = ("Antes", "La empresa entregaba los productos en un plazo de 99 días hábiles desde la confirmación del pago.")


def chapter(title, clauses, extra=""):
    return html(f"<main><h1>{title}</h1>{''.join(f'<p>{text}</p>' for _, text in clauses)}</main>{extra}", title)


def listing(*links, clauses=(), extra=""):
    items = "".join(f'<li><a href="{url}">{text}</a></li>' for url, text in links)
    return html(f"<main>{terms_markup(clauses=clauses)}<ul>{items}</ul>{extra}</main>", "Términos y condiciones")


def chaptered():
    first = listing(("/terminos/a", "Compras"), ("/terminos/b", "Obligaciones"), clauses=OPENING)
    rest = {"/terminos/a": chapter("Compras", MIDDLE), "/terminos/b": chapter("Obligaciones", END)}
    return {"/": home_page(TERMS_LINK), "/terminos": first, **rest}


def summary(file, clauses=CLAUSES[:6]):
    offer = f'<p>Lo anterior es un resumen del contrato, que puedes <a href="{file}">descargar aquí</a>.</p>'
    return listing(clauses=clauses, extra=offer)


def test_each_way_of_spreading_the_terms_is_read_whole(shop):
    parts = {
        "/p/1": chapter("1. Reglas", OPENING),
        "/p/2": chapter("2. Compras", MIDDLE),
        "/p/3": chapter("3. Fin", END),
    }
    numbered = [("/p/1", "1. Reglas"), ("/p/2", "2. Compras"), ("/p/3", "3. Fin")]
    beside = "<aside>" + "".join(f'<a href="{url}">{text}</a>' for url, text in numbered) + "</aside>"
    articles = {f"/hc/articles/2019{n}": chapter("Artículo", part) for n, part in enumerate((OPENING, MIDDLE, END))}
    section, titles = "/hc/sections/4-terminos", ("Condiciones generales", "Tu compra", "Nuestros deberes")
    strays = [("/terminos/2019", "Versión anterior"), ("/terminos/cyber", "Cyber lunes"), ("/terminos/pe", "Perú")]
    file = pdf([[text for _, text in CLAUSES]])
    cases = {
        "under its path": chaptered(),
        "one leads to the next": {
            **chaptered(),
            "/terminos": listing(("/terminos/a", "Siguiente"), clauses=OPENING),
            "/terminos/a": chapter("Compras", MIDDLE, '<nav><a href="/terminos/b">Siguiente: Obligaciones</a></nav>'),
        },
        "with a copy to print": {"/terminos": summary("/f/7.pdf", CLAUSES), "/f/7.pdf": file},
        "numbered elsewhere": {"/terminos": listing(*numbered), **parts},
        "from the first chapter": {
            "/": home_page(("/p/1", "Términos")),
            **parts,
            "/p/1": chapter("1. Reglas", OPENING, beside),
        },
        "help centre": {
            "/": home_page((section, "Términos")),
            section: listing(*zip(articles, titles, strict=True)),
            **articles,
        },
        "behind a summary": {"/terminos": summary("/f/7.pdf"), "/f/7.pdf": file},
        "behind a button": {"/terminos": listing(("/download?id=7", "Descargar")), "/download?id=7": file},
        "no chapters": {
            "/terminos": listing(*strays, clauses=CLAUSES),
            **{url: chapter("Otro", [OLD]) for url, _ in strays},
        },
    }
    visits = night(*(target(shop({"/": home_page(TERMS_LINK), **pages}).url) for pages in cases.values()))
    for name, visit in zip(cases, visits, strict=True):
        text = text_of(reading := visit.readings[0])
        assert [text.count(clause) for _, clause in CLAUSES] == [1] * len(CLAUSES), name
        assert "99 días" not in text, name
        assert name == "no chapters" or (reading.detail, reading.extraction.gaps) == ("", ()), name


def test_terms_published_as_an_image_are_recognised(shop):
    need(ocr_problem() is None, ocr_problem())
    lines = [line for _, text in CLAUSES for line in textwrap.wrap(text, 70)]
    pypdfium2.PdfDocument(pdf([lines]))[0].render(2).to_pil().save(image := io.BytesIO(), "PNG")
    own = shop({"/t": listing(extra='<img src="/logo.png"><img src="/hoja-1.png">'), "/hoja-1.png": image.getvalue()})
    [reading] = night(target(own.url, f"{own.url}/t"))[0].readings
    assert "seis meses" in text_of(reading)
    assert (reading.extraction.ocr, reading.extraction.gaps, "/logo.png" in own.paths) == (True, (), False)


def test_a_change_in_a_chapter_or_a_new_file_is_seen_while_the_first_page_stays(shop):
    watched = Watched(own := shop(chaptered()))
    watched.check()
    own.pages["/terminos/a"] = own.pages["/terminos/a"].replace("5 días", "9 días")
    assert (watched.check().outcome, watched.visit.readings[0].technical) == (Outcome.CHANGED, False)

    files = {f"/{days}.pdf": pdf([[text.replace("5 d", f"{days} d") for _, text in CLAUSES]]) for days in (5, 9)}
    watched = Watched(own := shop({"/t": summary("/5.pdf"), **files}), pin="/t")
    watched.check()
    own.pages["/t"] = summary("/9.pdf")
    assert "9 días" in text_of(watched.check())


def test_a_missing_part_is_told_and_is_never_the_merchants_change(shop):
    pages = chaptered()
    watched = Watched(own := shop({**pages, "/robots.txt": "User-agent: *\nDisallow: /terminos/b"}))
    first = watched.check()
    assert first.extraction.gaps == (Gap.LINKED_PARTS,)
    assert "not read whole" in first.detail and "robots.txt" in first.detail
    assert (watched.check().outcome, watched.visit.readings[0].detail) == (Outcome.UNCHANGED, first.detail)

    own.pages = dict(pages)
    whole = watched.check()
    assert (whole.technical, whole.detail, whole.extraction.gaps) == (True, "", ())

    own.pages["/terminos/b"] = Answer(status=500)
    assert watched.check().outcome is Outcome.UNREACHABLE
    del own.pages["/terminos/b"]
    readings = [watched.check() for _ in range(3)]
    assert [reading.outcome for reading in readings[:2]] == [Outcome.INCOMPLETE] * 2
    assert readings[2].technical


def test_parts_that_an_earlier_release_did_not_follow_are_no_change(shop):
    for page, technical in ((chaptered()["/terminos"], True), (terms_page(days=9), False)):
        watched = Watched(own := shop({**chaptered(), "/terminos": terms_page()}))
        watched.check()
        [known] = watched.target.documents
        watched.target = replace(watched.target, documents=(replace(known, hints=replace(known.hints, method=0)),))
        own.pages["/terminos"] = page.replace("valor agregado", "consumo")
        assert watched.check().technical is technical
