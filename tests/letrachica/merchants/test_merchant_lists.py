import pytest

from domain.errors import BadInput
from domain.merchants import Merchant
from letrachica.merchants.lists import SHIPPED_LIST, read_merchant_list

EXPECTED = [
    Merchant("Ñandú, Hijos y Cía.", "https://nandu.example/", "viajes", None, {"Notas": ""}),
    Merchant("Pudú", "https://pudu.example/", "", "https://pudu.example/legal", {"Notas": "dos líneas"}),
]
ROWS = [
    ["Mis tiendas, marzo"],
    [],
    ["RUBRO", "Sitio Web", "Notas", " Nombre ", "URL términos"],
    ["Viajes", "nandu.example", "", '"Ñandú, Hijos y Cía."', ""],
    ["", "", "", "", ""],
    ["", " HTTPS://Pudu.example ", '"dos\nlíneas"', "Pudú", "/legal"],
]


def read(tmp_path, content, encoding="utf-8"):
    (tmp_path / "list.csv").write_bytes(content.encode(encoding))
    return read_merchant_list(tmp_path / "list.csv")


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, separator, encoding, newline):
    mark = "\ufeff" if encoding in ("utf-16-le", "utf-16-be") else ""  # these codecs write none themselves
    listed = read(tmp_path, mark + newline.join(separator.join(row) for row in ROWS), encoding)
    assert (listed.merchants, listed.problems) == (EXPECTED, [])


def test_bad_rows_are_named_by_line_and_the_rest_go_on(tmp_path):
    rows = ["name,url", "A,a.example", "B,", "C,no tiene", "D,ftp://d.example", '"E,e.example', "F,www.a.example/"]
    listed = read(tmp_path, "\n".join([*rows, "G,ventas@g.example", "H,h.example"]))
    assert [merchant.name for merchant in listed.merchants] == ["A", "H"]
    assert [problem.split(":")[0] for problem in listed.problems] == [f"list.csv, line {n}" for n in range(3, 9)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "is empty"), ("a,b\n1,2", "no header row"), ("name,url\nA,", "line 2"), ("PK\x03\x04", "save it as CSV")],
)
def test_a_useless_list_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, content)


def test_the_shipped_list_is_clean():
    listed = read_merchant_list(SHIPPED_LIST)
    assert (len(listed.merchants), listed.problems) == (646, [])


@pytest.mark.parametrize("second", ["https://b.example/", "www.b.example", "b.example", "b.example/outlet"])
@pytest.mark.parametrize("between", [" ", ",", "; ", " y ", " | ", " / ", "\n"])
def test_a_cell_with_two_addresses_is_never_taken_as_one(tmp_path, between, second):
    listed = read(tmp_path, f'name,url\nA,"https://a.example/cl{between}{second}"\nC,c.example')
    assert [merchant.name for merchant in listed.merchants] == ["C"]
    assert "line 2" in listed.problems[0] and "more than one address" in listed.problems[0]


@pytest.mark.parametrize(
    "terms", ["/Términos y condiciones.pdf", "/ver?de=https://a.example/,https://b.example", "/legal;v=2", "/a,b.html"]
)
def test_one_odd_address_is_still_one(tmp_path, terms):
    (merchant,) = read(tmp_path, f'url,terms_url\na.example,"{terms}"').merchants
    assert merchant.terms_url == f"https://a.example{terms}"
