import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extraction.blocks import Block
from crawler.extraction.chunking import LONGEST_CLAUSE, clauses_from, cut
from domain.documents import Clause
from domain.text import opened_headings
from tests.crawler.extraction.samples import INTRO, TERMS, read, shop


def added(markup):
    return list(read(shop(f"{TERMS}<h2>Otros</h2>{markup}")).clauses[6:])


def test_headings_nest_and_list_numbers_are_kept():
    markup = f'<h3>Plazos</h3><ol start="4"><li>{INTRO}</li></ol><h3>Pagos</h3><p>7.2 {INTRO}</p>'
    assert added(markup) == [Clause(INTRO, ("Otros", "Plazos"), "4."), Clause(INTRO, ("Otros", "Pagos"), "7.2")]


def test_a_list_stays_with_the_sentence_that_introduces_it():
    markup = f'<p>No tienen cambio:</p><ol type="a"><li>Ropa interior</li><li>Libros</li></ol><p>{INTRO}</p>'
    assert [clause.text for clause in added(markup)] == ["No tienen cambio:\na) Ropa interior\nb) Libros", INTRO]


def test_a_table_is_read_across():
    rows = "<tr><th>Zona</th><th>Costo</th></tr><tr><td>Sur</td><td><p>$4.990</p></td></tr>"
    assert added(f"<table>{rows}</table>")[0].text == "Zona | Costo\nSur | $4.990"


@pytest.mark.parametrize("template", ["<h3>{}</h3>", "<p><b>{}</b></p>", "<p>{}</p>"])
@pytest.mark.parametrize("line", ["NO SE ACEPTAN DEVOLUCIONES", "Toda venta es definitiva.", "Recargo de 15%"])
def test_a_statement_is_a_clause_however_it_is_set(template, line):
    assert added(f"{template.format(line)}<p>{INTRO}</p>")[0].text == line


@pytest.mark.parametrize(
    "line", ["Productos que no tienen cambio", "¿Se puede anular una compra?", "Uso no autorizado"]
)
def test_a_phrase_or_a_question_is_a_heading(line):
    assert added(f"<p><b>{line}</b></p><p>{INTRO}</p>")[0].heading == ("Otros", line)


def test_a_named_article_is_a_heading():
    assert added(f"<p>Artículo 12°: {INTRO}</p>") == [Clause(INTRO, ("Otros", "Artículo 12°"))]


def test_a_sentence_broken_by_line_breaks_is_whole():
    assert added(f"<p>{INTRO.replace(' en ', '<br>en ')}</p>")[0].text == INTRO


words = st.lists(st.sampled_from(["tienda", "Cliente", "PAGO", "no", "podrá", "días.", "así:", "$990"]), min_size=1)
blocks = st.builds(
    Block,
    st.tuples(words, st.sampled_from([1, 1, 1, 90])).map(lambda pair: " ".join(pair[0] * pair[1])),
    level=st.sampled_from([0, 0, 0, 1, 2, 3]),
    emphasised=st.booleans(),
    depth=st.integers(0, 2),
    continues=st.booleans(),
)


@given(st.lists(blocks, max_size=12, unique_by=lambda block: block.text))
def test_chunking_keeps_every_word_in_order_and_no_clause_is_overlong(source):
    clauses = clauses_from(source)
    lines = [line for opened, clause in opened_headings(clauses) for line in (*opened, clause.text)]
    assert " ".join(lines).split() == " ".join(block.text for block in source).split()
    assert all(0 < len(clause.text) <= LONGEST_CLAUSE for clause in clauses)


@given(st.text("aB .;\n", min_size=1).map(lambda text: (f"x{text}" * (5000 // len(text))).strip()))
def test_cutting_loses_no_character(text):
    pieces = list(cut(text))
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= LONGEST_CLAUSE for piece in pieces)


def test_an_overlong_paragraph_is_cut_at_sentences():
    assert all(piece.endswith(".") for piece in cut(" ".join([INTRO] * 60)))
