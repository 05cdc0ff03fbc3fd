"""CSV as Excel reads it in Chile: a byte order mark, semicolons, decimal commas and Santiago's time."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

from domain.clock import SANTIAGO
from reports.exports.dictionary import Column, Table, Type
from storage.exports.scope import Record

MAX_CELL = 32_767  # UTF-16 units; Excel spills a longer cell into the next row
MAX_ROWS = 1_048_576  # Excel loads no more, the header included
CUT_MARK = " […]"
LIST_SEPARATOR = " | "  # one that `train` splits categories on
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")
_FORMULA = re.compile(r"[\s\u200b\ufeff\"]*[=+\-@＝＋－＠]|[\t\n]")
# What Excel would turn into a number or a date: clause "4.10", "1-2" or "(3)", or an id such as "12e34".
_NUMERIC = re.compile(r"\(?\d[\d.,:/-]*(?:e\d+)?\)?", re.IGNORECASE)


def write_csv(table: Table, rows: Iterable[Record], file: IO[bytes]) -> None:
    file.write(codecs.BOM_UTF8)
    # Every cell is quoted, so that a program set to split on commas cannot start a cell inside a merchant's text.
    writer = csv.writer(codecs.getwriter("utf-8")(file, "replace"), delimiter=";", quoting=csv.QUOTE_ALL)
    columns = flat_columns(table)
    writer.writerow([as_text(column.name) for column in columns])
    writers = [_WRITTEN[column.type] for column in columns]
    for row in flat_rows(table, rows):
        writer.writerow(["" if value is None else write(value) for write, value in zip(writers, row, strict=True)])


def flat_columns(table: Table) -> list[Column]:
    """Return the table's columns, flattened.

    A list of records becomes its fields, after the other columns: `changes` gives `change_kind` and so on.
    """
    inner = [
        replace(field, name=f"{column.name.removesuffix('s')}_{field.name}")
        for column in table.columns
        for field in column.fields
    ]
    return [column for column in table.columns if not column.fields] + inner


def flat_rows(table: Table, rows: Iterable[Record]) -> Iterator[list[Any]]:
    """Yield the values of `flat_columns`. A row with a list of records gives one row for each."""
    plain = [column.name for column in table.columns if not column.fields]
    nested = next((column for column in table.columns if column.fields), None)
    for row in rows:
        values = [row[name] for name in plain]
        if nested:
            yield from (
                [*values, *(item.get(field.name) for field in nested.fields)] for item in row[nested.name] or [{}]
            )
        else:
            yield values


def as_text(value: str) -> str:
    """Return the text for a cell, with a leading apostrophe if it could be read as a formula or a number."""
    value = _printable(value)
    return _cut(f"'{value}" if _FORMULA.match(value) or _NUMERIC.fullmatch(value) else value)


def as_cell(value: str) -> str:
    """Return the text without unprintable characters, cut to the length that a cell holds."""
    return _cut(_printable(value))


def _printable(value: str) -> str:
    return value if value.isprintable() else _CONTROL.sub("", value)


def _cut(value: str) -> str:
    if len(value) > MAX_CELL // 2 and len(units := value.encode("utf-16-le", "replace")) > 2 * MAX_CELL:
        return units[: 2 * (MAX_CELL - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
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
