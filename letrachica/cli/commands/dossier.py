"""The `dossier` command, and the `reply` commands that follow it up."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from domain.errors import BadInput
from letrachica.cli.asking import local, print_answer, say
from letrachica.cli.commands.review import reviewing
from letrachica.cli.options import RESEARCH, Db, Json, settings_for
from letrachica.cli.output import notice

if TYPE_CHECKING:
    from storage.queries.review_replies import FollowUp

app = typer.Typer()
reply = typer.Typer(help="Record that a company was told, publish its answer and follow up.", no_args_is_help=True)
app.add_typer(reply, name="reply", rich_help_panel=RESEARCH)

Merchant = Annotated[str, typer.Argument(help="The company's slug, name or address.")]
Day = Annotated[str | None, typer.Option("--date", help="The day. By default, today.")]
Findings = Annotated[list[str] | None, typer.Option("--finding", help="Only this finding; repeat it for several.")]


@app.command(rich_help_panel=RESEARCH)
def dossier(
    merchant: Merchant,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The file to write.")],
    english: Annotated[
        bool, typer.Option("--english", help="Give the report in English; letters stay Spanish.")
    ] = False,
    with_saved_files: Annotated[
        bool,
        typer.Option("--with-saved-files", help="Add the pages from `import file`, which may hold personal data."),
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that we did not write.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write the case against one company: a report, a letter, a complaint to SERNAC and the raw pages."""
    from letrachica.advocacy.dossiers import write_dossier

    language = "en" if english else "es"
    written = write_dossier(
        settings_for(db=db), merchant, out, language, with_saved_files=with_saved_files, force=force
    )
    if as_json:
        print_answer(written)
    else:
        say(f"{written.file}: {written.clauses} clauses of {written.company}, and {written.pages} raw pages.")
        say(f"Fingerprint: {written.fingerprint}")
    if written.unreviewed:
        notice(
            f"warning: {written.unreviewed} clauses are marked as unreviewed; see `letrachica review queue --company`"
        )
    if written.pages_left_out:
        notice(f"{written.pages_left_out} saved pages are there as hashes only; --with-saved-files adds them.")


@reply.command()
def told(merchant: Merchant, day: Day = None, findings: Findings = None, db: Db = None, as_json: Json = False) -> None:
    """Record that a company was told of the findings that count."""
    with reviewing(db) as archive:
        _print(archive.told(merchant, day, findings or ()), as_json)


@reply.command()
def answer(
    merchant: Merchant,
    text: Annotated[str | None, typer.Argument(help="The answer, word for word.")] = None,
    file: Annotated[Path | None, typer.Option(metavar="FILE.txt", help="Read the answer from a text file.")] = None,
    day: Day = None,
    findings: Findings = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Publish a company's answer beside the findings that it was told of."""
    if (text is None) == (file is None):
        raise BadInput("give either the answer or --file")
    with reviewing(db) as archive:
        _print(archive.answered(merchant, file or str(text), day, findings or ()), as_json)


@reply.command("list")
def list_replies(
    merchant: Annotated[str | None, typer.Argument(help="By default, every company.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List what companies were told and answered, and whether each clause then changed."""
    with reviewing(db) as archive:
        _print(archive.replies(merchant), as_json)


@reply.command()
def forget(merchant: Merchant, findings: Findings = None, db: Db = None, as_json: Json = False) -> None:
    """Delete a company's notices and answers that were recorded by mistake."""
    with reviewing(db) as archive:
        archive.forget_replies(merchant, findings or ())
        _print(archive.replies(merchant), as_json)


def _print(follow_ups: list["FollowUp"], as_json: bool) -> None:
    for each in follow_ups:
        if as_json:
            print_answer(each)
            continue
        told = f"Told on {each.reply.told_on}. " if each.reply.told_on else ""
        answered = f"Answered on {each.reply.answered_on}: {each.reply.answer}" if each.reply.answer else "No answer."
        seen = f"seen {local(each.changed_in.fetched_at)}" if each.changed_in else f"last read {local(each.read_at)}"
        say(f"{each.finding}  {each.company.name}\n  {each.quote}\n  {told}{answered}\n  {each.sequel}; {seen}.\n")
    if not follow_ups:
        notice("No notice or answer is recorded.")
