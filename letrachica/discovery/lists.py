"""Reading a list of sites a row at a time: plain addresses, or a table such as CrUX's or Tranco's, packed or not."""

import codecs
import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crawler.tables import HEADER_WITHIN, SEPARATORS, read_table
from domain.discovery import CRUX, FILE, TRANCO, Site, band_of
from domain.errors import BadInput
from domain.merchants import web_address
from domain.text import clean, fold
from letrachica.merchants.lists import HEADERS

MOST_LINES = 5_000_000  # five times the longest public list
MOST_CHARACTERS = 500_000_000  # once unpacked
LONGEST_LINE = 20_000
MOST_BAD_ROWS = 10_000
_ADDRESS_HEADERS = ("origin", "url", "host", *map(fold, HEADERS["url"]))
_RANK_HEADERS = ("rank", "ranking", "rango")
_RANKED_BY = {"origin": CRUX, "domain": TRANCO}  # by the header of the addresses
_LIKE_AN_ADDRESS = re.compile(
    r"<?(?:https?://\S+|[^\s/@]+\.[^\W\d]{2}[\w-]*\.?(?:[/:?]\S*)?|[\d.]{7,}(?::\S+)?)>?", re.I
)
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_NO_ROW = ("#", "```", "~~~")


@dataclass(frozen=True, slots=True)
class BadRow:
    text: str
    problem: str


@dataclass(frozen=True, slots=True)
class _Layout:
    separator: str
    first_row: int  # among the lines that are not empty
    address: int = 0  # columns
    rank: int | None = None
    source: str = FILE


def read_sites(path: Path) -> Iterator[Site | BadRow]:
    """Raise BadInput if the file is no list of sites, or as soon as it proves damaged."""
    good = bad = 0
    try:
        with ExitStack() as opened:
            for row in _rows(path, opened):
                good, bad = good + isinstance(row, Site), bad + isinstance(row, BadRow)
                if bad > MOST_BAD_ROWS:
                    raise BadInput(f"{path} has over {MOST_BAD_ROWS:,} rows that are no web address")
                yield row
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, RuntimeError):
        raise BadInput(f"{path} is cut short, damaged or encrypted") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror or error}") from None
    if not good:
        raise BadInput(f"{path} holds no web address")


def _rows(path: Path, opened: ExitStack) -> Iterator[Site | BadRow]:
    file: Any = opened.enter_context(path.open("rb"))
    if file.peek(2).startswith(b"\x1f\x8b"):
        file = gzip.GzipFile(fileobj=file)
    elif file.peek(4).startswith(b"PK\x03\x04"):
        bundle = zipfile.ZipFile(file)
        if "xl/workbook.xml" in bundle.namelist():
            return _workbook(path)
        names = [name for name in bundle.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
        if len(names) != 1:
            raise BadInput(f"{path} must hold one list, and holds {len(names)} files")
        file = bundle.open(names[0])
    is_wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(file, "utf-16" if is_wide else "utf-8-sig", "replace" if is_wide else "surrogateescape")
    return _table(path, _lines(path, opened.enter_context(text)))


def _workbook(path: Path) -> Iterator[Site | BadRow]:
    columns = {"url": _ADDRESS_HEADERS, "rank": _RANK_HEADERS, **dict.fromkeys(_RANKED_BY, ())}
    for row in read_table(path, columns, required=["url"]):
        source = next((source for name, source in _RANKED_BY.items() if row.cells[name] and row.cells["rank"]), FILE)
        yield _site(path, row.line, row.cells["url"], "" if source == FILE else row.cells["rank"], source)


def _lines(path: Path, text: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
    size = 0
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
        if (size := size + len(line)) > MOST_CHARACTERS or number > MOST_LINES:
            raise BadInput(f"{path} has over {MOST_LINES:,} lines or {MOST_CHARACTERS // 10**6} MB")
        if len(line) == LONGEST_LINE or "\0" in line:
            raise BadInput(f"{path} is not a list of sites: line {number} is too long, or is not text")
        if not line.isascii():
            line = _decoded(line)
        if line.strip(f'{SEPARATORS}-:" \r\n\x1a') and not line.lstrip().startswith(_NO_ROW):
            yield number, line.rstrip("\n")


def _decoded(line: str) -> str:
    raw = line.encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


def _table(path: Path, lines: Iterator[tuple[int, str]]) -> Iterator[Site | BadRow]:
    head = list(islice(lines, HEADER_WITHIN))
    if head and re.match(r"\s*(?:<!|<html|<\?xml|[{\[]|%PDF)", head[0][1], re.I):
        raise BadInput(f"{path} is a web page, a PDF or JSON, not a list of sites")
    layout = _layout([line for _, line in head])
    if layout is None:
        raise BadInput(f"{path} holds no web address in its first {HEADER_WITHIN} rows")
    for number, line in chain(head[layout.first_row :], lines):
        cells = _cells(line, layout.separator)
        address, rank = (
            cells[at] if at is not None and at < len(cells) else "" for at in (layout.address, layout.rank)
        )
        if address.lower() not in _ADDRESS_HEADERS:  # lists that were joined repeat their header
            yield _site(path, number, address, rank, layout.source)


def _layout(head: Sequence[str]) -> _Layout | None:
    """By the header if one comes before the first address, or else by where that address is."""
    for place, line in enumerate(head):
        separator = max(SEPARATORS, key=line.count)
        if _LIKE_AN_ADDRESS.fullmatch(line.strip()) and separator not in re.split("[/?]", line.rpartition("//")[2])[0]:
            return _Layout("\t" if "?" in line else separator if separator in line else ",", place)
        cells = _cells(line, separator)
        names = [fold(cell).replace("_", " ") for cell in cells]
        if (address := _column(names, _ADDRESS_HEADERS)) is not None:
            rank = _column(names, _RANK_HEADERS)
            source = FILE if rank is None else _RANKED_BY.get(names[address], FILE)
            return _Layout(separator, place + 1, address, None if source == FILE else rank, source)
        if found := [at for at, cell in enumerate(cells) if _LIKE_AN_ADDRESS.fullmatch(_BULLET.sub("", cell))]:
            is_tranco = len(cells) == 2 and cells[0].isdecimal() and "/" not in cells[1]
            return _Layout(separator, place, 1, 0, TRANCO) if is_tranco else _Layout(separator, place, found[0])
    return None


def _column(names: Sequence[str], wanted: Iterable[str]) -> int | None:
    return next((names.index(name) for name in wanted if name in names), None)


def _cells(line: str, separator: str) -> list[str]:
    cells = (
        next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if '"' in line else line.split(separator)
    )
    return [cell.strip() for cell in cells]


def _site(path: Path, line: int, typed: str, rank: str, source: str) -> Site | BadRow:
    typed = _BULLET.sub("", clean(typed))
    try:
        url = web_address(typed)
    except BadInput as error:
        shown = typed.rpartition("@")[2][:200]  # without a password
        return BadRow(shown, f"{path.name}, line {line}: {error if typed else 'no address'}")
    return Site(url, source, _band(rank))


def _band(rank: str) -> int | None:
    """A rank comes back from a spreadsheet, pandas or R as 5.000, 5 000, 5000.0 or 5e+03."""
    if not rank.isdecimal():
        rank = re.sub(r"[.,'\s](?=\d{3}(?![\deE]))", "", rank).replace(",", ".")
    try:
        return band_of(round(float(rank)))
    except (ValueError, OverflowError):
        return None
