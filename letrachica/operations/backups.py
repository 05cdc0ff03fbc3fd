"""Backups, restores, moves between databases, and verification. A backup is always one SQLite file."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from domain.clock import now
from domain.errors import ArchiveError, BadInput
from letrachica.archives import open_archive
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from storage import integrity
from storage.archive import Archive
from storage.copying import copy_archive, copy_pages
from storage.identity import archive_id
from storage.locks import run_lock
from storage.schema import LATEST
from storage.sqlite_files import copy_sqlite, new_database
from storage.summaries.refresh import refresh

STAMP = "%Y%m%dT%H%M%SZ"


@dataclass(frozen=True, slots=True)
class Verification:
    snapshots: int
    problems: list[str]


def verify(settings: Settings, progress: Progress = QUIET) -> Verification:
    with _open_source(settings.database) as archive:
        return _verify(archive, progress)


def backup(settings: Settings, out: Path, progress: Progress = QUIET) -> Path:
    """Write a consistent copy, even during a crawl. In a folder it gets a dated name. It appears only once whole."""
    file = out / f"letrachica-{now():{STAMP}}.db" if out.is_dir() else out
    if file.exists():
        raise BadInput(f"{file} exists, and is never overwritten")
    if not file.parent.is_dir():
        raise BadInput(f"there is no folder {file.parent}")
    with _open_source(settings.database) as archive:
        if archive.path:
            copy_sqlite(archive.path, file)
        else:
            with new_database(file) as draft, Archive(draft, upgrade_to=archive.revision) as target:
                copy_archive(archive, target, partial(progress.advance, "Copying"))
    return file


def nightly_backup(settings: Settings, night_ended: datetime) -> Path | None:
    """Back up the night that ended then, unless that is done, and delete this archive's oldest nightly backups.

    Returns the new file. Backups made by hand have other names, and are never deleted.
    """
    if settings.backup_dir is None:
        (settings.home / "backups").mkdir(0o700, parents=True, exist_ok=True)
    folder = settings.backup_dir or settings.home / "backups"
    with open_archive(settings) as archive, archive.read() as session:
        if integrity.is_empty(session):
            return None
        prefix = f"nightly-{archive_id(session)[:8]}-"
    file = folder / f"{prefix}{night_ended:{STAMP}}.db"
    if file.exists():
        return None
    backup(settings, file)
    others = sorted(set(folder.glob(f"{prefix}????????T??????Z.db")) - {file}, reverse=True)
    for old in others[settings.backups_kept - 1 :]:
        old.unlink()
    return file


def restore(settings: Settings, file: Path, progress: Progress = QUIET) -> dict[str, int]:
    """Check a backup and load it into an empty database. Return the count of each table's rows."""
    if file.is_dir():
        raise BadInput(f"{file} is a folder; name the backup in it")
    settings.home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.home) as scratch:
        # An older backup is migrated on opening, which must not happen to the only copy.
        working = Path(scratch) / file.name
        if Path(f"{file}-wal").exists():  # an archive in use or cut short, whose last nights are in that file
            copy_sqlite(file, working)
        else:
            shutil.copyfile(file, working)
        if not working.stat().st_size:
            raise BadInput(f"{file} is empty")
        try:
            with Archive(working, keep_copy=False) as source:
                problems = _verify(source, progress).problems
        except ArchiveError as error:
            raise ArchiveError(str(error).replace(str(working), str(file))) from None
        if problems:
            raise ArchiveError(f"{file} is damaged, so nothing was restored: {problems[0]}")
        with Archive(working) as source, open_archive(settings, create=True) as target, run_lock(target):
            if not target.path:
                return _fill(source, target, progress)
            rows = copy_pages(source, target)
            refresh(target)
            return rows


def copy(settings: Settings, to: str, progress: Progress = QUIET) -> dict[str, int]:
    """Copy the archive into an empty database, comparing every row. Return the count of each table's rows."""
    # The source's lock too: what a run stored meanwhile would be left behind.
    with _open_source(settings.database, LATEST) as source, run_lock(source), Archive(to) as target:
        if source.url == target.url:
            raise BadInput(f"{target.name} is the archive itself; name an empty database")
        with run_lock(target):
            return _fill(source, target, progress)


@contextmanager
def _open_source(database: str, upgrade_to: str | None = None) -> Iterator[Archive]:
    """Open the archive to read from, refusing an empty database, which is most likely the wrong one."""
    with Archive(database, create=False, upgrade_to=upgrade_to) as archive:
        with archive.read() as session:
            if not archive.revision or integrity.is_empty(session):
                raise BadInput(f"{archive.name} holds no merchants; is it the right database?")
        yield archive


def _fill(source: Archive, target: Archive, progress: Progress) -> dict[str, int]:
    rows = copy_archive(source, target, partial(progress.advance, "Copying"))
    refresh(target)
    return rows


def _verify(archive: Archive, progress: Progress) -> Verification:
    with archive.read() as session:
        problems = list(integrity.problems(session, partial(progress.advance, "Verifying")))
        return Verification(integrity.count_snapshots(session), problems)
