"""Short notes of what has been done tonight. They are kept in the home, since the database may be what failed."""

from contextlib import suppress
from pathlib import Path

from letrachica.settings import Settings

_unsaved: dict[Path, str] = {}  # on a full disk, a schedule must still not repeat itself every few minutes


def read_note(settings: Settings, name: str) -> str:
    path = settings.home / "notes" / name
    with suppress(OSError):
        return _unsaved[path] if path in _unsaved else path.read_text("utf-8", "replace")
    return ""


def write_note(settings: Settings, name: str, text: str) -> None:
    path = settings.home / "notes" / name
    _unsaved[path] = text
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        del _unsaved[path]
