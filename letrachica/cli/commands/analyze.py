"""analyze."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from domain.errors import BadInput
from letrachica.cli.options import DOCUMENTS, Json, Model, Selector, settings_for
from letrachica.cli.output import print_json, printable

app = typer.Typer()


@app.command(rich_help_panel=DOCUMENTS)
def analyze(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="HTML, PDF, DOCX, Markdown or plain text.")
    ] = None,
    clauses: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Loose clauses: text, and optionally heading and as_of.")
    ] = None,
    model: Model = None,
    no_rules: Annotated[bool, typer.Option("--no-rules", help="Leave the statute rules out.")] = False,
    assume_abusive: Annotated[
        bool, typer.Option("--assume-abusive", help="Skip the detector, and give each clause a category.")
    ] = False,
    language: Annotated[str | None, typer.Option(metavar="es|en", help="By default, it is detected.")] = None,
    selector: Selector = None,
    as_json: Json = False,
) -> None:
    """Flag the potentially abusive clauses of documents."""
    from letrachica.analyzers import load_analyzer
    from letrachica.analyzing import analyze_clauses, analyze_extraction, read_clauses
    from letrachica.cli.files import each_file

    if bool(files) == bool(clauses):
        raise BadInput("give either files or --clauses")
    analyzer = load_analyzer(settings_for(model=model), rules=not no_rules)
    if clauses:
        loose = read_clauses(clauses)
        rows = analyze_clauses(analyzer, loose, language=language, assume_abusive=assume_abusive)
        if as_json:
            print_json(rows)
        else:
            _print_findings([row | {"text": each.clause.text} for each, row in zip(loose, rows, strict=True)])
        return
    describe = partial(analyze_extraction, analyzer, language=language, assume_abusive=assume_abusive)
    for row in each_file(files or [], selector, describe):
        if as_json:
            print_json([row])
        elif "error" not in row:
            print(printable(row["file"]))
            _print_findings(row["clauses"])


def _print_findings(clauses: list[dict[str, Any]]) -> None:
    for clause in (clause for clause in clauses if clause["abusive"]):
        print(printable(f"\n{clause['text']}"))
        for finding in clause["findings"]:
            print(
                printable(f"  {finding['category']} ({finding['tier']}; {finding['article']}): {finding['rationale']}")
            )
    unread = sum(clause["status"] != "analysed" for clause in clauses)
    flagged = sum(clause["abusive"] for clause in clauses)
    print(
        f"\n{flagged} of {len(clauses)} clauses are potentially abusive" + (f"; {unread} not analysed" * bool(unread))
    )
