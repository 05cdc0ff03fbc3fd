"""`alerts`."""

import typer

from domain.text import printable
from letrachica.cli.options import OPERATE, Db, Json, settings_for
from letrachica.cli.output import notice, print_rows

app, alerts = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(alerts, name="alerts", help="The nightly digest.", rich_help_panel=OPERATE)


@alerts.command()
def send(db: Db = None) -> None:
    """Send the last finished night's digest to each destination that has not had it."""
    from letrachica.nightly.alerting import required_destinations, send_digest

    settings = settings_for(db=db)
    required_destinations(settings)
    if not send_digest(settings):
        notice("Nothing to send: no new whole night has been finished and assessed.")


@alerts.command()
def preview(db: Db = None) -> None:
    """Print that digest without sending it."""
    from letrachica.nightly.alerting import preview_digest

    print(printable(preview_digest(settings_for(db=db))))


@alerts.command()
def test() -> None:
    """Send a short message to every destination."""
    from letrachica.nightly.alerting import try_destinations

    print(f"Delivered to {', '.join(try_destinations(settings_for()))}.")


@alerts.command()
def status(db: Db = None, as_json: Json = False) -> None:
    """Show the last attempt for each destination."""
    from letrachica.nightly.alerting import delivery_status

    rows = delivery_status(settings_for(db=db))
    print_rows(rows, ["destination", "night", "attempts", "delivered_at", "error"], as_json=as_json)
