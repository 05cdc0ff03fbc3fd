"""Taking data out of the archive. A file appears only once it is whole, and replaces only one that we wrote."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import IO, Any

from sqlalchemy.orm import Session

from domain.clock import local_date, now
from domain.days import parse_day
from domain.errors import BadInput
from letrachica.archives import open_archive
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from reports.exports.credit import Credit
from reports.exports.dataset import dataset_name, write_dataset
from reports.exports.declarations import declarations
from reports.exports.dictionary import Table, tables
from reports.exports.formats import WRITERS, write_table
from storage import own_files
from storage.archive import Archive
from storage.exports.scope import Scope
from storage.queries.scope import find_shown_merchant, include_withheld, plausible
from storage.sqlite_files import new_database

SUMMARISED = ("merchants", "changes")  # they hold grades and effects, which are derived


@dataclass(frozen=True, slots=True)
class ExportFilter:
    merchant: str | None = None
    since: date | str | None = None
    until: date | str | None = None
    history: bool = False  # clauses and findings of every version, not only the current ones
    withheld: bool = False  # include the merchants that are withheld from publication


EVERYTHING_CURRENT = ExportFilter()


def export_rows(settings: Settings, table: str, only: ExportFilter = EVERYTHING_CURRENT) -> Iterator[dict[str, Any]]:
    """A table's rows, read as they are asked for: `pandas.DataFrame(export_rows(settings, "findings"))`."""
    chosen = _table(table)

    def rows() -> Iterator[dict[str, Any]]:
        with _reading(settings, table in SUMMARISED) as session:
            scope = _scope(session, only)
            yield from chosen.in_scope(session, scope).rows(session, scope)

    return rows()


def export_table(
    settings: Settings,
    table: str,
    out: Path | IO[bytes],
    format: str | None = None,
    only: ExportFilter = EVERYTHING_CURRENT,
    *,
    force: bool = False,
) -> int:
    """Write a table, and say how many rows it has. By default the format is the file's extension, or JSON Lines."""
    chosen, format = _table(table), format_for(out, format)
    with _reading(settings, table in SUMMARISED) as session:
        scope = _scope(session, only)
        if not isinstance(out, Path):
            return write_table(session, chosen, scope, format, out)
        with whole_file(settings, out, force=force) as file:
            return write_table(session, chosen, scope, format, file)


def export_dataset(
    settings: Settings,
    out: Path = Path(),
    format: str = "parquet",
    progress: Progress = QUIET,
    *,
    author: str | None = None,
    licence: str | None = None,
    force: bool = False,
) -> Path:
    """Write the dataset to a ZIP file, or under today's name in a folder, and return its path."""
    day, format, credit = local_date(now()), format_for(out, format), Credit(author, licence, settings.public_url)
    if out.is_dir() or out.suffix.lower() != ".zip":
        out /= f"{dataset_name(day)}.zip"
    with _reading(settings, summarised=True) as session, whole_file(settings, out, force=force) as file:
        write_dataset(session, day, format, credit, file, out.parent, partial(progress.advance, "Exporting"))
    return out


def export_declarations(settings: Settings, out: Path, *, force: bool = False) -> int:
    """Write an Open Terms Archive declaration for each merchant into a folder, and say how many."""
    with _reading(settings, summarised=False) as session:
        contents = {out / declaration.file: declaration.content for declaration in declarations(session)}
    out.mkdir(parents=True, exist_ok=True)
    own_files.write_all(settings.home, contents, force=force)
    return len(contents)


def export_archive(settings: Settings, out: Path, progress: Progress = QUIET, *, force: bool = False) -> Path:
    """Write a copy of the archive for a co-author: no reviewers' names, private files or withheld merchants."""
    from storage.sharing import share_archive

    require_unused(settings, out, force=force)
    with open_archive(settings) as source, own_files.writing(settings.home, out, force=force) as draft:
        if Path(f"{out}-wal").exists():
            raise BadInput(f"{out} is open in a program; close it, or choose another name")
        with new_database(draft) as file, Archive(file) as target:
            share_archive(source, target, partial(progress.advance, "Copying"))
    return out


def export_file(
    settings: Settings,
    what: str,
    out: Path,
    format: str | None = None,
    only: ExportFilter = EVERYTHING_CURRENT,
    *,
    author: str | None = None,
    licence: str | None = None,
    force: bool = False,
) -> Path:
    """Write a table, or the `dataset`, `declarations` or `archive`. An option that does not apply is refused."""
    if what in ("dataset", "declarations", "archive") and only != EVERYTHING_CURRENT:
        raise BadInput(f"the {what} cannot be filtered; export a table instead")
    if what == "dataset":
        return export_dataset(settings, out, format or "parquet", author=author, licence=licence, force=force)
    if author or licence:
        raise BadInput("only the dataset takes an author or a licence")
    if what in ("declarations", "archive") and format:
        raise BadInput(f"there is no choice of format for the {what}")
    if what == "declarations":
        export_declarations(settings, out, force=force)
    elif what == "archive":
        export_archive(settings, out, force=force)
    else:
        export_table(settings, what, out, format, only, force=force)
    return out


def format_for(out: Path | IO[bytes], format: str | None) -> str:
    extension = out.suffix.lower().removeprefix(".") if isinstance(out, Path) else ""
    format = (format or extension or "jsonl").lower()
    if format not in WRITERS:
        raise BadInput(f"cannot export as {format!r}; the formats are {', '.join(WRITERS)}")
    return format


@contextmanager
def whole_file(settings: Settings, path: Path, *, force: bool = False) -> Iterator[IO[bytes]]:
    """What is written replaces the file only if nothing fails."""
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device, which must not be replaced
        with path.open("wb") as file:
            yield file
        return
    require_unused(settings, path, force=force)
    with own_files.writing(settings.home, path, force=force) as draft, draft.open("xb") as file:
        yield file


def require_unused(settings: Settings, path: Path, *, force: bool) -> None:
    """Refuse the archive, and the merchant list even if an export made it."""
    if path.resolve() == Path(settings.database.removeprefix("sqlite:///")).expanduser().resolve():
        raise BadInput(f"{path} is the archive itself")
    if settings.merchants and path.resolve() == settings.merchants.resolve() and path.exists() and not force:
        raise BadInput(f"{path} is the merchant list in use; choose another name, or use --force")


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
    since = plausible(parse_day(only.since, "the first day")) if only.since else None
    until = plausible(parse_day(only.until, "the last day")) if only.until else None
    if since and until and since > until:
        raise BadInput(f"the first day, {since}, is after the last, {until}")
    if only.withheld:
        include_withheld(session)
    return Scope(find_shown_merchant(session, only.merchant).id if only.merchant else None, since, until, only.history)
