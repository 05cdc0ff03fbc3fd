"""`discover`."""

from collections import Counter
from typing import Annotated

import typer

from letrachica.cli.options import MONITOR, Browser, Db, Delay, Json, Network, Workers, progress_for, settings_for
from letrachica.cli.output import notice, print_json

app = typer.Typer()


@app.command(rich_help_panel=MONITOR)
def discover(
    lists: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE|crux|osm|tranco]...", help="Lists of sites. By default, CrUX's for Chile."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Visit only N sites, the most popular first.")
    ] = None,
    network: Network = None,
    browser: Browser = None,
    delay: Delay = None,
    workers: Workers = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Find the sites that sell to consumers in Chile, and watch them from the next night."""
    from letrachica.discovery import discovering

    settings = settings_for(network=network, browser=browser, delay=delay, workers=workers, db=db)
    with progress_for(settings) as progress:
        found = discovering.discover(settings, lists or (), limit, progress)
    if as_json:
        print_json(found.rows())
        return
    verdicts = Counter(row["verdict"] or "not visited yet" for row in found.rows())
    print(f"Sites listed: {verdicts.total()}; visited now: {found.visited}")
    for verdict, count in verdicts.most_common():
        print(f"  {count:>7}  {verdict}")
    if verdicts["doubtful"]:
        notice("Decide the doubtful ones with `letrachica serve`, at /revision/decisiones/.")
