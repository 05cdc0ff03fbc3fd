"""Indexes are built once and kept. One that is damaged or stale is built again."""

import contextlib
import hashlib
import io
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from domain.files import replacing

Arrays = dict[str, NDArray[Any]]

UNUSED_SECONDS = 30 * 86_400  # an index that nobody opened for a month belongs to examples that are gone
_CHECKSUM_BYTES = hashlib.sha256().digest_size

log = logging.getLogger(__name__)


def kept(folder: Path | None, version: str, build: Callable[[], Arrays]) -> Arrays:
    """Load this version's index, building it if need be. Of several processes, one builds it and the rest wait."""
    if folder is None:
        return build()
    path = folder / f"{version}.index"
    if (arrays := _read(path)) is not None:
        return arrays
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "build.lock"):
            if (arrays := _read(path)) is None:
                arrays = build()
                _write(path, arrays)
                _remove_unused(folder)
    except OSError as error:
        log.warning("cannot keep the retrieval index in %s: %s", folder, error.strerror)
    return arrays if arrays is not None else build()


def _read(path: Path) -> Arrays | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, body = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if checksum != _checksum(path, body):
        return None
    with contextlib.suppress(OSError):
        path.touch()
    with np.load(io.BytesIO(body), allow_pickle=False) as arrays:
        return dict(arrays)


def _write(path: Path, arrays: Arrays) -> None:
    body = io.BytesIO()
    np.savez(body, allow_pickle=False, **arrays)
    with replacing(path) as draft:
        draft.write_bytes(_checksum(path, body.getvalue()) + body.getvalue())


def _checksum(path: Path, body: bytes) -> bytes:
    # The name counts, so that another version's file is never taken for this one.
    return hashlib.sha256(path.name.encode() + body).digest()


def _remove_unused(folder: Path) -> None:
    for path in (*folder.glob("*.index"), *folder.glob("*.partial")):
        if path.stat().st_mtime < time.time() - UNUSED_SECONDS:
            path.unlink()
