import pytest

from domain.language import detect_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("La tienda no responde por los atrasos del transporte.", "es"),
        ("The shop is not liable for any delay in delivery.", "en"),
        ("Der Laden haftet nicht für die Verspätung der Lieferung.", "de"),
        ("A loja não é responsável pelos atrasos do transporte ou da entrega.", "pt"),
        ("Le magasin ne répond pas des retards de la livraison.", "fr"),
        ("La botiga no es fa responsable dels retards en el lliurament de les comandes.", "ca"),
        ("El client pot tornar el producte en un termini de 14 dies, sense cap cost i amb el seu embalatge.", "ca"),
        ("El cliente es el titular de la cuenta, o el que la usa.", "es"),
        ("商店不对延误负责。", "und"),
        ("", "und"),
    ],
)
def test_languages_are_told_apart(text, language):
    assert detect_language(text) == language
