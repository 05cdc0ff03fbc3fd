"""Logs on stderr, as text or as JSON, with no password or token in them."""

import json
import logging
import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from domain.text import printable

if TYPE_CHECKING:
    from letrachica.settings import Settings

_CREDENTIAL = re.compile(r"(?<=://)([^/\s:@]*:)\S+(?=@)|((?:password|token)=)[^\s&]+", re.IGNORECASE)


def redact(text: str) -> str:
    return _CREDENTIAL.sub(lambda match: f"{match[1] or match[2]}***", text)


def without_secrets(text: str, settings: "Settings | None") -> str:
    """Mask the settings' own secrets, as well as whatever looks like a password."""
    for secret in sorted(_secrets(list(vars(settings).values())), key=len, reverse=True) if settings else ():
        text = text.replace(secret, "***")
    return redact(text)


class Formatter(logging.Formatter):
    def __init__(self, settings: "Settings | None", *, timed: bool) -> None:
        super().__init__()
        log_format = settings.log_format if settings else os.environ.get("LETRACHICA_LOG_FORMAT", "").lower()
        self.as_json, self._timed = log_format == "json", timed
        self._settings = settings

    def format(self, record: logging.LogRecord) -> str:
        message, level = printable(without_secrets(super().format(record), self._settings)), record.levelname.lower()
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        if self.as_json:
            return json.dumps({"time": when, "level": level, "logger": record.name, "message": message})
        return f"{when} " * self._timed + f"{level}: " * (record.levelno != logging.INFO) + message


def configure_logs(settings: "Settings | None" = None, *, timed: bool = False) -> None:
    """`log_level` applies to our own packages. Libraries log only warnings: their debug lines hold credentials.

    Until the settings are read, which may itself fail, the environment alone chooses the format.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(settings, timed=timed))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    set_own_level(settings.log_level.upper() if settings else logging.INFO)


def logs_are_json() -> bool:
    return any(isinstance(each.formatter, Formatter) and each.formatter.as_json for each in logging.root.handlers)


def set_own_level(level: int | str) -> None:
    for package in ("analysis", "crawler", "letrachica", "reports", "storage"):
        logging.getLogger(package).setLevel(level)


def _secrets(value: object) -> Iterator[str]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _secrets(item)
    elif hasattr(value, "get_secret_value") and (secret := value.get_secret_value()):
        yield str(secret)
