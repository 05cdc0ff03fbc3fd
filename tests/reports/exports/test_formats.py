import csv
import io
import json
from datetime import UTC, datetime
from pathlib import Path

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reports.exports import parquet
from reports.exports.dictionary import as_markdown, tables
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


def test_parquet_is_written_a_group_at_a_time(monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_BYTES", 1)
    file = pyarrow.parquet.ParquetFile(
        io.BytesIO(written("clauses", "parquet", *({"position": n} for n in range(450))))
    )
    assert file.num_row_groups == 3
    assert file.read()["position"].to_pylist() == list(range(450))


@pytest.mark.parametrize("table", tables())
def test_an_empty_table_has_its_columns(table):
    names = [column.name for column in tables()[table].columns]
    assert pyarrow.parquet.read_table(io.BytesIO(written(table, "parquet"))).column_names == names
    assert written(table, "csv").decode("utf-8-sig").startswith(f'"{names[0]}";')


def test_the_docs_hold_the_dictionary():
    assert as_markdown() in (Path(__file__).parents[3] / "docs" / "exports.md").read_text("utf-8")
