"""Checking that a dossier is whole. It needs no archive."""

import hashlib
import json
import lzma
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from zipfile import BadZipFile, ZipExtFile, ZipFile

from reports.dossier.members import ALWAYS, DATA, SUMS

LARGEST = 2 * 2**30  # bytes, unpacked; a hundred of the largest pages that we store
LARGEST_LIST = 20 * 2**20  # of the two members that are read into memory
_SUM = re.compile(r"([0-9a-f]{64}) [ *](.+)")
_DESKTOP_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.DS_Store$|Thumbs\.db$)|/$")  # from packing it again
_UNREADABLE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True, slots=True)
class DossierCheck:
    file: Path
    whole: bool
    problems: tuple[str, ...]
    files: int = 0
    fingerprint: str | None = None  # equal to the one printed when it was made, unless its list of hashes was rewritten


def check_dossier(path: Path) -> DossierCheck:
    try:
        with ZipFile(path) as dossier:
            return _check(path, dossier)
    except _UNREADABLE as error:
        return DossierCheck(path, False, (f"it cannot be read as a ZIP file: {error}",))


def _check(path: Path, dossier: ZipFile) -> DossierCheck:
    entries = [entry for entry in dossier.infolist() if not _DESKTOP_LITTER.search(entry.filename)]
    lists = [entry.filename for entry in entries if entry.filename.rpartition("/")[2] == SUMS]
    if not lists:
        return DossierCheck(path, False, (f"it has no {SUMS}",))
    folder = lists[0].removesuffix(SUMS)
    members = {entry.filename.removeprefix(folder): entry for entry in entries}
    listed_size = sum(members[name].file_size for name in (SUMS, DATA) if name in members)
    if sum(entry.file_size for entry in entries) > LARGEST or listed_size > LARGEST_LIST:
        limits = f"{LARGEST // 2**30} GB in all, and {LARGEST_LIST // 2**20} MB for {SUMS} and {DATA}"
        return DossierCheck(path, False, (f"it unpacks to more than a dossier's limit of {limits}",))

    sums = dossier.read(members.pop(SUMS))
    expected = {line[2]: line[1] for line in map(_SUM.fullmatch, sums.decode(errors="replace").splitlines()) if line}
    actual = {}
    for name, entry in members.items():
        with dossier.open(entry) as member:
            actual[name] = hashlib.file_digest(cast(ZipExtFile, member), "sha256").hexdigest()
    names = Counter(entry.filename.removeprefix(folder) for entry in entries)
    problems = [f"{name} is there twice" for name, times in names.items() if times > 1]
    problems += [f"{name} was added" for name in actual if name not in expected]
    cited = _cited_pages(dossier.read(members[DATA])) if DATA in members else {}
    if cited is None:
        problems.append(f"{DATA} is not a dossier's")
    for hashes in (dict.fromkeys(ALWAYS, ""), expected, cited or {}):
        for name, sha256 in hashes.items():
            if name not in actual:
                problems.append(f"{name} is missing")
            elif sha256 not in ("", actual[name]):
                problems.append(f"{name} was altered")
    return DossierCheck(
        path, not problems, tuple(dict.fromkeys(problems)), len(actual), hashlib.sha256(sums).hexdigest()
    )


def _cited_pages(data: bytes) -> dict[str, str] | None:
    """Return the hash that the case file gives for each enclosed page, or None if the file is malformed."""
    try:
        versions = json.loads(data)["versions"]
        return {str(page["file"]): page["sha256"] for version in versions for page in version["pages"] if page["file"]}
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
