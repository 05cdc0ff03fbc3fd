import pytest

from domain.personal import public_address


@pytest.mark.parametrize(
    ("saved", "published"),
    [
        ("/terminos?session=4f9a&email=ana@correo.example#access_token=1", "/terminos"),
        ("/terminos;jsessionid=4F9A", "/terminos"),
        ("/cuenta/ana%40correo.example/terminos", "/cuenta/terminos"),
        ("/?page_id=12&id=4f9a77c1e0&t=abc", "/?page_id=12"),
        ("/index.php?route=information/information&information_id=5", None),
        ("/@tienda/t%C3%A9rminos.pdf", None),
    ],
)
def test_only_what_names_the_page_is_kept(saved, published):
    assert public_address(f"https://pudu.example{saved}") == f"https://pudu.example{published or saved}"
