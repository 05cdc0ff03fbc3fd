import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.diff import compare
from domain.changes import Change, ChangeKind
from domain.documents import Clause

A = "El despacho demora hasta 5 días hábiles desde el pago."
B = "La garantía cubre toda falla de fábrica por seis meses."
C = "Los reclamos se envían a ayuda@copihue.example con la boleta."
D = "Cada cupón vale una sola vez y no se canjea por dinero."
FILLER = [f"Regla {name} de la tienda." for name in "ABCDEFGHIJ"]


def document(*texts):
    return [text if isinstance(text, Clause) else Clause(text) for text in texts]


def changes(before, after):
    return compare(document(*before), document(*after)).changes


def material(before, after):
    return any(change.material for change in changes(before, after))


def test_additions_removals_and_edits_come_in_reading_order():
    assert changes([A, B, C], [A.replace("5", "9"), C, D]) == (
        Change(ChangeKind.MODIFIED, (0,), (0,), True),
        Change(ChangeKind.REMOVED, (1,), (), True),
        Change(ChangeKind.ADDED, (), (2,), True),
    )


def test_a_move_is_listed_alone_and_is_not_material():
    assert changes([A, B, C, D], [B, C, D, A]) == (Change(ChangeKind.MOVED, (0,), (3,), False),)


def test_a_clause_is_followed_when_it_moves_and_changes():
    comparison = compare(document(A, B, C), document(B, C, A.replace("hasta", "al menos")))
    assert comparison.ancestors == ((1,), (2,), (0,))
    assert comparison.changes == (Change(ChangeKind.MODIFIED, (0,), (2,), True),)


def test_splits_and_merges_keep_lineage_and_hide_no_edit():
    assert changes([f"{A} {B}", C], [A, B, C]) == (Change(ChangeKind.MODIFIED, (0,), (0, 1), False),)
    assert changes([A, B, C], [f"{A} {B.replace('seis', 'tres')}", C]) == (
        Change(ChangeKind.MODIFIED, (0, 1), (0,), True),
    )


def test_a_short_line_that_is_joined_and_edited_is_one_edit_and_no_removal():
    apart, joined = [A, "Sin costo en Temuco.", C], [f"{A} Sin costo alguno en Temuco.", C]
    assert changes(apart, joined) == (Change(ChangeKind.MODIFIED, (0, 1), (0,), True),)
    assert changes(joined, apart) == (Change(ChangeKind.MODIFIED, (0,), (0, 1), True),)


def test_removing_one_of_several_copies_moves_nothing():
    assert changes([D, A, D, B, D], [A, D, B, D]) == (Change(ChangeKind.REMOVED, (0,), (), True),)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (A, A.upper()),
        ('El "Sitio" es  nuestro.', "El «Sitio» es nuestro"),
        ("Incluye:\na) flete\nb) armado", "Incluye:\n1. armado\n2. flete"),
        ("Incluye: a) flete; b) armado.", "Incluye:\n• flete\n• armado"),
        ("Última actualización: 3 de enero de 2025", "Última actualización: 14/02/2026"),
        ("Última actualización: enero 2025 · Versión 1.1", "Vigente desde el 1 de marzo de 2026 · Versión 1.2"),
        ("Last updated July 4th, 2024", "Effective date: 2025-01-31"),
        ("Stand: 7. Mai 2014", "Stand: 01.03.2020"),
        ("Actualizado hace 3 meses", "Actualizado hace un año"),
        ("Estos términos rigen desde el 2 de mayo de 2024.", "Estos términos rigen desde el 9 de julio de 2025."),
        ("Santiago, 3 de mayo de 2024", "Santiago, 8 de junio de 2025"),
        ("Actualizado hace 2 días", "Actualizado hace más de una semana"),
        ("2mo ago Updated", "about 1 year ago Updated"),
        ("Ultimo aggiornamento: 3 maggio 2024", "Ultimo aggiornamento: 5 giugno 2025"),
        ("最后更新日期：2024年3月3日", "最后更新日期：2025年1月15日"),
        ("Versión | 3\nFecha | 03-03-2024", "Versión | 4\nFecha | 05-03-2025"),
        ("© 2025 Copihue", "© 2026 Copihue"),
        ("© Copihue SpA 2025", "© Copihue SpA 2026"),
        ("Fecha de impresión: 03/03/2026 10:15", "Fecha de impresión: 04/03/2026 09:02"),
        ("Documento generado el 3 de marzo de 2026", "Documento generado el 4 de marzo de 2026"),
        ("Rev. 03/2024", "Rev. 04/2025"),
        ("March 3, 2024 (current)", "May 9, 2025"),
        ("Last updated: 3 March 2024 · 12 min read", "Last updated: 3 March 2024 · 13 min read"),
        ("Copihue™ es nuestra marca.", "Copihue es nuestra marca."),
        ("Véase http://copihue.example/p?utm_source=a1.", "Véase https://www.copihue.example/p."),
        (f"{A} Última modificación: 01-02-2024.", f"{A} Última modificación: 05-06-2025."),
    ],
)
def test_these_alone_are_not_material(old, new):
    assert not material([old, *FILLER], [new, *FILLER])


