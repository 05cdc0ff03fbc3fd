"""Questions about the market: `movements`, `trend`, `before-after`, `topic`, `ranking` and `night`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from domain.days import parse_day
from domain.errors import BadInput
from letrachica.cli.asking import (
    Page,
    Sector,
    day_of,
    graded,
    local,
    print_answer,
    print_entries,
    print_hits,
    print_table,
    research,
    say,
)
from letrachica.cli.options import RESEARCH, Db, Json
from letrachica.cli.output import print_rows

if TYPE_CHECKING:
    from storage.queries.trends import Point
    from storage.queries.versions import Version

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def movements(
    category: Annotated[
        str, typer.Argument(help="A category's slug or words of its name, such as arbitraje; or a topic.")
    ],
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
    entries = (
        (
            f"{move.version.company.name} {'added' if move.added else 'dropped'} it between "
            f"{local(move.version.changed_after)} and {local(move.version.fetched_at)}"
            + ("" if answer.topic else f" ({_state(move.confirmed)})"),
            move.quote,
        )
        for move in answer.moves.items
    )
    subject = answer.category.slug if answer.category else category
    title = f"{subject} in {answer.year}: {answer.added} added it, {answer.dropped} dropped it"
    print_entries(title, entries, answer.moves)


@app.command(rich_help_panel=RESEARCH)
def trend(
    category: Annotated[str, typer.Argument(help="A category, such as legal-guarantee; a topic; or `any`.")] = "any",
    sector: Sector = None,
    by_sector: Annotated[bool, typer.Option("--by-sector", help="Also each sector's series.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """The share of companies that have a category of clause or a topic, month by month."""
    with research(db) as archive:
        answer = archive.trend(category, sector)
    if as_json:
        print_answer(answer)
        return
    for series in answer.sectors if sector else (answer.overall, *answer.sectors) if by_sector else (answer.overall,):
        name = "All sectors" if series.sector is None else series.sector or "No sector"
        print_table(name + ("" if series.ranked else " (too few companies to rank)"), map(_month, series.points))
    missed, nights = (sum(getattr(month, name) for month in answer.coverage) for name in ("not_covered", "nights"))
    say(f"Nights not covered: {missed} of {nights}")
    for law in answer.law_dates:
        say(f"The law changed on {law.day}. {law.name_en}")


@app.command(rich_help_panel=RESEARCH)
def before_after(
    category: Annotated[str, typer.Argument(help="A category, such as legal-guarantee; a topic; or `any`.")] = "any",
    day: Annotated[str, typer.Option(metavar="DATE", help="The default began the six-month guarantee.")] = "2022-03-24",
    within: Annotated[int, typer.Option(metavar="DAYS", help="How old the copy before the day may be.")] = 365,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Leave out readings after this day.")] = None,
    sector: Sector = None,
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """The same companies before and after a day: who dropped a category or a topic, and who still has it."""
    with research(db) as archive:
        answer = archive.before_after(category, parse_day(day, "--day"), sector, within, day_of(until, "--until"), page)
    if as_json:
        print_answer(answer)
        return
    say(f"Companies seen before and after {answer.day}: {answer.companies}")
    if counts := answer.counts:
        say(f"Had it before: {counts.before}. Have it after: {counts.after}.")
        say(", ".join(f"{course}: {number}" for course, number in counts.courses.items()))
    entries = (
        (
            f"{each.company.name}: {each.course}, seen on {each.seen_before} and in {each.seen_after}"
            + ("" if answer.topic else f"; potentially abusive ({_state(each.confirmed)})"),
            each.quote,
        )
        for each in answer.named.items
    )
    print_entries("\nWho has it, and who had it", entries, answer.named)


@app.command(rich_help_panel=RESEARCH)
def topic(
    name: Annotated[str | None, typer.Argument(help="The topic's name. Without it, list them.")] = None,
    query: Annotated[
        str | None, typer.Argument(help='In quotes, a search to save: words, "phrases", OR, (groups) and -exclusions.')
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Forget the topic.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the query that is saved under this name.")] = False,
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Save a search as a topic, which then works wherever a category does; or show one."""
    if remove and (name is None or query is not None):
        raise BadInput("--remove takes a topic's name, and no query")
    with research(db) as archive:
        if name is None:
            print_rows(list(map(asdict, archive.topics())), ["slug", "name", "query"], as_json=as_json)
        elif remove:
            gone = archive.remove_topic(name)
            print_answer(gone) if as_json else say(f"Removed {gone.slug}, which was: {gone.query}")
        else:
            answer = archive.topic(name if query is None else archive.save_topic(name, query, force=force).slug, page)
            title = f"{answer.topic.slug}: {answer.topic.query}\nCompanies that have it now: {answer.companies}"
            print_answer(answer) if as_json else print_hits(title, answer.clauses)


@app.command(rich_help_panel=RESEARCH)
def ranking(sector: Sector = None, page: Page = 1, db: Db = None, as_json: Json = False) -> None:
    """The worst companies of a sector, and why."""
    with research(db) as archive:
        answer = archive.ranking(sector, page)
    if as_json:
        print_answer(answer)
        return
    entries = (
        (f"{graded(each.grade)}  {each.company.name}, points: {each.grade.points}", ", ".join(each.grade.categories))
        if each.grade
        else (f"-  {each.company.name}: {each.status}", "")
        for each in answer.companies.items
    )
    title = f"{answer.sector or 'All companies'}, the worst first, with their kinds of potentially abusive clause"
    print_entries(title, entries, answer.companies)


@app.command(rich_help_panel=RESEARCH)
def night(
    day: Annotated[str | None, typer.Argument(help="By default, the last night.")] = None,
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """What got worse on a night, and which sites we could not check."""
    with research(db) as archive:
        answer = archive.night(day_of(day, "the day"), page)
    if as_json:
        print_answer(answer)
        return
    if answer.night is None:
        say("Nothing has been checked yet.")
        return
    counts = f"{answer.read} read, {answer.not_read} not read, {answer.not_tried} not tried; {answer.worse} got worse"
    counts += f", {answer.flagged_edited} edited a flagged clause" if answer.flagged_edited else ""
    say(f"Night of {answer.night}{'' if answer.finished else ' (not finished)'}: {counts}\n")
    print_entries("What changed", map(_change, answer.changes.items), answer.changes)
    failures = ((f"{each.company.name}, {each.kind}: {each.outcome}", each.detail) for each in answer.failures.items)
    print_entries("\nWhat we could not check", failures, answer.failures)


def _month(point: "Point") -> dict[str, object]:
    share = "" if point.share is None else f"{point.share:.0%}"
    moved = {cause: getattr(point, cause) for cause in ("added", "dropped", "entered", "left", "technical")}
    return {"month": point.month, "flagged": f"{point.flagged}/{point.companies}", "share": share, **moved}


def _change(version: "Version") -> tuple[str, str]:
    line = f"{version.company.name}: {version.effect}"
    if flagged := version.gained + version.kept:
        line += f"; potentially abusive: {', '.join(flagged)} ({_state(version.confirmed)})"
    if version.lost:
        line += f"; took out: {', '.join(version.lost)}"
    return line, version.quote


def _state(confirmed: bool) -> str:
    return "confirmed" if confirmed else "not reviewed"
