"""The `review` commands: the queue, decisions, coded samples and reviewers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from letrachica.cli.asking import (
    OnlyCategory,
    OnlyMerchant,
    Page,
    Sector,
    explained,
    local,
    print_answer,
    research,
    say,
)
from letrachica.cli.options import RESEARCH, Db, Json, settings_for
from letrachica.cli.output import notice, print_rows

if TYPE_CHECKING:
    from letrachica.reviewing.desk import Reviewing
    from storage.queries.categories import CurrentFinding
    from storage.queries.review_queue import Pending

app = typer.Typer()
review = typer.Typer(help="Confirm, dismiss or add findings. Reviews outlive re-analysis.", no_args_is_help=True)
app.add_typer(review, name="review", rich_help_panel=RESEARCH)

Finding = Annotated[str, typer.Argument(help="A finding's id, as `review queue` gives it.")]
Note = Annotated[str, typer.Option("--note", help="Why. It is published beside the finding.")]
Reviewer = Annotated[str, typer.Option("--reviewer", help="Your name, which is published too.")]
Same = Annotated[
    bool,
    typer.Option("--same-wording", help="Decide too for the companies, of --sector or all, where it awaits review."),
]
Everyone = Annotated[
    bool, typer.Option("--all-merchants", help="Bind every company that has or will have the same wording.")
]


def reviewing(db: str | None, reviewer: str = "") -> "Reviewing":
    from letrachica.reviewing.desk import Reviewing

    return Reviewing(settings_for(db=db), reviewer=reviewer)


@review.command()
def queue(
    company: OnlyMerchant = None,
    sector: Sector = None,
    category: OnlyCategory = None,
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the decisions that await, each wording once, those that release most grades first."""
    with reviewing(db) as archive:
        found = archive.queue(company, sector, category, page)
    if as_json:
        print_answer(found)
        return
    for each in found.pending.items:
        _say_pending(each)
    left = found.remaining
    say(
        f"Decisions that remain: {left.decisions}, for the grades of {left.waiting} companies; "
        f"{left.reviewed} are fully reviewed. Optional ones, on possible findings: {left.optional}."
    )
    if found.pending.more:
        notice(f"There is more: add --page {page + 1}.")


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


