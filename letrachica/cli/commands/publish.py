"""`report`, `serve` and `withhold`."""

from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from domain.errors import BadInput
from letrachica.cli.options import MONITOR, RESEARCH, Db, Force, progress_for, settings_for

app = typer.Typer()


class Language(StrEnum):
    ES = "es"
    EN = "en"


@app.command(rich_help_panel=MONITOR)
def report(
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="The site's folder, by default `report` in the home; or with --company, a .pdf or .html file.",
        ),
    ] = None,
    company: Annotated[str | None, typer.Option(help="Write only this company's report, in one file.")] = None,
    language: Annotated[Language | None, typer.Option(help="Of a company's report. By default, Spanish.")] = None,
    force: Force = False,
    db: Db = None,
) -> None:
    """Write the archive as a static site, rewriting only what changed; or one company's report."""
    from domain.merchants import slugify
    from letrachica.nightly.steps import Step, watching
    from letrachica.publishing import site

    settings = settings_for(db=db)
    if company:
        print(
            site.merchant_report(
                company, out or f"{slugify(company)}.pdf", language or Language.ES, settings, force=force
            )
        )
        return
    if language:
        raise BadInput("--language goes with --company; the site is in Spanish, with English under en/")
    # The night's own site: writing it mends a night that could not.
    step = nullcontext() if out else watching(settings, Step.REPORT)
    with progress_for(settings) as progress, step:
        index = site.report(settings, out, progress, force=force)
    print(index)


@app.command(rich_help_panel=RESEARCH)
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on. By default, loopback.")] = None,
    port: Annotated[int | None, typer.Option(help="By default, 8000.")] = None,
    db: Db = None,
) -> None:
    """Serve the pages, the search and the JSON API."""
    from letrachica.publishing import serving

    settings = settings_for(db=db, host=host, port=port)
    with progress_for(settings) as progress:
        serving.serve(settings, progress)


@app.command(rich_help_panel=RESEARCH)
def withhold(
    company: Annotated[str | None, typer.Argument(help="Its slug, name or address. Without it, list them.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Publish it again.")] = False,
    db: Db = None,
) -> None:
    """Keep a merchant out of the pages, the static site, feeds, digests and exports. It is still checked."""
    from letrachica.publishing import site

    settings = settings_for(db=db)
    if company is not None:
        with progress_for(settings) as progress:
            slug = site.withhold(company, not undo, settings, progress)
        print(f"{slug} is {'published again' if undo else 'withheld'}.")
    elif undo:
        raise BadInput("--undo needs the company to publish again")
    else:
        print("\n".join(site.withheld(settings)) or "No merchant is withheld.")
