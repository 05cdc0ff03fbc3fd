"""The command line. Each module of `commands` adds a group, and imports heavy libraries only inside a command."""

import io
import logging
import os
import pkgutil
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from domain.errors import BadInput, LetraChicaError
from letrachica.cli import commands
from letrachica.cli.options import Db
from letrachica.cli.output import notice
from letrachica.logs import logs_are_json, redact

app = typer.Typer(
    help="The watchdog of Chile's fine print. Try `letrachica demo`, then `letrachica run --limit 10`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# The order of `--help`: what a newcomer needs comes first.
FIRST = (
    "monitor",
    "demo",
    "merchant",
    "analyze",
    "documents",
    "locate",
    "texts",
    "market",
    "publish",
    "train",
    "operate",
)
for name in dict.fromkeys([*FIRST, *(module.name for module in pkgutil.iter_modules(commands.__path__))]):
    app.add_typer(import_module(f"{commands.__name__}.{name}").app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"letrachica {version('letrachica')}")
        raise typer.Exit


@app.callback()
def common(
    db: Db = None,
    config: Annotated[Path | None, typer.Option(help="Settings file. By default, letrachica.toml in the home.")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    if db:
        os.environ["LETRACHICA_DB"] = db
    if config:
        os.environ["LETRACHICA_CONFIG"] = str(config)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as cleanly as on Ctrl-C
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a letter must not cost the result
    try:
        app(prog_name="letrachica")
    except LetraChicaError as error:
        _fail(str(error), error.exit_status)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        _fail(f"{error.filename}: {error.strerror}", BadInput.exit_status)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), LetraChicaError.exit_status)


def _fail(message: str, status: int) -> None:
    message = redact(" ".join(message.split()))
    if logs_are_json():
        logging.getLogger("letrachica").error(message)
    else:
        notice(f"letrachica: {message}")
    sys.exit(status)