@review.command(
    help="Say that a finding is right. It then counts in the grade, even if a later model misses it.", name="confirm"
)
@review.command(help="Say that a finding is wrong. It then counts nowhere.", name="dismiss")
def confirm_or_dismiss(
    context: typer.Context,
    finding: Finding,
    note: Note = "",
    reviewer: Reviewer = "",
    same: Same = False,
    sector: Sector = None,
    everyone: Everyone = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    scope: dict[str, Any] = {"same_wording": same, "sector": sector, "all_merchants": everyone}
    with reviewing(db, reviewer) as archive:
        _answer(archive.decide(finding, str(context.info_name), note=note, **scope), as_json)


@review.command()
def relabel(
    finding: Finding,
    category: Annotated[str, typer.Argument(help="The right category.")],
    note: Note = "",
    reviewer: Reviewer = "",
    same: Same = False,
    sector: Sector = None,
    everyone: Everyone = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Say that a finding belongs to another category, and confirm it there."""
    scope: dict[str, Any] = {"same_wording": same, "sector": sector, "all_merchants": everyone}
    with reviewing(db, reviewer) as archive:
        _answer(archive.decide(finding, "relabel", category=category, note=note, **scope), as_json)


@review.command()
def add(
    clause: Annotated[str, typer.Argument(help="A clause's id, as `search` gives it.")],
    category: Annotated[str, typer.Argument(help="The finding's category.")],
    quote: Annotated[str, typer.Option(help="The words at fault, if not the whole clause.")] = "",
    note: Note = "",
    reviewer: Reviewer = "",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Add a finding that the analyzer missed. It counts as a confirmed one."""
    with reviewing(db, reviewer) as archive:
        _answer(archive.add(clause, category, quote=quote, note=note), as_json)


@review.command()
def undo(
    finding: Annotated[str | None, typer.Argument(help="By default, the last one that you decided.")] = None,
    reviewer: Reviewer = "",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Take back the last decision on a finding, for every company that it bound."""
    with reviewing(db, reviewer) as archive:
        action = archive.undo(finding)
    if as_json:
        print_answer(action)
    else:
        others = f" and {action.merchants - 1} more" if action.merchants > 1 else ""
        say(f"Undone: {action.decision} {action.category}, for {action.company.name}{others}.")


@review.command("note")
def leave_note(
    finding: Finding,
    text: Annotated[str, typer.Argument(help="The note.")],
    reviewer: Annotated[str, typer.Option(help="Your name.")] = "",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Leave a note for other reviewers, without deciding. It is never published."""
    with reviewing(db, reviewer) as archive:
        note = archive.note(finding, text)
    if as_json:
        print_answer(note)
    else:
        say("Noted.")


@review.command()
def sample(
    out: Annotated[Path, typer.Option(metavar="FILE.xlsx|csv", help="The sheet to write.")],
    size: Annotated[int, typer.Option(help="How many wordings.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed draws the same sample.")] = 1,
    sector: Sector = None,
    category: OnlyCategory = None,
    tier: Annotated[str | None, typer.Option(metavar="likely|possible", help="Only this tier.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that we did not write, or that was coded.")
    ] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write a random sample of distinct flagged wordings, as a sheet to code."""
    with reviewing(db) as archive:
        written = archive.sample(out, size, seed, sector=sector, category=category, tier=tier, force=force)
    if as_json:
        print_answer(written)
    else:
        say(f"{written.file}: {written.wordings} of {written.population} wordings, with seed {seed}.")
        say("Write yes, no or unsure in `code`, and your name in `coder`; then run `letrachica review import`.")


@review.command("import")
def import_codes(
    files: Annotated[list[Path], typer.Argument(help="Coded sheets, XLSX or CSV: one for each coder.")],
    reviewer: Annotated[str, typer.Option(help="Who coded a sheet that does not say.")] = "",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Take coded sheets back as reviews, and print precision and agreement."""
    with reviewing(db, reviewer) as archive:
        report = archive.import_codes(*files)
    if as_json:
        print_answer(report)
        return
    for each in report.precision:
        interval = f"95% interval {each.low:.2f} to {each.high:.2f}"
        say(f"Precision, {each.tier or 'all'}: {each.precision:.2f} ({each.right:g} of {each.wordings}; {interval}).")
    for pair in report.agreement:
        kappa = "undefined" if pair.kappa is None else f"{pair.kappa:.2f}"
        say(f"{' and '.join(pair.coders)} agree on {pair.agreement:.0%} of {pair.wordings}; Cohen's kappa {kappa}.")
    if report.uncoded:
        say(f"Left out as blank or unsure: {report.uncoded}.")
    for title, findings in (("The coders differ on", report.disputed), ("No longer in the archive", report.missing)):
        if findings:
            say("\n  ".join([f"{title}:", *findings]))


@review.command()
def reviewers(
    add: Annotated[str | None, typer.Option(metavar="NAME", help="Add a reviewer, and print their token once.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="End a reviewer's token and sign-ins.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List, add or remove the people who may review in the browser."""
    with reviewing(db) as archive:
        if remove is not None:
            archive.remove_reviewer(remove)
        if add is not None:
            row = {"name": add, "token": archive.add_reviewer(add)}
            print_rows([row], list(row), as_json=as_json)
            notice("The token is not shown again. It signs in at /entrar/.")
        else:
            rows = [{"name": name, "added_at": since} for name, since in archive.reviewers().items()]
            print_rows(rows, ["name", "added_at"], as_json=as_json)


def _answer(found: "CurrentFinding", as_json: bool) -> None:
    (print_answer if as_json else _say_finding)(found)


def _say_finding(found: "CurrentFinding") -> None:
    finding = found.finding
    verdict = explained(finding) if finding.stands else "dismissed"
    say(f"{finding.id}  {found.company.name}\n  {found.clause.text}\n  ! {verdict}\n")


def _say_pending(each: "Pending") -> None:
    others = f" and {each.merchants - 1} more (--same-wording)" if each.merchants > 1 else ""
    releases = f"; grades that hang on it alone: {each.releases}" if each.releases else ""
    say(f"{each.finding.id}  {each.company.name}{others}{releases}")
    for line in filter(None, (" › ".join(each.clause.heading), *each.context.before[-1:])):
        say(f"    {line}")
    say(f"  > {each.clause.text}\n  ! {explained(each.finding)}")
    for note in each.notes:
        say(f"  Note of {local(note.written_at)} {note.reviewer}: {note.text}")
    say()
