"""What the commands that question the archive share."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from domain.clock import SANTIAGO
from domain.days import parse_day
from domain.text import printable
from letrachica.cli.options import progress_for, settings_for
from letrachica.cli.output import notice, print_json, print_rows

if TYPE_CHECKING:
    from domain.grades import Grade
    from letrachica.research.queries import Research
    from storage.queries.marked import ShownFinding
    from storage.queries.paging import Paged
    from storage.queries.search import Hit

Page = Annotated[int, typer.Option("--page", help="Which page of a long answer.")]
Sector = Annotated[str | None, typer.Option("--sector", help="Only this sector.")]
OnlyMerchant = Annotated[str | None, typer.Option("--company", help="Only this company: its slug, name or address.")]
OnlyCategory = Annotated[str | None, typer.Option("--category", help="Only this category or saved topic.")]


@contextmanager
def research(db: str | None) -> Iterator["Research"]:
    from letrachica.research.queries import Research

    settings = settings_for(db=db)
    with progress_for(settings) as progress, Research(settings, progress=progress) as opened:
        yield opened


def print_answer(answer: object) -> None:
    """The very object that the API gives, on one line."""
    from letrachica.research.queries import as_plain

    print_json([as_plain(answer)])


def print_table(title: str, rows: Iterable[Mapping[str, Any]]) -> None:
    shown = list(rows)
    say(title)
    print_rows(shown, list(shown[0]) if shown else [], as_json=False)


def print_entries(title: str, entries: Iterable[tuple[str, str]], paged: "Paged[Any]") -> None:
    """A line and a passage for each. A table would cut quotations and addresses in mid-word."""
    say(title)
    for line, passage in entries:
        say(f"\n{line}" + (f"\n  {passage}" if passage else ""))
    if not paged.items:
        say("  None.")
    if paged.more:
        notice(f"There is more: add --page {paged.page + 1}.")


def print_hits(title: str, hits: "Paged[Hit]") -> None:
    entries = (
        (
            f"[{hit.places[0].clause}] {hit.places[0].company.name}"
            + (f" and {hit.companies - 1} more" if hit.companies > 1 else ""),
            hit.text,
        )
        for hit in hits.items
    )
    print_entries(title, entries, hits)


def explained(finding: "ShownFinding") -> str:
    """No finding is shown without its article and its reason."""
    state = "confirmed" if finding.review else f"{finding.tier}, not reviewed"
    return f"potentially abusive: {finding.category} ({state}); {finding.article}. {finding.reason_en}"


def day_of(typed: str | None, option: str) -> date | None:
    return None if typed is None else parse_day(typed, option)


def graded(grade: "Grade") -> str:
    return f"{grade.letter} (provisional)" if grade.provisional else grade.letter


def say(line: str = "") -> None:
    print(printable(line))


def local(moment: datetime | None) -> str:
    return f"{moment.astimezone(SANTIAGO):%Y-%m-%d %H:%M}" if moment else "never"
