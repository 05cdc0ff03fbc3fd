import zipfile
from datetime import date

import pytest
from openpyxl import Workbook

from crawler import tables
from crawler.tables import read_records, read_table
from domain.errors import BadInput

COLUMNS = {"name": ("nombre",), "url": ("sitio",)}
CSV = "name,url\nÓptica Ñandú,a.example\nCafé Más Región,b.example\n"
JSON = '{"name": "Óptica Ñandú", "url": "a.example"}\n{"name": "Café Más Región", "url": "b.example"}\n'
ROWS = [{"name": "Óptica Ñandú", "url": "a.example"}, {"name": "Café Más Región", "url": "b.example"}]
SAVED = {
    **{name: CSV.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "mixed": CSV.encode().replace("é".encode(), "é".encode("cp1252")),
    "twice": CSV.encode().decode("latin-1").encode(),
    "fenced": f"Aquí está la tabla:\n\n```csv\n{CSV}```\n".encode(),
    "fenced JSON": f"```json\n{JSON}```\n".encode(),
    "Markdown": "| name | url |\n|---|:---:|\n| Óptica Ñandú | a.example |\n| Café Más Región | b.example |".encode(),
}


def records(path):
    return list(read_records(path, COLUMNS, ["name"], dict))


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(form, tmp_path):
    (path := tmp_path / "list.csv").write_bytes(SAVED[form])
    assert records(path) == ROWS


def test_a_remark_after_the_fence_is_no_row(tmp_path):
    (path := tmp_path / "list.csv").write_text(f"```\n{CSV}```\nEspero que sirva.\n")
    with pytest.raises(BadInput, match=r"line 6.*fence"):
        records(path)


def test_a_workbook_gives_the_first_sheet_with_our_columns(tmp_path):
    book = Workbook()
    book.active.append(["Notas"])
    sheet = book.create_sheet()
    for row in [["Tiendas"], [], ["Nombre", "Sitio", "Visto el", "Locales"], [123, "a.example", date(2024, 3, 5), 2.0]]:
        sheet.append(row)
    book.save(path := tmp_path / "misnamed.csv")
    (row,) = read_table(path, COLUMNS, ["name", "url"])
    assert (row.line, row.extra) == (4, {"Visto el": "2024-03-05", "Locales": "2"})
    assert records(path) == [row.cells] == [{"name": "123", "url": "a.example"}]


@pytest.mark.parametrize(("size", "cause"), [(10, "not an XLSX"), (5000, "once unpacked")])
def test_another_archive_and_a_bomb_are_refused_by_name(size, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 1000)
    with zipfile.ZipFile(path := tmp_path / "list.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", " " * size)
    with pytest.raises(BadInput, match=cause):
        records(path)
