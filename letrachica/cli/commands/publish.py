"""`report` and `serve`."""

from pathlib import Path
from typing import Annotated

import typer

from letrachica.cli.options import MONITOR, Db

app = typer.Typer()


@app.command(rich_help_panel=MONITOR)
def report(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, `report` in the home.")] = None,
    db: Db = None,
) -> None:
    """Write the archive as a static site, rewriting only what changed."""
    from letrachica import publishing
    from letrachica.settings import load_settings

    print(publishing.report(load_settings(db=db), out))
