"""`import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from domain.kinds import KINDS, TERMS
from letrachica.cli.options import RESEARCH, Db, Json, Selector, progress_for, settings_for
from letrachica.cli.output import notice, print_json

if TYPE_CHECKING:
    from letrachica.importing import ImportReport

app, imports = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(imports, name="import", help="Bring in merchants and history from elsewhere.", rich_help_panel=RESEARCH)

MOST_LINES = 100  # of each kind; --json has them all
TermsType = Annotated[
    str | None,
    typer.Option("--type", help='The terms type to take as the terms. By default, "Terms of Service" or the closest.'),
]


@imports.command()
def declarations(
    paths: Annotated[list[Path], typer.Argument(help="JSON files, or folders of them.")],
    terms_type: TermsType = None,
    replace_pins: Annotated[bool, typer.Option("--replace-pins", help="Replace differing pins and selectors.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Open Terms Archive declarations, as merchants with pinned addresses and selectors."""
    from letrachica.importing import import_declarations

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        report = import_declarations(settings, paths, terms_type, replace_pins=replace_pins, progress=progress)
    _tell(report, as_json)


@imports.command()
def repository(
    folder: Annotated[Path, typer.Argument(help="A local clone.")],
    terms_type: TermsType = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """The history in an Open Terms Archive versions repository."""
    from letrachica.importing import import_repository

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        report = import_repository(settings, folder, terms_type, progress)
    _tell(report, as_json)


@imports.command()
def dataset(
    path: Annotated[Path, typer.Argument(help="The ZIP file, or its unpacked folder.")],
    terms_type: TermsType = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """The history in an Open Terms Archive dataset."""
    from letrachica.importing import import_dataset

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        report = import_dataset(settings, path, terms_type, progress)
    _tell(report, as_json)


@imports.command()
def warc(
    files: Annotated[list[Path], typer.Argument(help="WARC files, compressed or not.")],
    url: Annotated[str | None, typer.Option(help="Take only the captures of this address.")] = None,
    company: Annotated[str | None, typer.Option(help="Whose terms those are, if the site does not tell.")] = None,
    selector: Selector = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """The terms pages captured in WARC files."""
    from letrachica.importing import import_warc

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        report = import_warc(settings, files, merchant=company, url=url, selector=selector, progress=progress)
    _tell(report, as_json)


@imports.command()
def file(
    path: Annotated[Path, typer.Argument(help="HTML, PDF, DOCX, Markdown or text.")],
    company: Annotated[str, typer.Option(help="Its slug, name or address.")],
    day: Annotated[str, typer.Option("--date", metavar="DAY", help="When it read so.")],
    url: Annotated[str | None, typer.Option(help="Where it was published. Needed for a new company.")] = None,
    sector: Annotated[str, typer.Option(help="The company's sector, if it has none yet.")] = "",
    kind: Annotated[str, typer.Option(help=f"Which of its documents it is: {', '.join(KINDS)}.")] = TERMS,
    key: Annotated[str, typer.Option(help="A name that tells it from others of that kind.")] = "",
    selector: Selector = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """A saved copy of a company's terms, as the version of a given day."""
    from letrachica.importing import import_file

    settings = settings_for(db=db)
    _tell(
        import_file(settings, path, company, day, url=url, sector=sector, kind=kind, key=key, selector=selector),
        as_json,
    )


@imports.command()
def table(
    path: Annotated[Path, typer.Argument(help="CSV or XLSX: file, company, date, and optionally url, sector, kind.")],
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Many saved copies, one for each row of a table."""
    from letrachica.importing import import_table

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        report = import_table(settings, path, progress)
    _tell(report, as_json)


def _tell(report: "ImportReport", as_json: bool) -> None:
    if as_json:
        print_json([report])
    else:
        for label, lines in (("note", report.notes), ("skipped", report.skipped)):
            for line in lines[:MOST_LINES]:
                notice(f"{label}: {line}")
            if len(lines) > MOST_LINES:
                notice(f"{label}: and {len(lines) - MOST_LINES} more, which --json lists")
        counts = {
            "versions added": report.versions,
            "merchants added": report.merchants,
            "pins set": report.pins,
            "already there": report.known,
            "same wording as the version before": report.same_wording,
            "held": report.held,
            "skipped": len(report.skipped),
        }
        print(", ".join(f"{what}: {count:,}" for what, count in counts.items() if count).capitalize() + ".")
    if report.held:
        notice("Some copies may be someone else's: `letrachica held list` shows them.")
    if report.versions:
        notice("Run `letrachica assess` to analyse the new versions.")
    elif report.pins:
        notice("Run `letrachica run` to fetch and assess their terms.")
