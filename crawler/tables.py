"""Tables (CSV or XLSX) and JSON Lines, read as people really save them."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from domain.errors import BadInput
from domain.text import clean, fold

T = TypeVar("T")
Record = tuple[int, list[str], str]  # its first line, its cells, and what is wrong with it
Columns = Mapping[str, Sequence[str]]  # our name for each, and the other headers by which it is known, the best first

MAX_BYTES = 200 * 2**20  # ten times a list of 100,000 merchants with long addresses; also of a workbook, unpacked
HEADER_WITHIN = 20  # rows of titles and notes that may stand above the header
SEPARATORS = ",;\t|"
JSON_SUFFIXES = (".jsonl", ".json", ".ndjson")
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FENCE = re.compile(r"(?:```|~~~)[`~]*+ ?\w*")  # of a block copied from Markdown
_RULE = re.compile(r":?-{3,}:?")  # under the header of a Markdown table


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]  # by our column name; a column that the file lacks is ""
    problem: str = ""  # why the row cannot be trusted, if so
    overflows: bool = False  # it has cells past the header's last
    extra: dict[str, str] = field(default_factory=dict)  # the columns that we do not know, by their header as typed


@dataclass(frozen=True, slots=True)
class _Header:
    line: int
    cells: list[str]
    places: dict[str, int]  # of our columns


def read_text(path: Path) -> str:
    """Return a text file's text, whatever its encoding and line endings."""
    return _text(path, _read(path))


def read_table(path: Path, columns: Columns, required: Collection[str]) -> Iterator[Row]:
    """Return the non-empty rows of a CSV file, or of the first sheet of a workbook that has the required columns."""
    raw = _read(path)
    if raw.startswith(_ZIP):
        return _workbook(path, raw, columns, required)
    return _table(path, _text(path, raw), columns, required)


