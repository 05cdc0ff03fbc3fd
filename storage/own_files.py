"""Replacing only the files that we wrote. A record in the home keeps each one's path and hash."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from domain.errors import BadInput, LetraChicaError
from domain.files import replacing

RECORD = "written.db"
_SCHEMA = """
PRAGMA synchronous = OFF;  -- a row lost to a power cut only makes us ask before replacing its file
CREATE TABLE IF NOT EXISTS files (path BLOB, sha256 TEXT, PRIMARY KEY (path, sha256)) WITHOUT ROWID;
"""


@contextmanager
def writing(home: Path, path: Path, *, force: bool = False) -> Iterator[Path]:
    """Yield a draft's path, and move the draft to `path` if the block succeeds.

    Without `force`, a file that is already there must be one that we wrote, and that nobody has changed since.
    """
    require_replaceable(home, path, force=force)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        yield draft
        if path.exists():
            draft.chmod(path.stat().st_mode)
        sha256 = _sha256(draft)
        with _record(home) as record:  # before the move, so that a crash leaves no file of ours unknown
            record.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (bytes(path), sha256))
    with _record(home) as record:
        record.execute("DELETE FROM files WHERE path = ? AND sha256 <> ?", (bytes(path), sha256))


def write_all(home: Path, contents: Mapping[Path, bytes], *, force: bool = False) -> None:
    """Write the files that differ, or none of them if one may not be replaced."""
    due = [path for path, content in contents.items() if not path.is_file() or path.read_bytes() != content]
    for path in due:
        require_replaceable(home, path, force=force)
    for path in due:
        with writing(home, path, force=force) as draft:
            draft.write_bytes(contents[path])


def require_replaceable(home: Path, path: Path, *, force: bool = False) -> None:
    """Raise `BadInput` if writing to `path` would lose something. Call it before work that takes long."""
    if not path.exists():
        return
    if not path.is_file():
        raise BadInput(f"{path} is {'a folder' if path.is_dir() else 'not a plain file'}; give the name of a file")
    if not force and path.stat().st_size and not is_ours(home, path):
        raise BadInput(
            f"{path} was not written by Letra Chica, or was changed since; choose another name, or use --force"
        )


def is_ours(home: Path, path: Path) -> bool:
    """Whether the file is just as we wrote it."""
    with _record(home) as record:
        known = record.execute("SELECT sha256 FROM files WHERE path = ?", (bytes(path.resolve()),)).fetchall()
    return bool(known) and (_sha256(path),) in known


@contextmanager
def _record(home: Path) -> Iterator[sqlite3.Connection]:
    home.mkdir(parents=True, exist_ok=True)
    (home / RECORD).touch(0o600)
    try:
        with closing(sqlite3.connect(home / RECORD)) as record, record:
            record.executescript(_SCHEMA)
            yield record
    except sqlite3.Error as error:
        raise LetraChicaError(f"cannot use {home / RECORD}, the record of the files that we wrote: {error}") from None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