def test_a_date_under_its_own_label_is_not_material_anywhere():
    old, new = (Clause(date, ("Fecha de actualización",)) for date in ("3 de mayo de 2024", "8 de junio de 2025"))
    assert not material([*FILLER, old, *FILLER], [*FILLER, new, *FILLER])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (B, B.replace("cubre", "no cubre")),
        (C, C.replace("ayuda", "a.yuda")),
        ("La comisión es de 1,5%.", "La comisión es de 15%."),
        ("El tope es $500.", "El tope es €500."),
        ("1.500 pesos por envío.", "2.500 pesos por envío."),
        ("1.5 UF por cada mes.", "2.5 UF por cada mes."),
        ("Incluye:\n• 24 Latas por caja", "Incluye:\n• 12 Latas por caja"),
        ("30 días para cambios", "10 días para cambios"),
        ("Plazo en días: 10. Luego caduca.", "Plazo en días: 20. Luego caduca."),
        ("Oferta vigente hasta el 3 de mayo de 2025.", "Oferta vigente hasta el 9 de mayo de 2025."),
        ("Estas condiciones rigen hasta el 3 de mayo de 2025.", "Estas condiciones rigen hasta el 9 de mayo de 2025."),
        ("Desde el 1 de marzo de 2025, el envío se cobra.", "Desde el 1 de abril de 2025, el envío se cobra."),
        (f"Actualizado el 1/2/2025. {A}", f"Actualizado el 1/3/2025. {A.replace('5', '6')}"),
        ("Requiere Android versión 9", "Requiere Android versión 12"),
        ("Véase https://copihue.example/p?id=1", "Véase https://copihue.example/p?id=2"),
        ("Compras", "Arriendos"),
        ("Plan básico | ✓", "Plan básico | ✗"),
        ("El cliente indemniza a la tienda.", "La tienda indemniza a el cliente."),
    ],
)
def test_these_are_material_even_at_the_top(old, new):
    assert material([old, *FILLER], [new, *FILLER])


@pytest.mark.parametrize(("line", "expected"), [("Introducción", False), ("Sin cambios", True), ("Plazo: 5", True)])
def test_a_caption_that_comes_or_goes_at_the_top_is_not_material(line, expected):
    assert material([A, B], [line, A, B]) is expected
    assert material([Clause(A, (line,)), B], [A, B]) is expected
    assert material([A, B], [A, line, B])


def test_an_item_that_changes_lists_is_material():
    old = ["Incluye:\n• flete\n• armado", "No incluye:\n• retiro"]
    assert material(old, ["Incluye:\n• flete", "No incluye:\n• retiro\n• armado"])


