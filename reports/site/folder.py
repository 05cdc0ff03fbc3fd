"""The site's folder, and the record of what we wrote in it. No other file there is ever changed or deleted."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from domain.errors import BadInput, LetraChicaError

RECORD = ".letrachica-site.db"
WAIT_SECONDS = 5  # for another process that is writing the same site
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;  -- the record is uploaded with the site, and must not keep a withheld merchant's name
CREATE TABLE IF NOT EXISTS parts (name TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, part TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_part ON files (part);
"""


class Folder:
    """A part is a set of files made together. Its stamp is stored last, so an interrupted part is made again."""

    def __init__(self, root: Path, record: sqlite3.Connection) -> None:
        self.root, self._record = root, record
        self.stamps: dict[str, str] = dict(record.execute("SELECT name, stamp FROM parts"))
        self.written = self.removed = 0

    def is_fresh(self, part: str, stamp: str) -> bool:
        return self.stamps.get(part) == stamp and all((self.root / path).exists() for path in self._files(part))

    def invalidate(self, parts: Iterable[str]) -> None:
        for part in parts:
            if part in self.stamps:
                self._stamp(part, "")
        self._record.commit()

    def put(self, part: str, stamp: str, files: Iterable[tuple[str, bytes]]) -> None:
        left_over = set(self._files(part))
        self._stamp(part, "")
        for path, content in files:
            self._write(part, path, content, ours=path in left_over)
            left_over.discard(path)
        self._remove(left_over)
        self._stamp(part, stamp)
        self._record.commit()

    def keep_only(self, parts: Collection[str]) -> None:
        for part in [part for part in self.stamps if part not in parts]:
            self.invalidate([part])
            self._remove(self._files(part))
            self._record.execute("DELETE FROM parts WHERE name = ?", (part,))
            del self.stamps[part]
        self._record.commit()

    def _files(self, part: str) -> list[str]:
        return [path for (path,) in self._record.execute("SELECT path FROM files WHERE part = ?", (part,))]

    def _stamp(self, part: str, stamp: str) -> None:
        self.stamps[part] = stamp
        self._record.execute("INSERT OR REPLACE INTO parts VALUES (?, ?)", (part, stamp))

    def _write(self, part: str, path: str, content: bytes, *, ours: bool) -> None:
        file = self.root / path
        present = file.read_bytes() if file.exists() else None
        if not ours:
            known = self._record.execute("SELECT 1 FROM files WHERE path = ?", (path,)).fetchone()
            if not known and present not in (None, content):
                raise BadInput(f"{file} was not written by Letra Chica and will not be replaced; choose another folder")
            self._record.execute("INSERT OR REPLACE INTO files VALUES (?, ?)", (path, part))
        if present != content:
            self._record.commit()  # first, so that we never leave a file that we would not know for ours
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = self.root / f"{RECORD}.draft"
            draft.write_bytes(content)
            draft.replace(file)
            self.written += 1

    def _remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            file = self.root / path
            if file.parent.resolve().is_relative_to(self.root):
                file.unlink(missing_ok=True)
                self.removed += 1
                with suppress(OSError):  # the first folder that is not empty ends it
                    for folder in Path(path).parents[:-1]:
                        (self.root / folder).rmdir()
            self._record.execute("DELETE FROM files WHERE path = ?", (path,))


@contextmanager
def open_folder(root: Path) -> Iterator[Folder]:
    if root.exists() and not root.is_dir():
        raise BadInput(f"{root} is a file, and the site needs a folder")
    root.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(root / RECORD, timeout=WAIT_SECONDS)) as record:
            record.executescript(_SCHEMA)
            yield Folder(root.resolve(), record)
    except sqlite3.Error as error:
        cause = "another report is being written there" if "locked" in str(error) else f"{RECORD}: {error}"
        raise LetraChicaError(f"cannot write the site in {root}: {cause}") from None
