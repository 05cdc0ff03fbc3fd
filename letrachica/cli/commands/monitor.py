"""run, crawl and assess."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from letrachica.cli.options import (
    MONITOR,
    Browser,
    Db,
    Delay,
    Json,
    Merchants,
    Model,
    Network,
    Workers,
    progress_for,
    settings_for,
)
from letrachica.cli.output import print_json

if TYPE_CHECKING:
    from letrachica.nightly.assessing import AssessSummary
    from letrachica.nightly.crawling import CrawlSummary

app = typer.Typer()

Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Check only the first N merchants.")]
Only = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Check only this merchant, by name or address. Repeatable.")
]


@app.command(rich_help_panel=MONITOR)
def run(
    merchants: Merchants = None,
    limit: Limit = None,
    only: Only = None,
    network: Network = None,
    browser: Browser = None,
    delay: Delay = None,
    model: Model = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the report.")] = None,
    workers: Workers = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Crawl, assess, write the report and send the alerts. An empty archive starts with the shipped list."""
    from letrachica.nightly import pipeline
    from letrachica.nightly.alerting import DeliveryFailed, send_digest
    from letrachica.nightly.selection import Selection
    from letrachica.nightly.steps import Step, failed_step

    settings = settings_for(
        network=network, browser=browser, delay=delay, model=model, report_dir=out, workers=workers, db=db
    )
    try:
        with progress_for(settings) as progress:
            summary = pipeline.run(settings, Selection(merchants, only or (), limit), progress)
    except Exception as error:
        if failed_step(error) is Step.REPORT:  # the night itself is stored, so its news is owed
            with suppress(DeliveryFailed):  # it is recorded, and must not hide the first error
                send_digest(settings)
        raise
    if as_json:
        print_json([summary])
    else:
        print(describe_crawl(summary.crawl), describe_assessment(summary.assess), f"Report: {summary.report}", sep="\n")
    send_digest(settings)


@app.command(rich_help_panel=MONITOR)
def crawl(
    merchants: Merchants = None,
    limit: Limit = None,
    only: Only = None,
    network: Network = None,
    browser: Browser = None,
    delay: Delay = None,
    workers: Workers = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Check each merchant once, and store what changed."""
    from letrachica.nightly import crawling
    from letrachica.nightly.selection import Selection

    settings = settings_for(network=network, browser=browser, delay=delay, workers=workers, db=db)
    with progress_for(settings) as progress:
        summary = crawling.crawl(settings, Selection(merchants, only or (), limit), progress)
    if as_json:
        print_json([summary])
    else:
        print(describe_crawl(summary))


@app.command(rich_help_panel=MONITOR)
def assess(model: Model = None, workers: Workers = None, db: Db = None, as_json: Json = False) -> None:
    """Analyse the stored versions that the current analyzer has not seen."""
    from letrachica.nightly import pipeline

    settings = settings_for(model=model, workers=workers, db=db)
    with progress_for(settings) as progress:
        summary = pipeline.assess(settings, progress)
    if as_json:
        print_json([summary])
    else:
        print(describe_assessment(summary))


def describe_crawl(summary: "CrawlSummary") -> str:
    lines = []
    others = {f"{kind.capitalize()} documents": outcomes for kind, outcomes in summary.others.items()}
    for title, outcomes in {"Terms": summary.terms, "Returns policies": summary.returns, **others}.items():
        if outcomes or title == "Terms":
            lines.append(f"{title} checked: {sum(outcomes.values())}")
        for outcome in sorted(outcomes, key=lambda outcome: (not outcome.was_read, -outcomes[outcome])):
            lines.append(f"  {outcomes[outcome]:>6}  {outcome}" + ("" if outcome.was_read else " (could not look)"))
    return "\n".join(lines)


def describe_assessment(summary: "AssessSummary") -> str:
    pending = f"; {summary.pending} still pending" if summary.pending else ""
    return f"Versions assessed: {summary.versions}, with {summary.texts_judged} new clause texts{pending}"