def read_records(
    path: Path, columns: Columns, required: Collection[str], parse: Callable[[dict[str, Any]], T]
) -> Iterator[T]:
    """Yield each row of JSON Lines or of a table, through `parse`. The first bad row is an error naming its line."""
    raw = _read(path)  # once, since it may be a pipe
    if raw.startswith(_ZIP):
        records = _whole_rows(path, _workbook(path, raw, columns, required))
    else:
        text = _text(path, raw)
        is_json = path.suffix.lower() in JSON_SUFFIXES or _FENCE.sub("", text[:1000]).lstrip().startswith(("{", "["))
        records = _json_lines(path, text) if is_json else _whole_rows(path, _table(path, text, columns, required))
    for line, record in records:
        try:
            yield parse(record)
        except BadInput as error:
            raise BadInput(f"{path}, line {line}: {error}") from None


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object with its line number. A file that holds one JSON array is read too."""
    return _json_lines(path, read_text(path))


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > MAX_BYTES:
        raise BadInput(f"{path} is larger than {MAX_BYTES // 2**20} MB")
    return raw


def _text(path: Path, raw: bytes) -> str:
    from crawler.extraction.decoding import decode, repair  # which loads lxml, and most commands read no file

    if raw.startswith(_OLD_WORKBOOK):
        raise BadInput(f"{path} is an old or encrypted workbook; save it as CSV or XLSX")
    if raw.startswith(_ZIP):
        raise BadInput(f"{path} is a workbook or an archive, not a text file")
    lines = re.split(r"\r++\n?|\n", decode(raw).lstrip("\ufeff").rstrip("\x1a\x00"))
    return "\n".join(map(repair, lines))


def _json_lines(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    lines = ["" if _FENCE.fullmatch(line.strip()) else line for line in text.split("\n")]
    whole = next((line for line in lines if line.strip()), "").lstrip().startswith("[")
    for line, source in [(1, "\n".join(lines))] if whole else enumerate(lines, 1):
        if not source.strip():
            continue
        try:
            value = json.loads(source.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            raise BadInput(f"{path}, line {line + error.lineno - 1}: not JSON ({error.msg})") from None
        except (RecursionError, ValueError):
            raise BadInput(f"{path}, line {line}: JSON too deeply nested or with too long a number") from None
        for number, row in enumerate(value, 1) if whole else [(line, value)]:
            if not isinstance(row, dict):
                raise BadInput(f"{path}, line {number}: expected a JSON object")
            yield number, {key.strip().lower(): cell for key, cell in row.items()}


def _table(path: Path, text: str, columns: Columns, required: Collection[str]) -> Iterator[Row]:
    if not text.strip():
        raise BadInput(f"{path} is empty")
    headers = [
        (header, separator)
        for separator in SEPARATORS
        if (header := _find_header(_records(text[:200_000], separator), columns, required))
    ]
    if not headers:
        raise _no_header(path, required)
    header, separator = max(headers, key=lambda found: _fit(found[0]))
    if len(header.cells) == 1:  # a spreadsheet that separates by semicolons leaves its one column's commas unquoted
        separator = "\t"
    yield from _rows(_unfenced(_records(text, separator)), header, columns)


def _workbook(path: Path, raw: bytes, columns: Columns, required: Collection[str]) -> Iterator[Row]:
    for records in _sheets(path, raw):
        if header := _find_header(records, columns, required):
            yield from _rows(records, header, columns)
            return
    raise _no_header(path, required)


def _sheets(path: Path, raw: bytes) -> Iterator[list[Record]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise BadInput(f"{path} is larger than {MAX_BYTES // 2**20} MB once unpacked")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            sheets = load_workbook(io.BytesIO(raw), read_only=True, data_only=True).worksheets
        for sheet in (sheet for sheet in sheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs state them wrongly, which would drop rows
            with warnings.catch_warnings(action="ignore"):
                records = [(line, [*map(_cell, row)], "") for line, row in enumerate(sheet.values, 1) if row]
            yield records
    except BadInput:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise BadInput(f"{path} is not an XLSX workbook, or is damaged; save it as CSV or XLSX") from None


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else clean(str(value))


def _rows(records: Iterable[Record], header: _Header, columns: Columns) -> Iterator[Row]:
    width = len(header.cells)
    others = {name: place for place, name in enumerate(header.cells) if name and place not in header.places.values()}
    for line, cells, problem in records:
        is_blank = all(not cell or _RULE.fullmatch(cell) for cell in cells)
        if line > header.line and (problem or not is_blank) and cells != header.cells:
            padded = cells + [""] * (width - len(cells))
            values = dict.fromkeys(columns, "") | {name: padded[place] for name, place in header.places.items()}
            yield Row(line, values, problem, any(cells[width:]), {name: padded[at] for name, at in others.items()})


def _unfenced(records: Iterable[Record]) -> Iterator[Record]:
    """Drop the fences of a table copied from Markdown. What follows the closing one is no row."""
    fences = 0
    for line, cells, problem in records:
        if cells and _FENCE.fullmatch(cells[0]) and not any(cells[1:]):
            fences += 1
        else:
            is_outside = fences and not fences % 2 and any(cells)
            yield line, cells, "it stands after the closing ``` fence" if is_outside else problem


def _whole_rows(path: Path, rows: Iterator[Row]) -> Iterator[tuple[int, dict[str, Any]]]:
    for row in rows:
        if row.problem or row.overflows:
            problem = row.problem or "it has more cells than the header; put a cell with a comma in quotes"
            raise BadInput(f"{path}, line {row.line}: {problem}")
        yield row.line, row.cells


def _header_key(name: str) -> str:
    return re.sub("[^a-z0-9]", "", fold(name))


def _find_header(records: Iterable[Record], columns: Columns, required: Collection[str]) -> _Header | None:
    names = {column: [_header_key(name) for name in (column, *others)] for column, others in columns.items()}
    found = []
    for line, cells, _ in islice((record for record in records if any(record[1])), HEADER_WITHIN):
        keys = [_header_key(cell) for cell in cells]
        known = {column: [keys.index(key) for key in wanted if key in keys] for column, wanted in names.items()}
        places = {column: indexes[0] for column, indexes in known.items() if indexes}
        if places.keys() >= set(required):
            found.append(_Header(line, cells, places))
    return max(found, key=_fit, default=None)


def _fit(header: _Header) -> tuple[int, int]:
    return len(header.places), -header.line


def _no_header(path: Path, required: Collection[str]) -> BadInput:
    return BadInput(f"{path} has no header row with {' and '.join(map(repr, required))}")


def _records(text: str, separator: str) -> Iterator[Record]:
    """Yield each record. A quote left open costs that line alone, not the rest of the file."""
    lines = io.StringIO(text).readlines()
    start = 0
    while start < len(lines):
        rest = (lines[n] for n in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, problem, used = next(reader), "", reader.line_num
        except csv.Error:
            cells, problem = _lenient_record(lines[start], separator)
            used = 1
        yield start + 1, [clean(cell) for cell in cells], problem
        start += used


def _lenient_record(line: str, separator: str) -> tuple[list[str], str]:
    if len(line) > csv.field_size_limit():
        return [], "the row is too long"
    if line.count('"') % 2:
        return [], "a quote is left open"
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True)), ""
