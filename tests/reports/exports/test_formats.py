import csv
import io
import json
from datetime import UTC, date, datetime

import duckdb
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import ArchiveError
from reports.exports import parquet, workbook
from reports.exports.dictionary import tables
from reports.exports.formats import WRITERS
from reports.exports.spreadsheet import MAX_CELL, as_text


def written(table, format, *rows):
    file, table = io.BytesIO(), tables()[table]
    blank = dict.fromkeys(column.name for column in table.columns)
    WRITERS[format](table, (blank | row for row in rows), file)
    return file.getvalue()


def sheet(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=";"))


def test_csv_follows_chilean_excel():
    text = 'Señor "cliente"; lea:\n• uno'
    row = {"text": text, "confidence": 0.975, "counted": True, "fetched_at": datetime(2026, 1, 1, 2, 30, tzinfo=UTC)}
    content = written("findings", "csv", row | {"triggers": ["a", "b"]})
    assert content.startswith(b'\xef\xbb\xbf"merchant";') and content.endswith(b"\r\n")
    (read,) = sheet(content)
    assert (read["text"], read["confidence"], read["counted"], read["triggers"]) == (text, "0,9750", "1", "a | b")
    assert (read["fetched_at"], read["article"]) == ("2025-12-31 23:30:00", "")


@pytest.mark.parametrize(
    "text", ["=1+1", "+56 9", "- uno", "@a", "\t=1", " \n=1", "＝1", '"=1', "4.10", "1-2", "12e34"]
)
def test_what_a_spreadsheet_would_evaluate_or_convert_stays_text(text):
    (read,) = sheet(written("findings", "csv", {"merchant": text, "triggers": [text]}))
    assert read["merchant"] == read["triggers"] == f"'{text}"


@given(st.text(st.sampled_from("=+-@\t\r\n\x00 ;,\"'a1ñ"), max_size=8))
def test_any_text_is_one_cell_and_no_formula(text):
    (read,) = sheet(written("clauses", "csv", {"text": text, "normal_hash": "end"}))
    assert read["normal_hash"] == "end"
    assert not read["text"].lstrip().startswith(tuple("=+-@"))


@pytest.mark.parametrize("letter", ["a", "=", "😀"])
def test_a_cell_fits_excel_and_shows_that_it_was_cut(letter):
    cell = as_text(letter * 40_000)
    assert MAX_CELL - 1 <= len(cell.encode("utf-16-le")) // 2 <= MAX_CELL
    assert cell.endswith("[…]")
    assert as_text("a" * MAX_CELL) == "a" * MAX_CELL


def test_csv_gives_each_changed_clause_a_row():
    changes = [{"kind": "added", "after": "=nuevo"}, {"kind": "removed", "before": "viejo"}]
    read = sheet(written("changes", "csv", {"slug": "a", "changes": changes}, {"slug": "b", "changes": []}))
    assert [(row["slug"], row["change_kind"], row["change_after"]) for row in read] == [
        ("a", "added", "'=nuevo"),
        ("a", "removed", ""),
        ("b", "", ""),
    ]


def test_a_json_line_is_one_line_for_every_reader():
    text = "uno\u2028dos\x85tres\n=ñ"
    (line,) = written("clauses", "jsonl", {"text": text}).decode().splitlines()
    assert json.loads(line)["text"] == text


def test_parquet_keeps_every_type_and_is_written_a_group_at_a_time(monkeypatch, tmp_path):
    monkeypatch.setattr(parquet, "GROUP_ROWS", 200)
    when, file = datetime(2026, 1, 1, 2, 30, 0, 250, tzinfo=UTC), tmp_path / "changes.parquet"
    row = {"merchant": "Ñ\u2028\x01😀", "fetched_at": when, "material": True, "changes": [{"kind": "added"}]}
    file.write_bytes(written("changes", "parquet", *[row] * 450))
    query = f"SELECT merchant, epoch_us(fetched_at), typeof(fetched_at), material, changes[1].kind, slug FROM '{file}'"
    expected = (row["merchant"], int(when.timestamp()) * 10**6 + 250, "TIMESTAMP WITH TIME ZONE", True, "added", None)
    assert duckdb.sql(query).fetchall() == [expected] * 450
    assert duckdb.sql(f"SELECT num_row_groups FROM parquet_file_metadata('{file}')").fetchall() == [(3,)]
    file.write_bytes(written("checks", "parquet", {"night": date(2026, 1, 2)}))
    assert duckdb.sql(f"SELECT night FROM '{file}'").fetchall() == [(date(2026, 1, 2),)]


@pytest.mark.parametrize("format", WRITERS)
def test_a_failure_while_reading_keeps_its_cause(format):
    def rows():
        raise ArchiveError("the database went away")
        yield

    with pytest.raises(ArchiveError, match="went away"):
        WRITERS[format](tables()["checks"], rows(), io.BytesIO())


def test_in_a_workbook_text_stays_text_and_the_rest_has_its_type():
    texts = ["=1+1", "{=A1}", "4.10", "https://a.example/", "<r>a</t><f>1</f></r>", "a & <b>\n'c"]
    when = datetime(2026, 1, 1, 2, 30, tzinfo=UTC)
    content = written("findings", "xlsx", *({"text": text, "fetched_at": when, "confidence": 0.5} for text in texts))
    columns = {cells[0].value: cells[1:] for cells in openpyxl.load_workbook(io.BytesIO(content)).active.columns}
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in columns["text"]] == [(t, "s", None) for t in texts]
    assert (str(columns["fetched_at"][0].value), columns["confidence"][0].value) == ("2025-12-31 23:30:00", 0.5)


def test_rows_past_a_sheets_limit_go_on_in_another(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    book = openpyxl.load_workbook(io.BytesIO(written("reviews", "xlsx", *({"text": text} for text in "abcd"))))
    assert book.sheetnames == ["reviews", "reviews 2", "dictionary"]
    assert [[row[0] for row in sheet.values] for sheet in book.worksheets[:2]] == [["text", *"ab"], ["text", *"cd"]]


@pytest.mark.parametrize("table", tables())
def test_an_empty_table_has_its_columns(table, tmp_path):
    names = [column.name for column in tables()[table].columns]
    (tmp_path / "empty.parquet").write_bytes(written(table, "parquet"))
    assert duckdb.read_parquet(str(tmp_path / "empty.parquet")).columns == names
    assert written(table, "csv").decode("utf-8-sig").startswith(f'"{names[0]}";')
    assert openpyxl.load_workbook(io.BytesIO(written(table, "xlsx"))).active["A1"].value == names[0]
