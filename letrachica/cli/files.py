"""Working through several files, so that one that cannot be read costs only itself."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from domain.documents import Extraction
from domain.errors import BadInput, UnreadableDocument
from letrachica.cli.output import notice
from letrachica.documents import extract_file


def each_file(
    files: Sequence[Path], selector: str | None, describe: Callable[[Path, Extraction], dict[str, Any]]
) -> Iterator[dict[str, Any]]:
    """One row for each file. It is an error only if a file is missing, or none can be read."""
    for file in files:
        if not file.exists() or file.is_dir():
            raise BadInput(f"cannot read {file}: {'it is a folder' if file.is_dir() else 'no such file'}")
    failed = 0
    for file in files:
        try:
            yield describe(file, extract_file(file, selector))
        except UnreadableDocument as error:
            yield {"file": str(file), "is_terms": False, "clauses": [], "outcome": error.outcome, "error": str(error)}
            failed += 1
            if failed == len(files):
                raise
            notice(f"warning: {error}")
