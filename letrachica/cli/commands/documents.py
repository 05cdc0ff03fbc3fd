"""extract and diff."""

from pathlib import Path
from typing import Annotated

import typer

from domain.text import printable
from letrachica.cli.options import DOCUMENTS, Json, Selector
from letrachica.cli.output import print_json

app = typer.Typer()


@app.command(rich_help_panel=DOCUMENTS)
def extract(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="HTML, PDF, DOCX, Markdown, text or a scan.")],
    selector: Selector = None,
    as_json: Json = False,
) -> None:
    """Cut documents into clauses, and tell whether each one is terms."""
    from letrachica.checking.files import describe_extraction
    from letrachica.cli.files import each_file

    rows = each_file(files, selector, describe_extraction)
    if as_json:
        print_json(rows)
        return
    for row in (row for row in rows if "error" not in row):
        print(printable(f"{row['file']}: {row['kind']}, {row['language']}, {len(row['clauses'])} clauses"))
        if row["gaps"]:
            print(f"Not read whole: {', '.join(row['gaps'])}.")
        if row["ocr"]:
            print("Read from images (OCR), so a word may be wrong.")
        heading = ""
        for clause in row["clauses"]:
            if clause["heading"] != heading:
                heading = clause["heading"]
                print(printable(f"\n# {heading}"))
            print("\n" + printable(f"{clause['number']} {clause['text']}".strip()))


@app.command(rich_help_panel=DOCUMENTS)
def diff(
    old: Annotated[Path, typer.Argument(help="The earlier document.")],
    new: Annotated[Path, typer.Argument(help="The later document.")],
    as_json: Json = False,
) -> None:
    """Compare two documents clause by clause."""
    from letrachica.checking.files import diff_files

    difference = diff_files(old, new)
    if as_json:
        print_json([difference])
        return
    print("The wording changed." if difference["material"] else "The wording is the same.")
    for change in difference["changes"]:
        headings = dict.fromkeys(filter(None, (change["heading_before"], change["heading_after"])))
        kind = change["kind"] + ("" if change["material"] else " (not material)")
        print(printable(f"\n{kind}: {' → '.join(headings)}".rstrip(": ")))
        for sign, text in (("-", change["before"]), ("+", change["after"])):
            if text:
                print(printable(f"{sign} {text}"))
