"""Flags that mean the same in every command, and the panels of `--help`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from letrachica.settings import Settings

MONITOR = "Monitor merchants"
DOCUMENTS = "Check a document"
RESEARCH = "Query and publish the archive"
MODELS = "Models"
OPERATE = "Operate"


class NetworkChoice(StrEnum):
    PUBLIC = "public"
    LOOPBACK = "loopback"


class BrowserChoice(StrEnum):
    AUTO = "auto"
    NEVER = "never"


Db = Annotated[str | None, typer.Option("--db", metavar="URL", help="Database URL or SQLite path.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Network = Annotated[
    NetworkChoice | None,
    typer.Option("--network", help="public (the default) refuses private addresses; loopback refuses all others."),
]
Browser = Annotated[
    BrowserChoice | None, typer.Option("--browser", help="auto (the default) uses Chromium for pages that need it.")
]
Delay = Annotated[float | None, typer.Option("--delay", metavar="SECONDS", help="Pause between requests to a host.")]
Model = Annotated[Path | None, typer.Option("--model", metavar="DIR", help="A model made by `train`.")]
Selector = Annotated[str | None, typer.Option("--selector", metavar="CSS", help="The part of the page to read.")]


def settings_for(**flags: Any) -> "Settings":
    """`load_settings`, without making `--help` wait for its imports."""
    from letrachica.settings import load_settings

    return load_settings(**flags)
