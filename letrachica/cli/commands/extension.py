"""extension."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from letrachica.cli.options import DOCUMENTS, Force, settings_for

app = typer.Typer()

INSTRUCTIONS = """The extension is in {folder}

To load it in Chrome, Chromium, Edge or Brave:
  1. Open chrome://extensions and turn on "Developer mode".
  2. Press "Load unpacked" and choose that folder. If it is loaded already, press its reload button.
  3. Start the server with `letrachica serve{flag}`. The extension talks only to {server}
  4. On a shop's page, click the Letra Chica icon, under the toolbar's puzzle piece."""


@app.command(rich_help_panel=DOCUMENTS)
def extension(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, `extension` in the home.")] = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Your server's address. By default, where `serve` listens.")
    ] = None,
    force: Force = False,
) -> None:
    """Put the browser extension in a folder, and say how to load it."""
    from letrachica.checking.extension import install_extension

    settings = settings_for()
    folder, address = install_extension(settings, out, server, force=force)
    parts = urlsplit(address)
    on_another_port = parts.hostname in ("127.0.0.1", "localhost") and parts.port not in (None, settings.port)
    print(INSTRUCTIONS.format(folder=folder, server=address, flag=f" --port {parts.port}" if on_another_port else ""))
