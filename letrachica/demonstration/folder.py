"""The demo's folder. A new demo replaces only what an earlier one wrote there."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from domain.errors import BadInput

MARKER = ".letrachica-demo"  # holds the hash of each file that the demo wrote
ARCHIVE, MERCHANTS, REPORT = "archive.db", "merchants.csv", "report"


@contextmanager
def demo_folder(out: Path | None, *, force: bool = False) -> Iterator[Path]:
    """Yield a folder with no earlier demo in it, and record what the block writes there."""
    folder = out.absolute() if out else Path(tempfile.mkdtemp(prefix="letrachica-demo-"))
    folder.mkdir(parents=True, exist_ok=True)
    marker = folder / MARKER
    if any(folder.iterdir()) and not marker.exists():
        raise BadInput(f"{folder} is not empty and is not an earlier demo; choose another folder")
    if force:
        shutil.rmtree(folder / REPORT, ignore_errors=True)
    else:
        _remove_unchanged(folder, json.loads(marker.read_text("utf-8") or "{}") if marker.exists() else {})
    for file in folder.glob(f"{ARCHIVE}*"):
        if file.name.removeprefix(ARCHIVE) in ("", "-wal", "-shm"):
            file.unlink()
    marker.write_text("")
    added = _hashes(folder)
    try:
        yield folder
    finally:
        written = {name: sha256 for name, sha256 in _hashes(folder).items() if name not in added.keys() - {MERCHANTS}}
        marker.write_text(json.dumps(written), "utf-8")


def _remove_unchanged(folder: Path, written: dict[str, str]) -> None:
    """Remove the earlier demo's files, or none of them if one has changed."""
    found, log = _hashes(folder), folder / f"{ARCHIVE}-wal"
    changed = [name for name in found.keys() & {*written, ARCHIVE, MERCHANTS} if found[name] != written.get(name)]
    if log.exists() and log.stat().st_size:  # changes that SQLite has not yet moved into the archive
        changed.append(ARCHIVE)
    if changed:
        raise BadInput(f"{folder / min(changed)} has changed since the demo; choose another folder, or use --force")
    for name in found.keys() & written.keys():
        (folder / name).unlink()


def _hashes(folder: Path) -> dict[str, str]:
    paths = [folder / ARCHIVE, folder / MERCHANTS, *(folder / REPORT).rglob("*")]
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in paths
        if path.is_file()
    }
