"""SQLite archives as files: their permissions, and consistent copies."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from domain.errors import ArchiveError

PRIVATE = 0o600  # an archive holds saved pages, reviewers' names and withheld merchants
SIDE_FILES = ("-wal", "-shm", ".run.lock", ".setup.lock")


def make_private(path: Path) -> None:
    """Let only its owner read the archive. SQLite gives later side files the same permissions."""
    for suffix in ("", *SIDE_FILES):
        with suppress(FileNotFoundError, PermissionError):  # another user's file is theirs to protect
            Path(f"{path}{suffix}").chmod(PRIVATE)


@contextmanager
def new_database(path: Path) -> Iterator[Path]:
    """Yield an empty private file, and move it to `path` if the block succeeds. Its side files go with its folder."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".letrachica-") as scratch:
        draft = Path(scratch) / "draft.db"
        draft.touch(PRIVATE)
        yield draft
        draft.replace(path)


def copy_sqlite(source: Path, target: Path) -> None:
    """A consistent copy, even of a database in use. It appears only once whole."""
    try:
        with (
            new_database(target) as draft,
            closing(sqlite3.connect(source)) as reading,
            closing(sqlite3.connect(draft)) as writing,
        ):
            reading.backup(writing)
    except sqlite3.Error as error:
        raise ArchiveError(f"cannot copy {source} to {target.parent}: {error}") from None
