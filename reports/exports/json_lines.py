"""JSON Lines: every value whole, and times in UTC."""

import json
from collections.abc import Iterable
from datetime import date
from typing import IO

from reports.exports.dictionary import Table
from storage.exports.scope import Record

# JSON allows these raw, but many readers, Python's `splitlines` among them, take them for the end of a line.
_LINE_BREAKS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def write_json_lines(table: Table, rows: Iterable[Record], file: IO[bytes]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=_iso).encode
    for row in rows:
        line = encode(row)
        for raw, escaped in _LINE_BREAKS.items():
            line = line.replace(raw, escaped)
        file.write(f"{line}\n".encode(errors="replace"))


def _iso(value: date) -> str:
    return value.isoformat()
