"""`review list`, `confirm`, `dismiss` and `relabel`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from letrachica.cli.asking import OnlyCategory, OnlyMerchant, Page, explained, print_answer, research, say
from letrachica.cli.options import RESEARCH, Db, Json
from letrachica.cli.output import notice

if TYPE_CHECKING:
    from storage.queries.categories import CurrentFinding

app = typer.Typer()
review = typer.Typer(help="Confirm, dismiss or relabel findings. Reviews outlive re-analysis.", no_args_is_help=True)
app.add_typer(review, name="review", rich_help_panel=RESEARCH)

Finding = Annotated[str, typer.Argument(help="A finding's id, as `review list` gives it.")]
Note = Annotated[str, typer.Option("--note", help="Why. It is published beside the finding.")]
Reviewer = Annotated[str, typer.Option("--reviewer", help="Your name, which is published too.")]
Everyone = Annotated[bool, typer.Option("--all-merchants", help="Bind every company that has the same wording.")]


@review.command("list")
def list_findings(
    company: OnlyMerchant = None,
    category: OnlyCategory = None,
    unreviewed: Annotated[bool, typer.Option("--unreviewed", help="Only those that nobody has looked at.")] = False,
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the findings in current texts, those that count in grades first."""
    with research(db) as archive:
        found = archive.findings(company, category, unreviewed, page)
    if as_json:
        print_answer(found)
        return
    for each in found.items:
        _say_finding(each)
    notice(f"{found.total} in all." + (f" There is more: add --page {page + 1}." if found.more else ""))


@review.command()
def confirm(
    finding: Finding,
    note: Note = "",
    reviewer: Reviewer = "",
    everyone: Everyone = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Say that a finding is right. It then counts in the grade, even if a later model misses it."""
    _decide(db, as_json, finding, "confirm", note=note, reviewer=reviewer, all_merchants=everyone)


@review.command()
def dismiss(
    finding: Finding,
    note: Note = "",
    reviewer: Reviewer = "",
    everyone: Everyone = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Say that a finding is wrong. It then counts nowhere."""
    _decide(db, as_json, finding, "dismiss", note=note, reviewer=reviewer, all_merchants=everyone)


@review.command()
def relabel(
    finding: Finding,
    category: Annotated[str, typer.Argument(help="The right category.")],
    note: Note = "",
    reviewer: Reviewer = "",
    everyone: Everyone = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Say that a finding belongs to another category, and confirm it there."""
    _decide(db, as_json, finding, "relabel", category=category, note=note, reviewer=reviewer, all_merchants=everyone)


def _decide(db: str | None, as_json: bool, finding: str, decision: str, **details: Any) -> None:
    with research(db) as archive:
        reviewed = archive.review(finding, decision, **details)
    (print_answer if as_json else _say_finding)(reviewed)


def _say_finding(found: "CurrentFinding") -> None:
    finding = found.finding
    verdict = explained(finding) if finding.stands else "dismissed"
    say(f"{finding.id}  {found.company.name}\n  {found.clause.text}\n  ! {verdict}\n")
