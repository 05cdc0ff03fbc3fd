"""An Open Terms Archive dataset, zipped or unpacked. Nothing in it is ever written to disk."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO

from crawler.extraction.limits import MAX_BYTES, check_size
from domain.errors import BadInput
from letrachica.importing.job import ImportReport, Job, check_count, importing
from letrachica.importing.records import Record, import_records
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings

Entry = tuple[str, int, Callable[[], IO[bytes]]]  # its path, its stated size, and how to open it
_VERSION = re.compile(r"(?:.*/)?([^/]+)/([^/]+)/(\d{4}-[^/]*)\.md", re.IGNORECASE | re.DOTALL)
_TIME = re.compile(r"(\d{4})-(\d\d)-(\d\d)T(\d\d)[-:_](\d\d)[-:_](\d\d)Z", re.IGNORECASE)
_UTF8_NAMES = 0x800
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, NotImplementedError, RuntimeError)


def import_dataset(
    settings: Settings, path: Path, terms_type: str | None = None, progress: Progress = QUIET
) -> ImportReport:
    with _entries(path) as entries, importing(settings, progress) as job:
        check_count(len(entries), path)
        records = sorted(_records(job, entries), key=lambda record: (record.fetched_at, record.technical))
        if not records and not job.report.skipped:
            raise BadInput(f"{path} has no SERVICE/TYPE/DATE.md files, as an Open Terms Archive dataset does")
        import_records(job, records, terms_type)
        if job.report.versions:
            job.note("a dataset does not mark technical re-extractions; importing its repository marks them")
    return job.report


@contextmanager
def _entries(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        files = sorted(file for file in path.absolute().rglob("*.md") if file.is_file() and not file.is_symlink())
        yield [(file.as_posix(), file.stat().st_size, partial(io.FileIO, file)) for file in files]
        return
    try:
        bundle = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise BadInput(f"{path} is not a ZIP file, or is cut short") from None
    with bundle:
        yield [(_name(entry), entry.file_size, partial(bundle.open, entry)) for entry in bundle.infolist()]


def _name(entry: zipfile.ZipInfo) -> str:
    """Return an entry's path. Many programs write UTF-8 without saying so, and some write backslashes."""
    name = entry.filename.replace("\\", "/")
    try:
        return name if entry.flag_bits & _UTF8_NAMES else name.encode("cp437").decode()
    except UnicodeError:
        return name


def _records(job: Job, entries: Iterable[Entry]) -> Iterator[Record]:
    seen = set()
    for name, size, opener in entries:
        if version := _VERSION.fullmatch(name):
            with job.item(name):
                # Only a re-extraction can have the very time of an earlier version.
                key = (version[1], version[2], _time(version[3]))
                yield Record(*key, technical=key in seen, read=partial(_read, size, opener))
                seen.add(key)


def _time(stem: str) -> datetime:
    try:
        if found := _TIME.fullmatch(stem):
            return datetime.fromisoformat("{}-{}-{}T{}:{}:{}".format(*found.groups())).replace(tzinfo=UTC)
    except ValueError:
        pass
    raise BadInput("its name is not a time such as 2024-03-05T11-27-00Z")


def _read(size: int, opener: Callable[[], IO[bytes]]) -> bytes:
    check_size(size)
    try:
        with opener() as file:
            return file.read(MAX_BYTES + 1)
    except _DAMAGED:
        raise BadInput("it is damaged or encrypted") from None