@pytest.mark.parametrize(("other", "expected"), [("Productos sin devolución", True), ("Otros productos", False)])
def test_a_move_is_material_only_to_a_heading_of_the_opposite_sense(other, expected):
    first, second = ("Productos con devolución",), (other,)
    old = [Clause(A, first), Clause(B, first), Clause(C, second)]
    assert material(old, [Clause(A, first), Clause(C, second), Clause(B, second)]) is expected


def test_a_heading_counts_when_reworded_but_not_when_renumbered_or_restyled():
    old = [Clause(A, ("2. Despacho gratis",)), Clause(B, ("2. Despacho gratis",))]
    assert changes(old, [Clause(text, ("2. Despacho pagado",)) for text in (A, B)]) == (
        Change(ChangeKind.MODIFIED, (0,), (0,), True),
    )
    assert changes(old, [Clause(text, ("III. DESPACHO GRATIS",)) for text in (A, B)]) == ()
    assert not material(old, ["Despacho gratis", A, B])
    assert not material(old, [f"Despacho gratis: {A}", B])


SCAN = "El cliente tiene 30 días, o sesenta en regiones, para pedir la devolución legal. La comisión es de 1,5%."


@pytest.mark.parametrize(
    ("word", "read_as", "expected"),
    [
        *[(*slip, False) for slip in [("cliente", "c1iente"), ("30", "3O"), ("días", "dias"), ("pedir la", "pedirla")]],
        *[(*slip, False) for slip in [("regiones", "regíanes"), ("comisión", "cornisión"), ("tiene", "| tiene")]],
        *[(*edit, True) for edit in [("30", "80"), ("30", "3"), ("1,5", "15"), ("sesenta", "setenta"), (" o ", " y ")]],
        *[(*edit, True) for edit in [("tiene", "no tiene"), ("legal", "ilegal"), ("regiones", "Santiago")]],
    ],
)
def test_in_a_scan_a_slip_is_no_change_and_an_edit_is(word, read_as, expected):
    old = [Clause(A, ("Despacho",)), Clause(SCAN, ("Garantía",))]
    new = [Clause(A, ("Despacbo",)), Clause(SCAN.replace(word, read_as), ("Garantia",))]
    assert compare(old, new, ocr=True).material is expected
    assert compare(new, old, ocr=True).material is expected
    assert compare(old, new).material


WORDS = ["tienda", "cliente", "paga", "envío", "puede", "nunca", "plazo", "boleta", "cambio", "30", "990"]
sentence = st.lists(st.sampled_from(WORDS), min_size=3, max_size=12).map(lambda words: f"La {' '.join(words)} hoy.")
texts = st.lists(sentence, min_size=1, max_size=12)


@st.composite
def recut(draw, sentences):
    clauses = []
    for text in sentences:
        if clauses and draw(st.booleans()):
            clauses[-1] += f" {text}"
        else:
            clauses.append(text)
    return clauses


@given(texts)
def test_a_document_equals_itself(sentences):
    comparison = compare(document(*sentences), document(*sentences))
    assert comparison.changes == ()
    assert comparison.ancestors == tuple((n,) for n in range(len(sentences)))


@given(texts, st.data())
def test_recutting_and_reordering_are_never_material(sentences, data):
    shuffled = data.draw(st.permutations(sentences))
    assert not material(data.draw(recut(sentences)), data.draw(recut(shuffled)))


@given(texts, st.data())
def test_one_new_word_is_always_material_and_in_a_material_change(sentences, data):
    edited = list(data.draw(st.permutations(sentences)))
    edited[0] = edited[0].replace(" ", " no ", 1)
    after = data.draw(recut(data.draw(st.permutations(edited))))
    found = changes(data.draw(recut(sentences)), after)
    assert any(" no " in after[n] for change in found if change.material for n in change.after)


@given(texts, texts)
def test_every_clause_is_kept_or_in_exactly_one_change(before, after):
    found = changes(before, after)
    old, new = [n for c in found for n in c.before], [n for c in found for n in c.after]
    assert (len(old), len(new)) == (len(set(old)), len(set(new)))
    assert [t for n, t in enumerate(before) if n not in old] == [t for n, t in enumerate(after) if n not in new]
