"""`study`."""

from pathlib import Path
from typing import Annotated

import typer

from letrachica.cli.options import RESEARCH, Db, Force, Json, progress_for, settings_for
from letrachica.cli.output import notice, print_json, print_rows

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def study(
    out: Annotated[Path | None, typer.Option(metavar="FILE.xlsx", help="Write the whole workbook.")] = None,
    date: Annotated[str | None, typer.Option(metavar="DAY", help="By default, the last day with a reading.")] = None,
    within: Annotated[
        int | None, typer.Option(metavar="DAYS", help="Leave out terms last read longer before it. By default, 365.")
    ] = None,
    merchants: Annotated[Path | None, typer.Option(metavar="FILE", help="Only the merchants of this list.")] = None,
    sector: Annotated[list[str] | None, typer.Option(help="Only this sector. Repeatable.")] = None,
    topic: Annotated[list[str] | None, typer.Option(help="A saved topic to count. By default, all of them.")] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Group by this column of your list too. Repeatable.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Draw N merchants at random, stratified by popularity.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The draw's seed. By default, 0.")] = None,
    id: Annotated[str | None, typer.Option("--id", metavar="ID", help="Give a frozen study again.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="Show the frozen studies.")] = False,
    language: Annotated[str, typer.Option(metavar="es|en", help="The workbook's.")] = "es",
    force: Force = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """The share of merchants with each kind of clause, with intervals, frozen under an id that can be cited."""
    from letrachica.research.studies import StudyRequest, list_studies, run_study

    settings = settings_for(db=db)
    if listing:
        print_rows(list_studies(settings), ["id", "frozen_at"], as_json=as_json)
        return
    request = StudyRequest(id, date, within, merchants, sector or (), topic or (), by or (), sample, seed)
    with progress_for(settings) as progress:
        rows = run_study(settings, request, out, language=language, force=force, progress=progress)
    if as_json:
        print_json(rows)
    else:
        overall = [row for row in rows if row["sector"] is None and row["by"] is None and row["sample"]]
        figures = ["merchants", "sample", "share", "low", "high"]
        print_rows([row for row in overall if row["category"]], ["category", *figures, "confirmed"], as_json=False)
        if checks := [row for row in overall if row["check"]]:
            print_rows(checks, ["check", *figures], as_json=False, title="Formal checks failed")
    if out:
        notice(f"Wrote {out}.")
