"""`backfill`."""

from dataclasses import asdict
from typing import Annotated

import typer

from letrachica.cli.asking import day_of
from letrachica.cli.options import MONITOR, Db, Delay, Json, Network, progress_for, settings_for
from letrachica.cli.output import notice, print_rows

app = typer.Typer()


@app.command(rich_help_panel=MONITOR)
def backfill(
    archive: Annotated[
        str | None, typer.Option(metavar="URL", help="A Wayback-compatible archive. By default, web.archive.org.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this merchant, by name or address. Repeatable.")
    ] = None,
    density: Annotated[
        str, typer.Option(metavar="PERIOD", help="Fetch one capture a year, half-year, quarter or month; or all.")
    ] = "quarter",
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Leave out captures before this day.")] = None,
    network: Network = None,
    delay: Delay = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Take the past versions of watched documents from a web archive."""
    from letrachica.backfilling import backfill as fill

    settings, first = settings_for(db=db, network=network, delay=delay), day_of(since, "--since")
    with progress_for(settings) as progress:
        done = fill(settings, archive, only=only or (), density=density, since=first, progress=progress)
    rows = [asdict(each) for each in done]
    if not as_json:
        rows = [row | {"refused": [f"{n} {outcome}" for outcome, n in row["refused"].items()]} for row in rows]
    print_rows(rows, ["merchant", "fetched", "versions", "sightings", "held", "refused", "excluded"], as_json=as_json)
    if any(each.held for each in done):
        notice("Some texts may be a former owner's, and count nowhere: see `letrachica held list`.")
    if any(each.versions for each in done):
        notice("Run `letrachica assess` to analyse the new versions, each by the law of its day.")
