"""Questions about the market: `movements`, `trend`, `ranking` and `night`."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from letrachica.cli.asking import DAY_FORMATS, Page, Sector, print_answer, print_table, research, say
from letrachica.cli.options import RESEARCH, Db, Json

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def movements(
    category: Annotated[str, typer.Argument(help="A category, such as access-to-justice.")],
    year: Annotated[int | None, typer.Option(help="By default, this one.")] = None,
    sector: Sector = None,
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Which companies added a category of clause in a year, and which dropped it."""
    with research(db) as archive:
        answer = archive.movements(category, year, sector, page)
    if as_json:
        print_answer(answer)
        return
    rows = (
        {
            "company": move.version.company.name,
            "move": "added" if move.added else "dropped",
            "after": move.version.changed_after,
            "by": move.version.fetched_at,
            "words": move.quote,
        }
        for move in answer.moves.items
    )
    title = f"{answer.category.slug} in {answer.year}: {answer.added} added it, {answer.dropped} dropped it"
    print_table(title, rows, answer.moves)


@app.command(rich_help_panel=RESEARCH)
def trend(
    category: Annotated[str, typer.Argument(help="A category, such as legal-guarantee, or `any`.")] = "any",
    sector: Sector = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """The share of each sector that has a category of clause, month by month."""
    with research(db) as archive:
        answer = archive.trend(category, sector)
    if as_json:
        print_answer(answer)
        return
    for series in answer.sectors if sector else (answer.overall, *answer.sectors):
        name = "All sectors" if series.sector is None else series.sector or "No sector"
        print_table(name + ("" if series.ranked else " (too few companies to rank)"), map(asdict, series.points))
    print_table("Nights not covered", map(asdict, answer.coverage))


@app.command(rich_help_panel=RESEARCH)
def ranking(sector: Sector = None, page: Page = 1, db: Db = None, as_json: Json = False) -> None:
    """The worst companies of a sector, and why."""
    with research(db) as archive:
        answer = archive.ranking(sector, page)
    if as_json:
        print_answer(answer)
        return
    rows = (
        {
            "company": each.company.name,
            "grade": each.grade and each.grade.letter,
            "points": each.grade and each.grade.points,
            "why": each.grade.categories if each.grade else each.status,
            "possible_findings": each.possible,
        }
        for each in answer.companies.items
    )
    print_table(f"{answer.sector or 'All companies'}, the worst first", rows, answer.companies)


@app.command(rich_help_panel=RESEARCH)
def night(
    day: Annotated[
        datetime | None, typer.Argument(formats=DAY_FORMATS, metavar="[DAY]", help="By default, the last night.")
    ] = None,
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """What got worse on a night, and which sites we could not check."""
    with research(db) as archive:
        answer = archive.night(day.date() if day else None, page)
    if as_json:
        print_answer(answer)
        return
    if answer.night is None:
        say("Nothing has been checked yet.")
        return
    counts = f"{answer.read} read, {answer.not_read} not read, {answer.not_tried} not tried; {answer.worse} got worse"
    counts += f", {answer.flagged_edited} edited a flagged clause" if answer.flagged_edited else ""
    say(f"Night of {answer.night}{'' if answer.finished else ' (not finished)'}: {counts}\n")
    changes = (
        {
            "company": version.company.name,
            "effect": version.effect,
            "findings": version.gained + version.kept,
            "lost": version.lost,
            "words": version.quote,
        }
        for version in answer.changes.items
    )
    print_table("What changed", changes, answer.changes)
    failures = (
        {
            "company": failure.company.name,
            "document": failure.kind,
            "outcome": failure.outcome,
            "detail": failure.detail,
        }
        for failure in answer.failures.items
    )
    print_table("What we could not check", failures, answer.failures)
