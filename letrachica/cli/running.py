"""Running a command, so that whatever ends it gives a clear line and the right exit status."""

import io
import logging
import sys

from domain.errors import BadInput, LetraChicaError
from letrachica.cli.app import app
from letrachica.cli.output import notice
from letrachica.logs import configure_logs, logs_are_json, redact

log = logging.getLogger("letrachica")


def run_command() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a letter must not cost the result
    configure_logs()
    try:
        app(prog_name="letrachica")
    except LetraChicaError as error:
        _fail(str(error), error.exit_status)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        _fail(f"{error.filename}: {error.strerror}", BadInput.exit_status)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), LetraChicaError.exit_status)
    except Exception:
        log.exception("unexpected failure")  # as a log, so that it too is JSON and has no password
        sys.exit(LetraChicaError.exit_status)


def _fail(message: str, status: int) -> None:
    message = redact(" ".join(message.split()))
    if logs_are_json():
        log.error(message)
    else:
        notice(f"letrachica: {message}")
    sys.exit(status)
