"""Tables and JSON Lines, read as people really save them."""

import codecs
import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from domain.errors import BadInput
from domain.text import clean, fold

T = TypeVar("T")
MAX_BYTES = 200 * 2**20  # ten times a list of 100,000 merchants with long addresses
HEADER_WITHIN = 20  # rows of titles and notes that may stand above the header
SEPARATORS = ",;\t|"
JSON_SUFFIXES = (".jsonl", ".json", ".ndjson")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]  # by our column name; a column that the file lacks is ""
    problem: str = ""  # why the row cannot be trusted, if so
    overflows: bool = False  # it has cells past the header's last


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ending."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > MAX_BYTES:
        raise BadInput(f"{path} is larger than {MAX_BYTES // 2**20} MB")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput(f"{path} is a workbook or an archive; save it as CSV")
    return re.sub(r"\r+\n?", "\n", _decode(raw).lstrip("\ufeff").rstrip("\x1a\x00"))


def read_table(path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str]) -> Iterator[Row]:
    """The non-empty rows. `columns` gives the other headers by which each column is known, the best first."""
    return _table(path, read_text(path), columns, required)


def read_records(
    path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str], parse: Callable[[dict[str, Any]], T]
) -> Iterator[T]:
    """Each row of JSON Lines or of a table, through `parse`. The first bad row is an error that names its line."""
    text = read_text(path)  # once, since it may be a pipe
    is_json = path.suffix.lower() in JSON_SUFFIXES or text.lstrip().startswith(("{", "["))
    records = _json_lines(path, text) if is_json else _whole_rows(path, _table(path, text, columns, required))
    for line, record in records:
        try:
            yield parse(record)
        except BadInput as error:
            raise BadInput(f"{path}, line {line}: {error}") from None


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line number. A file that holds one JSON array is read too."""
    return _json_lines(path, read_text(path))


def _json_lines(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    whole = text.lstrip().startswith("[")
    for line, source in [(1, text)] if whole else enumerate(text.split("\n"), 1):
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


def _table(path: Path, text: str, columns: Mapping[str, Sequence[str]], required: Collection[str]) -> Iterator[Row]:
    names = {column: [_header_key(name) for name in (column, *others)] for column, others in columns.items()}
    separator, header_line, header, places = _find_header(path, text, names, required)
    if len(header) == 1:  # a spreadsheet that separates by semicolons leaves the commas of its one column unquoted
        separator = "\t"
    for line, cells, problem in _records(text, separator):
        if line > header_line and (problem or any(cells)) and cells != header:
            values = {name: cells[place] if place < len(cells) else "" for name, place in places.items()}
            yield Row(line, {**dict.fromkeys(columns, ""), **values}, problem, any(cells[len(header) :]))


def _whole_rows(path: Path, rows: Iterator[Row]) -> Iterator[tuple[int, dict[str, Any]]]:
    for row in rows:
        if row.problem or row.overflows:
            problem = row.problem or "it has more cells than the header; put a cell with a comma in quotes"
            raise BadInput(f"{path}, line {row.line}: {problem}")
        yield row.line, row.cells


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", "replace")
    start = raw[:200]
    if start.count(0) > len(start) / 4:
        return raw.decode("utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be", "replace")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        # Line by line, since rows pasted from another file keep their own encoding.
        return "".join(map(_decode_line, raw.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


def _header_key(name: str) -> str:
    return re.sub("[^a-z0-9]", "", fold(name))


def _find_header(
    path: Path, text: str, names: Mapping[str, Sequence[str]], required: Collection[str]
) -> tuple[str, int, list[str], dict[str, int]]:
    found = []
    for separator in SEPARATORS:
        rows = (record for record in _records(text[:200_000], separator) if any(record[1]))
        for _, (line, cells, _) in zip(range(HEADER_WITHIN), rows, strict=False):
            keys = [_header_key(cell) for cell in cells]
            known = {column: [keys.index(key) for key in wanted if key in keys] for column, wanted in names.items()}
            places = {column: indexes[0] for column, indexes in known.items() if indexes}
            if places.keys() >= set(required):
                found.append((separator, line, cells, places))
    if not found:
        wanted = " and ".join(repr(column) for column in required)
        raise BadInput(f"{path} has no header row with {wanted}" if text.strip() else f"{path} is empty")
    return max(found, key=lambda header: (len(header[3]), -header[1]))


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str], str]]:
    """Each record with its first line. A quote left open costs that line alone, not the rest of the file."""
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
