"""`retract`, and `held`: list, show, accept and reject."""

from typing import Annotated

import typer

from domain.text import printable
from letrachica.cli.options import MONITOR, Db, Json, progress_for, settings_for
from letrachica.cli.output import notice, print_json, print_rows

app, held = typer.Typer(), typer.Typer(help="Texts that may be someone else's, and wait for you.", no_args_is_help=True)
app.add_typer(held, name="held", rich_help_panel=MONITOR)

Id = Annotated[str, typer.Argument(metavar="ID", help="As `held list` gives it.")]
Reason = Annotated[str, typer.Option(help="Why, for the audit trail. It is not published.")]


@app.command(rich_help_panel=MONITOR)
def retract(
    reference: Annotated[str, typer.Argument(metavar="VERSION|MERCHANT", help="A version's id, or a merchant.")],
    reason: Reason,
    kind: Annotated[str | None, typer.Option(help="With a merchant: retract all of this document.")] = None,
    key: Annotated[str, typer.Option(help="Which one, if it has several of that kind.")] = "",
    db: Db = None,
) -> None:
    """Take a version or a whole document out of every count and page. `held accept` undoes it."""
    from letrachica.reviewing import corrections

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        ids = corrections.retract(settings, reference, reason, kind=kind, key=key, progress=progress)
    print(f"Retracted {', '.join(ids)}.")


@held.command("list")
def list_(
    decided: Annotated[bool, typer.Option("--decided", help="Also those rejected, retracted or accepted.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Each text that waits, and why."""
    from letrachica.reviewing import corrections

    rows = corrections.held(settings_for(db=db), decided=decided)
    print_rows(rows, ["id", "slug", "kind", "state", "fetched_at", "url", "reason"], as_json=as_json)


@held.command()
def show(id: Id, db: Db = None, as_json: Json = False) -> None:
    """A text, with the evidence of whose it is."""
    from letrachica.reviewing import corrections

    rows = corrections.held(settings_for(db=db), id)
    if as_json:
        print_json(rows)
        return
    row = rows[-1]
    heading = f"{row['merchant']}, {row['kind']}: {row['state']}\n{row['url']}"
    print(printable("\n\n".join([heading, "\n".join(row["evidence"]), row["title"], *row["clauses"]])))


@held.command()
def accept(id: Id, db: Db = None) -> None:
    """Make it the merchant's version. It also undoes a rejection or a retraction."""
    from letrachica.reviewing import corrections

    settings = settings_for(db=db)
    with progress_for(settings) as progress:
        slug = corrections.accept(settings, id, progress)
    print(f"Accepted for {slug}.")
    notice("Run `letrachica assess` to analyse it.")


@held.command()
def reject(id: Id, reason: Reason, db: Db = None) -> None:
    """Say that it is not the merchant's, so that it is not held again."""
    from letrachica.reviewing import corrections

    print(f"Rejected for {corrections.reject(settings_for(db=db), id, reason)}.")
