"""schedule, worker, status and doctor."""

import logging
from contextlib import suppress
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from domain.errors import LetraChicaError
from letrachica.cli.options import OPERATE, Browser, Db, Delay, Json, Merchants, Network, Workers, settings_for
from letrachica.cli.output import print_json, print_rows

app = typer.Typer()


class Queue(StrEnum):
    CRAWL = "crawl"
    ASSESS = "assess"


@app.command(rich_help_panel=OPERATE)
def schedule(
    at: Annotated[str | None, typer.Option(metavar="HH:MM", help="Santiago's time. By default, 03:00.")] = None,
    merchants: Merchants = None,
    network: Network = None,
    browser: Browser = None,
    delay: Delay = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the report.")] = None,
    workers: Workers = None,
    db: Db = None,
) -> None:
    """Run the night, the alerts and a backup every night, starting with a night that was missed."""
    flags = {"network": network, "browser": browser, "delay": delay, "workers": workers, "db": db}
    with suppress(KeyboardInterrupt):
        settings = settings_for(timed_logs=True, night_at=at, merchants=merchants, report_dir=out, **flags)
        from letrachica.operations import scheduling

        scheduling.schedule(settings)
    logging.getLogger("letrachica").info("Stopped.")


@app.command(rich_help_panel=OPERATE)
def worker(
    queue: Annotated[list[Queue] | None, typer.Option(help="Take only crawl or only assess jobs.")] = None,
    db: Db = None,
) -> None:
    """Take crawl and analysis batches from a run with `--workers`, on any machine that reaches its PostgreSQL."""
    with suppress(KeyboardInterrupt):
        from letrachica.nightly.workers.worker import work

        work(settings_for(timed_logs=True, db=db), [name.value for name in queue or ()])


@app.command(rich_help_panel=OPERATE)
def status(db: Db = None, as_json: Json = False) -> None:
    """Newly failing merchants, coverage and the last nights. Fails if the last night failed, is missing or is odd."""
    from letrachica.archives import open_archive
    from letrachica.nightly.alerting import destinations_of
    from letrachica.operations.status import FAILING_SHOWN, status_of

    settings = settings_for(db=db)
    with open_archive(settings) as archive:
        found = status_of(archive, destinations_of(settings))
    if as_json:
        print_json([found])
    else:
        print(f"Archive: {archive.name}")
        for title, documents in (("Newly failing", found.newly_failing), ("Recovered", found.recovered)):
            if documents:
                rows = map(asdict, documents[:FAILING_SHOWN])
                print_rows(
                    rows, ["slug", "kind", "outcome", "detail"], as_json=False, title=f"{title}: {len(documents)}"
                )
        if found.still_failing:
            print(f"Failing since earlier nights: {found.still_failing}. `letrachica merchant list` names them.")
        print(
            "Terms stored for {merchants_with_terms} of {merchants} merchants; {merchants_failing} failing. "
            "{versions} versions, {versions_pending} waiting for analysis.".format(**found.totals)
        )
        if held := found.totals["texts_held"]:
            print(f"Texts held until you say whose they are: {held}.")
        if found.nights:
            nights = [asdict(night) | {"changed": night.outcomes.get("changed", 0)} for night in found.nights]
            columns = ["started_at", "finished_at", "merchants", "read", "changed", "partial"]
            print_rows(nights, columns, as_json=False, title="Last runs")
    if found.problems:
        raise LetraChicaError("; ".join(found.problems))


@app.command(rich_help_panel=OPERATE)
def doctor(db: Db = None, as_json: Json = False) -> None:
    """What this installation lacks, and how to get it. Fails if the settings need something that is missing."""
    from letrachica.operations.doctor import diagnose

    found = diagnose(settings_for(db=db))
    print_rows(map(asdict, found), ["check", "state", "detail"], as_json=as_json)
    if missing := [diagnosis.check for diagnosis in found if diagnosis.state == "missing"]:
        raise LetraChicaError(f"needs attention: {', '.join(missing)}")
