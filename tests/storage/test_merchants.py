import pytest

from domain.errors import BadInput, NotInArchive
from domain.kinds import TERMS
from domain.merchants import Merchant, Origin
from storage.archive import Archive
from storage.documents import document_of, pin
from storage.merchants import add_merchant, address_history, find_merchant, move, register, similar_merchants
from storage.models import MerchantRow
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
    for typed in ("nandu electrico", "ÑandúEléctrico", "nan du elec-trico"):
        assert find_merchant(session, typed).slug == "pudu"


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


@pytest.mark.parametrize(
    ("typed", "found", "suggested"),
    [
        ("zxsonido", "zx-sonido", None),
        ("Z.X. SONIDO", "zx-sonido", None),
        ("libreria elchucao", "libreria-el-chucao", None),
        ("librera el chukao", None, "libreria-el-chucao"),
        ("chucao", None, "libreria-el-chucao"),
        ("www.zxsonido.cl", None, "zx-sonido"),
        ("ZX Sonido SpA", None, "zx-sonido"),
        ("florería tagua", None, None),
    ],
)
def test_a_name_is_found_as_people_type_it_and_a_misspelling_is_only_suggested(tmp_path, typed, found, suggested):
    with Archive(tmp_path / "archive.db") as archive, archive.write() as session:
        listed(session, ("ZX Sonido", "https://a.example/"), ("Librería El Chucao", "https://b.example/"))
        if found:
            assert find_merchant(session, typed).slug == found
        else:
            with pytest.raises(NotInArchive, match=f"did you mean {suggested}[?]$" if suggested else "'$"):
                find_merchant(session, typed)
        assert similar_merchants(session, typed, MerchantRow.withheld) == []


def test_many_merchants_of_one_name_each_get_a_slug(session):
    listed(session, ("Tienda 3", "https://tres.example/"))
    ids = listed(
        session, *[("Tienda", f"https://{n}.example/") for n in range(4)], ("Tienda 2", "https://dos.example/")
    )
    slugs = [session.get_one(MerchantRow, id).slug for id in ids]
    assert slugs == ["tienda", "tienda-2", "tienda-4", "tienda-5", "tienda-2-2"]
