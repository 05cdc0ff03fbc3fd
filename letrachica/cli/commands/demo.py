"""demo."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from letrachica.cli.options import MONITOR, Force

app = typer.Typer()


@app.command(rich_help_panel=MONITOR)
def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to keep its archive and report. By default, a new folder.")
    ] = None,
    force: Force = False,
) -> None:
    """Watch a dozen fictional shops over six simulated nights. Needs no network, and leaves your data alone."""
    from letrachica.cli.progress import TerminalProgress
    from letrachica.demonstration import run_demo

    with TerminalProgress() as progress:
        index = run_demo(out, progress, force=force)
    print(f"Report: {index}")
    print(f"To search it too: letrachica serve --db {shlex.quote(str(index.parents[1] / 'archive.db'))}")
