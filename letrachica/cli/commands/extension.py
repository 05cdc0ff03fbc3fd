"""extension."""

from pathlib import Path
from typing import Annotated

import typer

from letrachica.cli.options import DOCUMENTS, settings_for

app = typer.Typer()

INSTRUCTIONS = """The extension is in {folder}

To load it in Chrome, Chromium, Edge or Brave:
  1. Open chrome://extensions and turn on "Developer mode".
  2. Press "Load unpacked" and choose that folder. If it is loaded already, press its reload button.
  3. Start the server with `letrachica serve`. The extension talks only to {server}
  4. On a shop's page, click the Letra Chica icon, under the toolbar's puzzle piece."""


@app.command(rich_help_panel=DOCUMENTS)
def extension(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, `extension` in the home.")] = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Your server's address. By default, where `serve` listens.")
    ] = None,
) -> None:
    """Put the browser extension in a folder, and say how to load it."""
    from letrachica.checking.extension import install_extension

    folder, address = install_extension(settings_for(), out, server)
    print(INSTRUCTIONS.format(folder=folder, server=address))
