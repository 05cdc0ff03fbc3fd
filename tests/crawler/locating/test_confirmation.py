import pytest

from crawler.locating import Candidate, confirm
from domain.documents import Clause, Extraction, PageKind
from domain.kinds import RETURNS
from tests.crawler.locating.pages import HOME

LINKED, GUESSED = Candidate(f"{HOME}a", "", 1.0), Candidate(f"{HOME}b", "", 0.3)


def read(kind, title="Almacén"):
    return Extraction((Clause("Un párrafo cualquiera. " * 20),), kind, title)


def test_the_link_and_the_title_each_add_confidence():
    titled, untitled = read(PageKind.TERMS, "Términos y condiciones | Almacén"), read(PageKind.TERMS)
    assert 1 == confirm(LINKED, titled) > confirm(LINKED, untitled) > confirm(GUESSED, untitled) > 0


@pytest.mark.parametrize("kind", [kind for kind in PageKind if kind is not PageKind.TERMS])
def test_no_link_or_title_makes_another_page_the_terms(kind):
    assert confirm(LINKED, read(kind, "Términos y condiciones")) == 0


def test_a_promotions_title_rejects_a_guess_and_casts_doubt_on_a_link():
    promotion = read(PageKind.TERMS, "Términos y condiciones del sorteo - Almacén")
    assert confirm(GUESSED, promotion) == 0
    assert 0 < confirm(LINKED, promotion) < confirm(LINKED, read(PageKind.TERMS))


def test_a_plain_returns_policy_needs_its_full_name():
    assert 0 < confirm(LINKED, read(PageKind.OTHER, "Cambios y devoluciones"), RETURNS) < 0.5
    assert confirm(LINKED, read(PageKind.OTHER, "Cambios"), RETURNS) == 0
    assert confirm(LINKED, read(PageKind.ERROR, "Cambios y devoluciones"), RETURNS) == 0
