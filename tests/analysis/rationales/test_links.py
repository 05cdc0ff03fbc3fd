import pytest

from analysis.rationales import reasons
from domain.taxonomy import LAW_LIBRARY, categories, law_url


@pytest.mark.parametrize(
    ("article", "number"),
    [
        ("Ley 19.496, art. 16 g)", "1160403"),
        ("Código Orgánico de Tribunales, art. 108", "25563"),
        ("Código Civil, art. 1489; Ley 19.496, art. 3 e)", "172986"),
    ],
)
def test_a_link_follows_the_article(article, number):
    assert law_url(article).endswith(f"idNorma={number}")


def test_every_article_that_we_cite_has_its_own_link():
    cited = {each.article for each in (*categories().values(), *reasons().values())}
    assert LAW_LIBRARY not in set(map(law_url, cited))
