"""merchant: list, add, pause, move and pin."""

from typing import Annotated

import typer

from domain.kinds import KINDS, TERMS, parse_kind
from letrachica.cli.options import MONITOR, Db, Json, Selector, settings_for
from letrachica.cli.output import notice, print_rows

merchant = typer.Typer(help="List, add, pause and pin merchants.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(merchant, name="merchant", rich_help_panel=MONITOR)

Reference = Annotated[str, typer.Argument(metavar="MERCHANT", help="Its slug, name or address.")]
Home = Annotated[str, typer.Argument(help="The address of its home page.")]
Kind = Annotated[str, typer.Option(callback=parse_kind, help=f"Which document: {', '.join(KINDS)}.")]
Key = Annotated[str, typer.Option(help="A name that tells it from others of that kind. The first has none.")]


@merchant.command("list")
def list_(
    doubtful: Annotated[bool, typer.Option("--doubtful", help="Those whose terms were located with doubt.")] = False,
    missing: Annotated[bool, typer.Option("--missing", help="Those whose terms were not found.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Each document's address, how it was found and how its last check went."""
    from letrachica.merchants.editing import list_merchants

    rows = list_merchants(settings_for(db=db), doubtful=doubtful, missing=missing)
    columns = ["slug", "kind", "key", "document_url", "found_by", "confidence", "last_outcome", "paused"]
    print_rows(rows, columns, as_json=as_json)


@merchant.command()
def addresses(reference: Reference, db: Db = None, as_json: Json = False) -> None:
    """Every address that a merchant's home and documents have had."""
    from letrachica.merchants.editing import merchant_addresses

    print_rows(
        merchant_addresses(settings_for(db=db), reference), ["since", "kind", "url", "found_by"], as_json=as_json
    )


@merchant.command()
def add(
    name: Annotated[str, typer.Argument(help="Its name.")],
    url: Home,
    sector: Annotated[str, typer.Option(help="Its sector.")] = "",
    terms_url: Annotated[str | None, typer.Option(metavar="URL", help="Pin the address of its terms.")] = None,
    db: Db = None,
) -> None:
    """Add a merchant, to be checked by every run that names no list."""
    from letrachica.merchants.editing import add_merchant

    settings = settings_for(db=db)
    print(f"Added {add_merchant(settings, name, url, sector, terms_url)}.")
    if settings.merchants:
        notice(f"warning: runs check only the list in the `merchants` setting, so add it to {settings.merchants} too")


@merchant.command()
def pause(reference: Reference, db: Db = None) -> None:
    """Stop checking a merchant. Its history stays."""
    from letrachica.merchants.editing import pause_merchant

    print(f"Paused {pause_merchant(settings_for(db=db), reference)}.")


@merchant.command()
def resume(reference: Reference, db: Db = None) -> None:
    """Check a paused merchant again."""
    from letrachica.merchants.editing import pause_merchant

    print(f"Resumed {pause_merchant(settings_for(db=db), reference, paused=False)}.")


@merchant.command()
def move(reference: Reference, url: Home, db: Db = None) -> None:
    """Give a merchant a new home address, keeping its history."""
    from letrachica.merchants.editing import move_merchant

    print(f"Moved {move_merchant(settings_for(db=db), reference, url)}.")


@merchant.command()
def pin(
    reference: Reference,
    url: Annotated[str | None, typer.Argument(help="The address of the document.")] = None,
    selector: Selector = None,
    kind: Kind = TERMS,
    key: Key = "",
    db: Db = None,
) -> None:
    """Fix a document's address or the part of its page to read. A pin always wins over the locator."""
    from letrachica.merchants.editing import pin_document

    print(f"Pinned the {kind} of {pin_document(settings_for(db=db), reference, url, selector, kind, key)}.")


@merchant.command()
def unpin(reference: Reference, kind: Kind = TERMS, key: Key = "", db: Db = None) -> None:
    """Drop a pinned address and selector, and let the locator choose again."""
    from letrachica.merchants.editing import unpin_document

    print(f"Unpinned the {kind} of {unpin_document(settings_for(db=db), reference, kind, key)}.")


@merchant.command()
def merge(
    reference: Annotated[
        str | None, typer.Argument(metavar="[MERCHANT]", help="The one that stops being checked.")
    ] = None,
    into: Annotated[str | None, typer.Argument(metavar="[INTO]", help="The one that goes on.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Count two merchants as one business, keeping both histories. With no names, show the pairs that may be one."""
    from letrachica.merchants.merging import merge_merchants, proposed_merges

    if reference is None:
        print_rows(proposed_merges(settings_for(db=db)), ["merchant", "into", "evidence"], as_json=as_json)
    elif into is None:
        raise typer.BadParameter("name the merchant that goes on too")
    else:
        notice(f"Merged into {merge_merchants(settings_for(db=db), reference, into)}.")


@merchant.command()
def unmerge(reference: Reference, db: Db = None) -> None:
    """Undo a merge, and watch the merchant again."""
    from letrachica.merchants.merging import unmerge_merchant

    notice(f"{unmerge_merchant(settings_for(db=db), reference)} stands alone again.")
