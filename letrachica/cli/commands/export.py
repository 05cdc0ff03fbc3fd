"""`export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from domain.errors import BadInput
from letrachica.cli.options import RESEARCH, Db, Force, progress_for, settings_for
from letrachica.cli.output import notice

app, export = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(export, name="export", help="Take data out of the archive.", rich_help_panel=RESEARCH)

TABLES = {
    "merchants": "Each company, with its grade and the address of its terms.",
    "versions": "Each stored version, with the hash of its evidence.",
    "sightings": "Each imported copy whose wording was already stored.",
    "changes": "What differs between each pair of consecutive versions.",
    "clauses": "The clauses of current versions.",
    "findings": "The potentially abusive clauses of current versions.",
    "decisions": "Each review with its finding, dismissed ones too.",
    "checks": "Each attempt to read a document, and what it came to.",
    "reviews": "Reviewed clauses, as rows for `train --clauses`.",
}


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    PARQUET = "parquet"
    XLSX = "xlsx"


def export_table(
    context: typer.Context,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="By default, the file's extension, or jsonl.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")] = None,
    company: Annotated[str | None, typer.Option(help="Only this one: its slug, name or address.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DAY", help="The first day.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="The last day.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Clauses and findings of earlier versions too.")] = False,
    withheld: Annotated[bool, typer.Option("--withheld", help="Include withheld merchants.")] = False,
    force: Force = False,
    db: Db = None,
) -> None:
    from letrachica.publishing import exporting
    from reports.exports.spreadsheet import MAX_ROWS

    target = sys.stdout.buffer if out is None or str(out) == "-" else out
    chosen = exporting.format_for(target, format)
    if chosen in (Format.PARQUET, Format.XLSX) and target is not out and sys.stdout.isatty():
        raise BadInput(f"{chosen} is binary; give a file with --out")
    only = exporting.ExportFilter(company, since, until, history, withheld)
    count = exporting.export_table(settings_for(db=db), str(context.info_name), target, chosen, only, force=force)
    sys.stdout.flush()
    if target is out:
        notice(f"Wrote {count:,} {context.info_name} to {out}.")
    if chosen == Format.CSV and count >= MAX_ROWS:
        notice(f"warning: Excel loads only {MAX_ROWS:,} rows; narrow the export, or use Parquet")


for name, summary in TABLES.items():
    export.command(name, help=summary)(export_table)


@export.command()
def dataset(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A folder for the dated file, or a .zip name.")] = Path(),
    format: Annotated[Format, typer.Option(case_sensitive=False, help="Of the tables inside.")] = Format.PARQUET,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Whom to cite.")] = None,
    licence: Annotated[str | None, typer.Option(metavar="SPDX", help="Of your own part, such as CC-BY-4.0.")] = None,
    force: Force = False,
    db: Db = None,
) -> None:
    """Every table with its whole history, a dictionary, a citation and checksums, in one dated ZIP to publish."""
    from letrachica.publishing.exporting import export_dataset

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        file = export_dataset(settings, out, format, progress, author=author, licence=licence, force=force)
    print(file)


@export.command()
def declarations(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder.")] = Path("declarations"),
    force: Force = False,
    db: Db = None,
) -> None:
    """An Open Terms Archive declaration for each merchant whose terms have an address."""
    from letrachica.publishing.exporting import export_declarations

    print(f"Wrote {export_declarations(settings_for(db=db), out, force=force):,} declarations to {out}.")


@export.command()
def archive(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A SQLite file, which `--db` or `restore` opens.")],
    force: Force = False,
    db: Db = None,
) -> None:
    """A copy for a co-author, without reviewers' names, private files or withheld merchants."""
    from letrachica.publishing.exporting import export_archive

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        file = export_archive(settings, out, progress, force=force)
    print(file)
