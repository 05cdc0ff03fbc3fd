"""Writing a file so that it appears whole or not at all. Every package needs it, so it is `domain`'s only output."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path beside `path`, and move the draft into place if the block succeeds."""
    draft = path.with_name(f".{uuid4().hex}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
