"""Flags that mean the same in every command, and the panels of `--help`."""

from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from letrachica.progress import Progress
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
Force = Annotated[bool, typer.Option("--force", help="Replace files that Letra Chica did not write, or that changed.")]
Network = Annotated[
    NetworkChoice | None,
    typer.Option("--network", help="public (the default) refuses private addresses; loopback refuses all others."),
]
Browser = Annotated[
    BrowserChoice | None,
    typer.Option("--browser", help="auto (the default) uses Chromium where needed; never does not."),
]
Delay = Annotated[float | None, typer.Option("--delay", metavar="SECONDS", help="Pause between requests to a host.")]
Model = Annotated[Path | None, typer.Option("--model", metavar="DIR", help="A model made by `train`.")]
Selector = Annotated[str | None, typer.Option("--selector", metavar="CSS", help="The part of the page to read.")]
Merchants = Annotated[
    Path | None,
    typer.Option("--merchants", metavar="FILE.csv", help="Your own list: name, url, and optionally sector, terms_url."),
]
Workers = Annotated[bool | None, typer.Option("--workers/--no-workers", help="Hand the work to `worker` processes.")]


def settings_for(*, timed_logs: bool = False, **flags: Any) -> "Settings":
    """Load the settings and start logging by them, without making `--help` wait for the imports."""
    from letrachica.logs import configure_logs
    from letrachica.settings import load_settings

    settings = load_settings(**flags)
    configure_logs(settings, timed=timed_logs)
    return settings


def progress_for(settings: "Settings") -> "AbstractContextManager[Progress]":
    from letrachica.cli.progress import TerminalProgress
    from letrachica.progress import QUIET

    return nullcontext(QUIET) if settings.log_format == "json" else TerminalProgress()
