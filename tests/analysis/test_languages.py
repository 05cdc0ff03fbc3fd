import pytest

from analysis.languages import loose_languages

SPANISH = "La tienda despacha los pedidos en el día."
ENGLISH = "The shop ships your order on the same day."
GERMAN = "Der Laden haftet nicht für die Lieferung."
LOOKS_PORTUGUESE = "Plazo de cambio: dos horas."


@pytest.mark.parametrize(
    ("others", "text", "language"),
    [
        ([SPANISH] * 2, LOOKS_PORTUGUESE, "es"),
        ([], LOOKS_PORTUGUESE, "pt"),
        ([SPANISH, ENGLISH], LOOKS_PORTUGUESE, "pt"),
        ([GERMAN] * 2, LOOKS_PORTUGUESE, "pt"),
        ([SPANISH] * 2, "A loja não é responsável pelo atraso.", "pt"),
        ([], "Não fazemos substituições.", "pt"),
        ([SPANISH] * 2, "No refunds are given.", "en"),
        ([ENGLISH] * 2, "All sales final.", "en"),
        ([SPANISH] * 2, "Myymälä ei vastaa viivästyksistä. " * 6, "und"),
    ],
)
def test_a_short_clause_takes_the_language_of_most_when_it_may_be_in_it(others, text, language):
    assert loose_languages([*others, text], ("es", "en"))[-1] == language
