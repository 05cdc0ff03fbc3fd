import pytest

from domain.errors import BadInput, NotInArchive
from domain.kinds import TERMS
from domain.merchants import Merchant, Origin
from storage.documents import document_of, pin
from storage.merchants import add_merchant, address_history, find_merchant, move, register
from tests.support.nights import START


@pytest.fixture
def session(archive):
    with archive.write() as session:
        yield session


def listed(session, *merchants):
    return register(session, [Merchant(*merchant) for merchant in merchants], Origin.LIST, START)


def test_a_renamed_merchant_keeps_its_slug(session):
    assert listed(session, ("Pudú", "https://pudu.example/")) == listed(session, ("Electro", "http://www.pudu.example"))
    assert find_merchant(session, "pudu").name == "Electro"
    listed(session, ("ÑANDÚ Eléctrico", "https://pudu.example/"))
    assert find_merchant(session, "nandu electrico").slug == "pudu"


def test_shops_on_one_platform_are_different_merchants(session):
    first, second = listed(session, ("Tienda", "https://mall.example/a"), ("Tienda", "https://mall.example/b"))
    assert [find_merchant(session, slug).id for slug in ("tienda", "tienda-2")] == [first, second]
    with pytest.raises(BadInput, match="several merchants"):
        find_merchant(session, "TIENDA")
    with pytest.raises(NotInArchive, match="did you mean tienda"):
        find_merchant(session, "tiend")


def test_a_name_in_another_script_matches_only_itself(session):
    (id,) = listed(session, ("茶店", "https://te.example/"))
    assert find_merchant(session, "茶店").id == id
    with pytest.raises(NotInArchive):
        find_merchant(session, "书店")


def test_a_moved_merchant_is_known_by_both_addresses(session):
    ids = listed(session, ("Pudú", "https://pudu.example/"))
    move(session, find_merchant(session, "pudu"), "https://nuevo.example/", START)
    assert listed(session, ("Pudú", "https://pudu.example/")) == ids
    assert find_merchant(session, "pudu.example").url == "https://nuevo.example/"
    assert len(address_history(session, ids[0])) == 2


def test_a_listed_site_continues_the_history_imported_under_its_name(session):
    imported = add_merchant(session, Merchant("Pudú", ""), Origin.IMPORT, START)
    first, second = listed(session, ("Pudú", "https://pudu.example/"), ("Pudú", "https://otro.example/"))
    assert first == imported.id != second


def test_a_list_pins_and_unpins_but_does_not_undo_the_operator(session):
    with_pin = ("Pudú", "https://pudu.example/", "", "https://pudu.example/a")
    document = document_of(session, listed(session, with_pin)[0], TERMS)
    assert (document.url, document.found_by) == ("https://pudu.example/a", "pinned")
    listed(session, with_pin[:2])
    assert document.url is None
    listed(session, with_pin)
    pin(session, document, "https://pudu.example/b", START)
    listed(session, with_pin)
    assert document.url == "https://pudu.example/b"
