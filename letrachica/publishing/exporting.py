"""Taking data out of the archive. A file appears only once it is whole."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import IO, Any

from sqlalchemy.orm import Session

from domain.clock import local_date, now
from domain.errors import BadInput
from letrachica.archives import open_archive
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from reports.exports.dataset import dataset_name, write_dataset
from reports.exports.declarations import declarations
from reports.exports.dictionary import Table, tables
from reports.exports.formats import WRITERS, write_table
from storage.exports.scope import Scope
from storage.queries.scope import find_shown_merchant, include_withheld, plausible

SUMMARISED = ("merchants", "changes")  # they hold grades and effects, which are derived


@dataclass(frozen=True, slots=True)
class ExportFilter:
    company: str | None = None
    since: date | None = None
    until: date | None = None
    history: bool = False  # clauses and findings of every version, not only the current ones
    withheld: bool = False  # include the merchants that are withheld from publication


EVERYTHING_CURRENT = ExportFilter()


def export_rows(settings: Settings, table: str, only: ExportFilter = EVERYTHING_CURRENT) -> Iterator[dict[str, Any]]:
    """A table's rows, read as they are asked for: `pandas.DataFrame(export_rows(settings, "findings"))`."""
    chosen = _table(table)

    def rows() -> Iterator[dict[str, Any]]:
        with _reading(settings, table in SUMMARISED) as session:
            yield from chosen.rows(session, _scope(session, only))

    return rows()


def export_table(
    settings: Settings,
    table: str,
    out: Path | IO[bytes],
    format: str | None = None,
    only: ExportFilter = EVERYTHING_CURRENT,
) -> int:
    """Write a table, and say how many rows it has. By default the format is the file's extension, or JSON Lines."""
    chosen, format = _table(table), format_for(out, format)
    with _reading(settings, table in SUMMARISED) as session:
        scope = _scope(session, only)
        if not isinstance(out, Path):
            return write_table(session, chosen, scope, format, out)
        with whole_file(settings, out) as file:
            return write_table(session, chosen, scope, format, file)


def export_dataset(settings: Settings, out: Path = Path(), format: str = "parquet", progress: Progress = QUIET) -> Path:
    """Write the dataset to a ZIP file, or under today's name in a folder, and return its path."""
    day, format = local_date(now()), format_for(out, format)
    if out.is_dir() or out.suffix.lower() != ".zip":
        out /= f"{dataset_name(day)}.zip"
    with _reading(settings, summarised=True) as session, whole_file(settings, out) as file:
        write_dataset(session, day, format, file, out.parent, lambda *count: progress.advance("Exporting", *count))
    return out


def export_declarations(settings: Settings, out: Path) -> int:
    """Write an Open Terms Archive declaration for each merchant into a folder, and say how many."""
    count = 0
    with _reading(settings, summarised=False) as session:
        out.mkdir(parents=True, exist_ok=True)
        for declaration in declarations(session):
            with whole_file(settings, out / declaration.file) as file:
                file.write(declaration.content)
            count += 1
    return count


def format_for(out: Path | IO[bytes], format: str | None) -> str:
    extension = out.suffix.lower().removeprefix(".") if isinstance(out, Path) else ""
    format = (format or extension or "jsonl").lower()
    if format not in WRITERS:
        raise BadInput(f"cannot export as {format!r}; the formats are {', '.join(WRITERS)}")
    return format


@contextmanager
def whole_file(settings: Settings, path: Path) -> Iterator[IO[bytes]]:
    """What is written replaces the file only if nothing fails."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder; give the name of a file")
    if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    if path == Path(settings.database.removeprefix("sqlite:///")).expanduser().resolve():
        raise BadInput(f"{path} is the archive itself")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".letrachica-{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _reading(settings: Settings, summarised: bool) -> Iterator[Session]:
    with open_archive(settings) as archive:
        if summarised:
            from storage.summaries.refresh import refresh  # it loads NumPy

            refresh(archive)
        with archive.read() as session:
            yield session


def _table(name: str) -> Table:
    if name not in tables():
        raise BadInput(f"there is no table {name!r}; the tables are {', '.join(tables())}")
    return tables()[name]


def _scope(session: Session, only: ExportFilter) -> Scope:
    since, until = (day and plausible(day) for day in (only.since, only.until))
    if since and until and since > until:
        raise BadInput(f"the first day, {since}, is after the last, {until}")
    if only.withheld:
        include_withheld(session)
    return Scope(find_shown_merchant(session, only.company).id if only.company else None, since, until, only.history)
