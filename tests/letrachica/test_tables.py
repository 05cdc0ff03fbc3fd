import zipfile
from datetime import date

import pytest
from openpyxl import Workbook

from domain.errors import BadInput
from letrachica import tables
from letrachica.tables import parse_day, read_records, read_table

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


@pytest.mark.parametrize(
    "typed",
    [
        *("2024-03-05", " 05/03/2024", "5-3-2024", "05.03.24", "2024/03/05", "20240305", "2024-03-05T23:00:00-03:00"),
        *("05/03/2024 0:00", "5 de Marzo del 2024", "5-mar-24", "March 5th, 2024", date(2024, 3, 5)),
    ],
)
def test_a_day_is_read_as_people_type_it(typed):
    assert parse_day(typed) == date(2024, 3, 5)


@pytest.mark.parametrize("typed", ["03/25/2024", "31/02/2024", "2024", "marzo de 2024", "ayer", "", 45356])
def test_what_is_no_day_is_named(typed):
    with pytest.raises(BadInput, match="`as_of` is"):
        parse_day(typed, "`as_of`")
