import pytest

from domain.sectors import NO_SECTOR, sector_key


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("electronics", ["Electrónica", "ELECTRONICA ", "electronics"]),
        ("supermarket", ["Supermercado", "supermercados", "Supermarkets"]),
        ("ferreterias", ["Ferreterías", "ferreterias"]),
        (NO_SECTOR, ["", " ", "Sin sector"]),
    ],
)
def test_a_sector_has_one_key_in_either_language(key, spellings):
    assert set(map(sector_key, spellings)) == {key}
