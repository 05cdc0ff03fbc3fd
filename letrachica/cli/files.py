"""Working through several files or sites, so that one that cannot be read costs only itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from domain.documents import Extraction
from domain.errors import BadInput, UnreadableDocument
from letrachica.checking.files import extract_file
from letrachica.cli.output import notice

Source = TypeVar("Source", str, Path)
Result = TypeVar("Result")


def each_file(
    files: Sequence[Path], selector: str | None, describe: Callable[[Path, Extraction], dict[str, Any]]
) -> Iterator[dict[str, Any]]:
    """One row for each file. It is an error only if a file is missing, or none can be read."""
    require_files(files)
    return each_source(files, lambda file: describe(file, extract_file(file, selector)))


def require_files(files: Iterable[Path], hint: str = "") -> None:
    for file in files:
        if not file.exists() or file.is_dir():
            raise BadInput(f"cannot read {file}: {'it is a folder' if file.is_dir() else f'no such file{hint}'}")


def each_source(sources: Sequence[Source], read: Callable[[Source], Result]) -> Iterator[Result | dict[str, Any]]:
    """Each one's result, or a row that says why there is none. If none can be read, the last error is raised."""
    failed = 0
    for source in sources:
        try:
            yield read(source)
        except UnreadableDocument as error:
            yield {"file": str(source), "is_terms": False, "clauses": [], "outcome": error.outcome, "error": str(error)}
            failed += 1
            if failed == len(sources):
                raise
            notice(f"warning: {error}")
