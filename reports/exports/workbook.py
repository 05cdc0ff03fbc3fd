"""XLSX, in which every cell has its type, so that no text is ever read as a formula, a number or a link."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from itertools import chain, count, islice
from tempfile import TemporaryDirectory
from typing import IO, Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from domain.clock import SANTIAGO
from reports.exports.dictionary import Table, Type
from reports.exports.spreadsheet import LIST_SEPARATOR, MAX_ROWS, as_cell, flat_columns, flat_rows
from storage.exports.scope import Record

UNDATED = datetime(2000, 1, 1, tzinfo=UTC)  # so that the same rows give the same bytes
LINE_HEIGHT, TALLEST_ROW = 15, 409  # points
LONGEST_SHOWN = 5000  # characters; more than the tallest row shows
FILLED = 0.9  # of a column's width, leaving room for wide letters and a filter's button
WIDE = frozenset({"text", "evidence", "rationale", "rationale_en", "change_before", "change_after"})
_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "text_wrap": True, "bg_color": "#E8EDF2", "bottom": 1},
    "title": {"bold": True, "font_size": 14},
    "plain": {},
    "wrapped": {"text_wrap": True},
    "share": {"num_format": "0.0%"},
    "day": {"num_format": "yyyy-mm-dd"},
    "time": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}


class Sheet:
    """A worksheet that is filled from the top, a row at a time."""

    def __init__(self, workbook: "Workbook", name: str, widths: Sequence[float]) -> None:
        self.name, self.row, self._fits = name, 0, [int(width * FILLED) for width in widths]
        self.raw, self._styles = workbook.raw.add_worksheet(name), workbook.styles
        for column, width in enumerate(widths):
            self.raw.set_column(column, column, width)
        self.raw.set_landscape()
        self.raw.fit_to_pages(1, 0)

    def add(self, values: Iterable[Any], style: str | Sequence[str] = "plain") -> None:
        """Add a row. `style` is one for the whole row, or one for each column."""
        lines = 1
        for column, value in enumerate(values):
            name = style if isinstance(style, str) else style[column]
            self._write(column, value, name)
            if _STYLES[name].get("text_wrap") and isinstance(value, str) and len(value) > (fits := self._fits[column]):
                lines = max(lines, len(textwrap.wrap(value[:LONGEST_SHOWN], fits)))
        if lines > 1:  # LibreOffice does not fit rows by itself
            self.raw.set_row(self.row, min(LINE_HEIGHT * lines, TALLEST_ROW))
        self.row += 1

    def table(
        self, headings: Sequence[str], rows: Iterable[Iterable[Any]], style: str | Sequence[str] = "plain"
    ) -> None:
        """Add a table with filters, and freeze its headings and first column."""
        top = self.row
        self.add(headings, "heading")
        self.raw.freeze_panes(self.row, 1)
        for row in rows:
            self.add(row, style)
        self.raw.autofilter(top, 0, self.row - 1, len(headings) - 1)

    def _write(self, column: int, value: Any, style: str) -> None:
        raw, place, styles = self.raw, (self.row, column), self._styles
        match value:
            case None | "":
                pass
            case bool():
                raw.write_boolean(*place, value, styles[style])
            case int() | float():
                raw.write_number(*place, value, styles[style])
            case datetime():
                raw.write_datetime(*place, value.astimezone(SANTIAGO).replace(tzinfo=None), styles["time"])
            case date():
                raw.write_datetime(*place, value, styles["day"])
            case _:
                text = as_cell(value if isinstance(value, str) else LIST_SEPARATOR.join(value))
                if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
                    raw.write_rich_string(*place, text[0], text[1], text[2:], styles[style])
                else:
                    raw.write_string(*place, text, styles[style])


class Workbook:
    def __init__(self, raw: Any) -> None:
        self.raw = raw
        self.styles = {name: raw.add_format({"valign": "top", **style}) for name, style in _STYLES.items()}

    def sheet(self, name: str, widths: Sequence[float]) -> Sheet:
        return Sheet(self, name, widths)


@contextmanager
def open_workbook(file: IO[bytes]) -> Iterator[Workbook]:
    """Yield a workbook, and write it to `file` at the end.

    Rows go to scratch files as they are added, so memory does not grow with them.
    """
    with TemporaryDirectory() as scratch:
        raw = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        raw.set_properties({"created": UNDATED})
        yield Workbook(raw)
        try:
            raw.close()
        except FileCreateError as error:
            raise error.args[0] from None


def write_xlsx(table: Table, rows: Iterable[Record], file: IO[bytes]) -> None:
    """Write the table as a workbook. Rows past a sheet's limit go on in further sheets."""
    columns, remaining = flat_columns(table), flat_rows(table, rows)
    widths = [80 if each.name in WIDE else 20 if each.type in (Type.TEXT, Type.TIME) else 14 for each in columns]
    with open_workbook(file) as workbook:
        first = list(islice(remaining, 1))
        for number in count(1):
            sheet = workbook.sheet(table.name + f" {number}" * (number > 1), widths)
            sheet.table([column.name for column in columns], chain(first, islice(remaining, MAX_ROWS - 2)))
            if not (first := list(islice(remaining, 1))):
                break
        meanings = workbook.sheet("dictionary", [24, 16, 100])
        meanings.table(["column", "type", "meaning"], [(each.name, each.type, each.meaning) for each in columns])
