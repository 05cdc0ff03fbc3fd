import pytest

from crawler.parsing import jobs
from crawler.parsing.jobs import Examined, examine, examine_again
from domain import kinds
from domain.documents import Page
from domain.visits import KnownDocument
from tests.support.web import CLAUSES, terms_page

KNOWN = KnownDocument(kinds.TERMS)
LONG = [(heading, f"{text} {text}") for heading, text in CLAUSES]
TERMS = terms_page(clauses=LONG, extra="<footer><a href='/o'>Ofertas</a></footer>")


def page(markup):
    return Page("https://quillay.example/t", markup.encode(), "text/html")


def again(markup, before=TERMS):
    return examine_again(page(markup), KNOWN, examine([page(before)], KNOWN).fingerprint, False)


def test_a_new_menu_is_not_cut_into_clauses_and_is_not_parsed_the_night_after(monkeypatch):
    stored, noisy = examine([page(TERMS)], KNOWN).fingerprint, page(TERMS.replace("Ofertas", "Cyber lunes"))
    monkeypatch.setattr(jobs, "extraction_of", None)
    renewed = examine_again(noisy, KNOWN, stored, False)
    assert renewed != stored
    monkeypatch.setattr(jobs, "parse_page", None)
    assert examine_again(noisy, KNOWN, renewed, False) == renewed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("5 días", "6 días"),
        ("responderá", "no responderá"),
        ("<h2>Pago", "<h2>Cobro"),
        ("</main>", "<p>No hay reembolsos.</p></main>"),
        ("</main>", '</main><nav><a rel="next" href="/t?page=2">Siguiente</a></nav>'),
    ],
)
def test_any_edit_of_the_document_is_read_in_full(old, new):
    assert isinstance(again(TERMS.replace(old, new, 1)), Examined)


def test_a_short_page_that_gains_a_frame_is_read_in_full():
    framing = terms_page(extra='<footer>Nuevo</footer><iframe src="/inner"></iframe>')
    assert again(framing, before=terms_page(extra='<iframe src="/old"></iframe>')).frames == [
        "https://quillay.example/inner"
    ]
