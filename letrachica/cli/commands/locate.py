"""Find the terms in a saved page or in a list of links."""

from pathlib import Path
from typing import Annotated

import typer

from domain.errors import BadInput
from domain.text import printable
from letrachica.cli.options import DOCUMENTS, Json
from letrachica.cli.output import notice, print_json, print_rows

app = typer.Typer()


@app.command(rich_help_panel=DOCUMENTS)
def locate(
    file: Annotated[Path | None, typer.Argument(help="A saved HTML page, such as a shop's home page.")] = None,
    url: Annotated[str | None, typer.Option(help="The address that the page was saved from.")] = None,
    links: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Judge each row of a table: columns url and optional text.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find a saved page's link to the general terms, or tell which links of a list lead to terms. No network."""
    if links and not file and not url:
        _judge(links, as_json)
    elif file and url and not links:
        _locate(file, url, as_json)
    else:
        raise BadInput("give either a saved page and --url, or --links FILE.csv")


@app.command("train-locator", hidden=True)
def train_locator(
    data: Annotated[Path, typer.Option(metavar="DIR", help="Folder of links_LANGUAGE.csv files: columns url, kind.")],
    out: Annotated[Path, typer.Option(metavar="FILE.json", help="Where to write the weights.")],
) -> None:
    """Rebuild the weights with which the locator judges addresses that hold no keyword."""
    from letrachica.checking import locating

    locating.train_locator(data, out)
    notice(f"Wrote {out}")


def _locate(file: Path, url: str, as_json: bool) -> None:
    from dataclasses import asdict

    from letrachica.checking import locating

    found = locating.locate(file, url)
    if as_json:
        print_json([found])
        return
    print(printable(f"Terms: {found.terms_url or 'no link'}\nReturns policy: {found.returns_url or 'no link'}"))
    if found.candidates:
        print_rows(map(asdict, found.candidates), ["score", "text", "url"], as_json=False, title="Candidates")


def _judge(file: Path, as_json: bool) -> None:
    from letrachica.checking import locating

    rows = []
    for link in locating.judge_links(file):
        if link.problem:
            notice(f"{file}, line {link.line}: {link.problem}")
        rows.append({"url": link.url, "is_terms": link.is_terms})
    print_rows(rows, ["is_terms", "url"], as_json=as_json)
