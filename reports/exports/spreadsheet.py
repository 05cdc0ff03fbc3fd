"""CSV as Excel reads it in Chile: a byte order mark, semicolons, decimal commas and Santiago's time."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from domain.clock import SANTIAGO
from reports.exports.dictionary import Column, Table, Type
from storage.exports.scope import Record

MAX_CELL = 32_767  # UTF-16 units; Excel spills a longer cell into the next row
MAX_ROWS = 1_048_576  # Excel loads no more, the header included
CUT_MARK = " […]"
LIST_SEPARATOR = " | "  # one that `train` splits categories on
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
_FORMULA = re.compile(r"[\s\u200b\ufeff\"]*[=+\-@＝＋－＠]|[\t\n]")
# What Excel would turn into a number or a date: clause "4.10", "1-2" or "(3)", or an id such as "12e34".
_NUMERIC = re.compile(r"\(?\d[\d.,:/-]*(?:e\d+)?\)?", re.IGNORECASE)


def write_csv(table: Table, rows: Iterable[Record], file: IO[bytes]) -> None:
    file.write(codecs.BOM_UTF8)
    # Every cell is quoted, so that a program set to split on commas cannot start a cell inside a merchant's text.
    writer = csv.writer(codecs.getwriter("utf-8")(file, "replace"), delimiter=";", quoting=csv.QUOTE_ALL)
    plain = [column for column in table.columns if not column.fields]
    nested = next((column for column in table.columns if column.fields), None)
    inner = [f"{nested.name.removesuffix('s')}_{field.name}" for field in nested.fields] if nested else []
    writer.writerow([column.name for column in plain] + inner)
    for row in rows:
        cells = list(_cells(plain, row))
        if nested:
            writer.writerows([*cells, *_cells(nested.fields, item)] for item in row[nested.name] or [{}])
        else:
            writer.writerow(cells)


def as_text(value: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading the cell as anything but text."""
    if not value.isprintable():
        value = _CONTROL.sub("", value)
    if _FORMULA.match(value) or _NUMERIC.fullmatch(value):
        value = f"'{value}"
    if len(value) > MAX_CELL // 2 and len(units := value.encode("utf-16-le", "replace")) > 2 * MAX_CELL:
        value = units[: 2 * (MAX_CELL - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
    return value


_WRITTEN: dict[Type, Callable[[Any], str]] = {
    Type.TEXT: as_text,
    Type.INTEGER: str,
    Type.NUMBER: lambda number: f"{number:.4f}".replace(".", ","),
    Type.BOOLEAN: lambda truth: "1" if truth else "0",  # Excel's words for these depend on its language
    Type.DATE: str,
    Type.TIME: lambda moment: f"{moment.astimezone(SANTIAGO):%Y-%m-%d %H:%M:%S}",
    Type.TEXTS: lambda texts: as_text(LIST_SEPARATOR.join(texts)),
}


def _cells(columns: Iterable[Column], row: Record) -> Iterator[str]:
    return ("" if (value := row.get(column.name)) is None else _WRITTEN[column.type](value) for column in columns)
