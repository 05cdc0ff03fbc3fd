"""The commands. Each module of `commands` adds a group, and imports heavy libraries only inside a command."""

import os
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from letrachica.cli import commands
from letrachica.cli.options import Db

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
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Settings file. By default, letrachica.toml in the home.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    if db:
        os.environ["LETRACHICA_DB"] = db
    if config:
        os.environ["LETRACHICA_CONFIG"] = str(config)
