"""`evaluate locator`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from letrachica.cli.options import Json, settings_for
from letrachica.cli.output import print_rows


def locator(
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="Folder with links_LANGUAGE.csv files and pages/index.csv.")
    ],
    as_json: Json = False,
) -> None:
    """Measure four ways to find terms pages, and the default, beside Braun and Matthes's figures."""
    from letrachica.checking.locating import evaluate_locator

    rows = []
    for result in evaluate_locator(data, settings_for()):
        row = {**asdict(result), "paper": result.paper}
        if not as_json:
            figures = (result.precision, result.recall, result.f1)
            ours = " / ".join(f"{figure:.3f}" for figure in figures if figure is not None)
            row["ours"] = ours if result.right is None else f"right: {result.right:.3f}"
            row["data"] = f"{result.count} {result.data}"
        rows.append(row)
    print_rows(rows, ["approach", "data", "ours", "paper", "method"], as_json=as_json, title="Precision / recall / F1")
