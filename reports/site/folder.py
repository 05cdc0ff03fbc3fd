"""The site's folder, and the record of what we wrote in it. No other file there is ever changed or deleted."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from domain.errors import BadInput, LetraChicaError

RECORD = ".letrachica-site.db"
WAIT_SECONDS = 5  # for another process that is writing the same site
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;  -- the record is uploaded with the site, and must not keep a withheld merchant's name
CREATE TABLE IF NOT EXISTS parts (name TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, part TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_part ON files (part);
CREATE TABLE IF NOT EXISTS origin (id INTEGER PRIMARY KEY, facts TEXT NOT NULL);
"""


@dataclass(frozen=True, slots=True)
class Rendered:
    name: str
    stamp: str
    files: Sequence[tuple[str, bytes]] | None  # None if the folder's are up to date


class Folder:
    """The site's folder on disk.

    Files belong to parts, and parts to groups, as "group/part". A stamp is stored after the files that it stands for,
    so whatever is interrupted is made again.
    """

    def __init__(self, root: Path, record: sqlite3.Connection) -> None:
        self.root, self._record = root, record
        facts = record.execute("SELECT facts FROM origin").fetchone()
        self.origin: dict[str, Any] = json.loads(facts[0]) if facts else {}
        self._next_origin: Mapping[str, Any] | None = None
        self.rendered: list[str] = []
        self.written = self.removed = 0

    def before_changing(self, origin: Mapping[str, Any]) -> None:
        """Record this origin just before the first file is written or removed."""
        self._next_origin = origin

    def merchant_slugs(self) -> list[str]:
        paths = self._record.execute("SELECT path FROM files WHERE path LIKE 'empresas/%/index.html'")
        return [path.split("/")[1] for (path,) in paths]

    def whole_groups(self) -> dict[str, str]:
        """The stamps of the groups that have all their files."""
        stamps = dict(self._record.execute("SELECT name, stamp FROM parts WHERE instr(name, '/') = 0"))
        for part in self._damaged(self._record.execute("SELECT part, path FROM files")):
            stamps.pop(part.partition("/")[0], None)
        return stamps

    def intact(self, group: str) -> dict[str, str]:
        """The stamps of the group's parts that have all their files."""
        files = self._record.execute("SELECT part, path FROM files WHERE part > ? AND part < ?", _name_range(group))
        damaged = self._damaged(files)
        return {name.partition("/")[2]: stamp for name, stamp in self._parts(group) if name not in damaged}

    def put(self, group: str, stamp: str, parts: Iterable[Rendered]) -> None:
        """Make the group hold just these parts."""
        left_over = {name for name, _ in self._parts(group)}
        self._stamp(group, "")
        for part in parts:
            name = f"{group}/{part.name}"
            left_over.discard(name)
            if part.files is not None:
                self._put_part(name, part.stamp, part.files)
        for name in left_over:
            self._drop(name)
        self._stamp(group, stamp if self._parts(group) else "")
        self._record.commit()

    def keep_only(self, groups: Collection[str]) -> bool:
        """Remove every other group, and say whether there was one."""
        names = self._record.execute("SELECT name FROM parts ORDER BY name")
        unwanted = [name for (name,) in names if name.partition("/")[0] not in groups]
        for name in unwanted:
            self._drop(name)
        self._record.commit()
        return bool(unwanted)

    def _parts(self, group: str) -> list[tuple[str, str]]:
        return self._record.execute(
            "SELECT name, stamp FROM parts WHERE name > ? AND name < ?", _name_range(group)
        ).fetchall()

    def _damaged(self, files: Iterable[tuple[str, str]]) -> set[str]:
        return {part for part, path in files if not os.access(f"{self.root}/{path}", os.F_OK)}

    def _files(self, part: str) -> set[str]:
        return {path for (path,) in self._record.execute("SELECT path FROM files WHERE part = ?", (part,))}

    def _stamp(self, name: str, stamp: str) -> None:
        self._record.execute("INSERT OR REPLACE INTO parts VALUES (?, ?)", (name, stamp))

    def _put_part(self, part: str, stamp: str, files: Sequence[tuple[str, bytes]]) -> None:
        own, changed = self._files(part), []
        for path, content in files:
            file = self.root / path
            present = file.read_bytes() if file.exists() else None
            if path not in own:
                known = self._record.execute("SELECT 1 FROM files WHERE path = ?", (path,)).fetchone()
                if not known and present not in (None, content):
                    raise BadInput(f"{file} was not written by Letra Chica, so it stays; choose another folder")
                self._record.execute("INSERT OR REPLACE INTO files VALUES (?, ?)", (path, part))
            if present != content:
                changed.append((file, content))
        self._stamp(part, "")
        self._commit_origin()  # first, so that we never leave a file that we would not know for ours
        draft = self.root / f"{RECORD}.draft"  # one name, so that kills leave no litter
        for folder in {file.parent for file, _ in changed}:
            folder.mkdir(parents=True, exist_ok=True)
        for file, content in changed:
            draft.write_bytes(content)
            draft.replace(file)
        self._remove(own - {path for path, _ in files})
        self._stamp(part, stamp)
        self.written += len(changed)
        self.rendered.append(part)

    def _drop(self, part: str) -> None:
        self._stamp(part, "")
        self._commit_origin()
        self._remove(self._files(part))
        self._record.execute("DELETE FROM parts WHERE name = ?", (part,))

    def _commit_origin(self) -> None:
        if self._next_origin:
            self._record.execute("INSERT OR REPLACE INTO origin VALUES (1, ?)", (json.dumps(self._next_origin),))
            self._next_origin = None
        self._record.commit()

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


def _name_range(group: str) -> tuple[str, str]:
    """The bounds of the names of a group's parts: "0" is the character after the slash."""
    return f"{group}/", f"{group}0"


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
