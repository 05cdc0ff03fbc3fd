"""backup, restore, verify and copy."""

import os
from pathlib import Path
from typing import Annotated

import typer

from domain.errors import ArchiveError, BadInput, LetraChicaError
from domain.text import printable
from letrachica.cli.options import OPERATE, Db, Json, progress_for, settings_for
from letrachica.cli.output import print_json

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def backup(out: Annotated[str, typer.Argument(help="A new file, or a folder for a dated one.")], db: Db = None) -> None:
    """Write the whole archive to one SQLite file. Safe during a crawl."""
    from letrachica.operations import backups

    if out.endswith(("/", os.sep)) and not Path(out).is_dir():  # as when the backup disk is not mounted
        raise BadInput(f"there is no folder {out}")
    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        file = backups.backup(settings, Path(out), progress)
    print(file)


@app.command(rich_help_panel=OPERATE)
def restore(file: Annotated[Path, typer.Argument(help="A file made by `backup`.")], db: Db = None) -> None:
    """Check a backup, and load it into an empty database."""
    from letrachica.operations import backups

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        rows = backups.restore(settings, file, progress)
    print(f"Restored {_describe(rows)}")


@app.command(rich_help_panel=OPERATE)
def copy(
    to: Annotated[str, typer.Argument(metavar="URL", help="An empty PostgreSQL database, or a new SQLite file.")],
    db: Db = None,
) -> None:
    """Copy the archive to another database, and compare every row."""
    from letrachica.operations import backups

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        rows = backups.copy(settings, to, progress)
    print(f"Copied {_describe(rows)}")


@app.command(rich_help_panel=OPERATE)
def verify(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE.zip]", help="A dossier. It needs no archive.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Check a dossier, or else every snapshot and clause text of the archive, against its hashes."""
    if file:
        _verify_dossier(file, as_json)
        return
    from letrachica.operations import backups

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        found = backups.verify(settings, progress)
    if as_json:
        print_json([found])
    else:
        print(*found.problems or [f"All {found.snapshots} snapshots match their hashes."], sep="\n")
    if found.problems:
        raise ArchiveError(f"the archive is damaged in {len(found.problems)} places; restore a backup")


def _verify_dossier(file: Path, as_json: bool) -> None:
    from letrachica.advocacy.verifying import verify_dossier

    found = verify_dossier(file)
    if as_json:
        print_json([found])
    else:
        lines = found.problems or [f"All {found.files} files match their hashes.", f"Fingerprint: {found.fingerprint}"]
        print(*map(printable, lines), sep="\n")
    if not found.whole:
        raise LetraChicaError(f"{file} is not a whole dossier")


def _describe(rows: dict[str, int]) -> str:
    return (
        f"{rows['merchants']} merchants and {rows['versions']} versions; all {sum(rows.values())} rows read back equal."
    )
