import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.documents import Clause
from domain.text import clean, fold, normal_form, sentences, split_number, wording_hash

spanish = st.text("abcñáéüÑÁ AB.,¿?19\n\u00a0\u200b«»“–")


@given(st.text() | spanish)
def test_normalising_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)
    assert normal_form(normal_form(text)) == normal_form(text)


@given(spanish)
def test_the_normal_form_ignores_case_spacing_and_unicode_form(text):
    assert normal_form(unicodedata.normalize("NFD", f" {text.upper().replace(' ', '  ')}")) == normal_form(text)


@given(spanish)
def test_sentences_are_verbatim_and_lose_nothing(text):
    found = sentences(text)
    assert all(sentence in text for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


def test_only_folding_drops_accents():
    assert (normal_form("SÍ"), fold("SÍ")) == ("sí", "si")


def test_an_abbreviation_ends_no_sentence():
    assert sentences("Vende Copihue Ltda. En Av. Sur. No hay más.") == [
        "Vende Copihue Ltda. En Av. Sur.",
        "No hay más.",
    ]


@pytest.mark.parametrize("name", ["Soto Hnos. Limitada", "Gral. Mackenna", "PJE. Los Boldos", "Of. B", "Sta. Rosa"])
def test_nor_does_one_in_a_name_or_an_address(name):
    assert len(sentences(f"Retira en {name} tu pedido.")) == 1


def test_a_word_spelt_like_an_abbreviation_ends_one():
    assert len(sentences("Liability has a cap. Delivery covers 5 km. Nothing else.")) == 3


@pytest.mark.parametrize(
    "number", ["1.", "4.2", "4.2.1.", "3.-", "2°", "b)", "(iv)", "XII.", "TERCERO:", "Artículo 3°.", "•"]
)
def test_numbers_are_split_off(number):
    assert split_number(f"{number} El pago es previo.") == (number, "El pago es previo.")


@pytest.mark.parametrize(
    "line",
    [
        "1.500 pesos",
        "2.5 UF al mes",
        "30 Días de plazo",
        "12 Norte 785",
        "10-15 días",
        "-5% al pagar",
        "Artículo 3 bis",
    ],
)
def test_amounts_and_references_are_not_numbers(line):
    assert split_number(line) == ("", line)


def test_the_wording_hash_reads_headings_once_and_ignores_cuts_and_numbers():
    headed = [Clause("Uno.", ("1. Pago",), "1.1"), Clause("Dos:\na) tres", ("1. Pago",))]
    assert wording_hash(headed) == wording_hash([Clause("PAGO"), Clause("Uno. Dos: tres")])
    assert wording_hash(headed) != wording_hash([Clause("Cobro"), Clause("Uno. Dos: tres")])


@given(st.text(bytes(range(256)).decode("cp1252", "ignore"), max_size=8) | spanish)
def test_a_western_text_is_normalised_as_any_other(text):
    for normalise in (normal_form, fold):
        assert normalise(f"a{text}a") == normalise(f"a{text}aж").removesuffix("ж")
        assert normalise(text) == normalise(f"{text}\u200b")
