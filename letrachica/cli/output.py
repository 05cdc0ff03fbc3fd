"""Results go to stdout; progress and notices go to stderr. Text from pages is never read as markup."""

import dataclasses
import json
import logging
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any

from domain.clock import SANTIAGO
from domain.text import printable
from letrachica.logs import logs_are_json

WARNING = "warning: "
UNBOUNDED = 100_000  # columns


def print_json(rows: Iterable[Any]) -> None:
    """One JSON object a line, in UTF-8 whatever the terminal's encoding."""
    sys.stdout.flush()
    for row in rows:
        sys.stdout.buffer.write(json.dumps(row, ensure_ascii=False, default=_plain).encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()


def print_rows(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], *, as_json: bool, title: str = "") -> None:
    """Whole rows as JSON Lines, or the given columns as a table."""
    if as_json:
        print_json(rows)
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(printable(title)) if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    table.pad_edge, table.collapse_padding = False, True
    for column in columns:
        table.add_column(column.replace("_", " "), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(_cell(row[column]))) for column in columns))
    if table.row_count:
        Console(width=None if sys.stdout.isatty() else UNBOUNDED).print(table)  # in a pipe, a row is one line
    else:
        notice("Nothing to show.")


def notice(message: str) -> None:
    if logs_are_json():
        level = logging.WARNING if message.startswith(WARNING) else logging.INFO
        logging.getLogger("letrachica").log(level, message.removeprefix(WARNING).strip())
    else:
        print(printable(message), file=sys.stderr)


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.3f}"
        case datetime():
            return f"{value.astimezone(SANTIAGO):%Y-%m-%d %H:%M}"
        case list() | tuple():
            return ", ".join(map(_cell, value))
    return str(value)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return value.isoformat() if isinstance(value, date) else str(value)
