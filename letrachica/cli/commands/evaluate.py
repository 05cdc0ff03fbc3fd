"""`letrachica evaluate`: our systems beside the papers' figures."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from domain.errors import BadInput
from letrachica.cli.evaluate_locator import locator
from letrachica.cli.options import MODELS, Json, settings_for
from letrachica.cli.output import notice

app = typer.Typer()
group = typer.Typer(subcommand_metavar="[locator]")
group.command()(locator)
app.add_typer(group, name="evaluate", rich_help_panel=MODELS)

SYSTEM_HELP = (
    "svm, local, semantic, vote-bm25, vote-dense, vote-hybrid, vote-reranked, ollama-zero-shot, ollama-few-shot, "
    "ollama-rag or finetuned. Repeatable. By default: svm, vote-bm25, local, and those that the settings switch on."
)
CLAUSES_HELP = (
    "Your own labelled file, JSON Lines or CSV, as for `train`. Scores the analyzer in force on it or, with --system, "
    "cross-validates."
)


@group.callback(invoke_without_command=True)
def evaluate(
    context: typer.Context,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Holds the Chilean corpus, UNFAIR-ToS or both. By default, the installed one."
        ),
    ] = None,
    clauses: Annotated[Path | None, typer.Option(metavar="FILE", help=CLAUSES_HELP)] = None,
    reviews: Annotated[
        bool, typer.Option("--reviews", help="As --clauses, with the clauses that were reviewed in the archive.")
    ] = False,
    system: Annotated[list[str] | None, typer.Option(metavar="NAME", help=SYSTEM_HELP)] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORD", help="Only the tasks named so, such as dark, detection or unfair-tos. Repeatable."
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Times to train each system.")] = 3,
    finetune: Annotated[
        str | None, typer.Option(metavar="NAME", help="Fine-tune and measure this Hugging Face encoder.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the clauses when fine-tuning.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="Score this model on --clauses.")] = None,
    no_rules: Annotated[bool, typer.Option("--no-rules", help="Score --clauses without the statute rules.")] = False,
    whole_tables: Annotated[
        bool, typer.Option("--whole-tables", help="Print every published row, not just the best and the baselines.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure the detectors and classifiers beside the papers' tables, or on your own labelled clauses."""
    if context.invoked_subcommand:
        if data or clauses or reviews or system or task or finetune or model or as_json:
            raise BadInput(f"put the options after `{context.invoked_subcommand}`")
        return
    if model and (system or finetune or not (clauses or reviews)):
        raise BadInput("--model needs --clauses FILE or --reviews, and no --system, since the systems are trained anew")

    from letrachica.cli.evaluate_tables import print_task, print_task_json
    from letrachica.models import evaluation

    results = evaluation.evaluate(
        settings_for(model=model),
        data=data, clauses=clauses, reviews=reviews, systems=_names(system), tasks=_names(task), seeds=seeds,
        finetune=finetune, epochs=epochs, rules=not no_rules, progress=notice,
    )  # fmt: skip
    for _, of_task in groupby(results, key=lambda result: result.task):
        if as_json:
            print_task_json(of_task)
        else:
            print_task(list(of_task), whole_tables=whole_tables)


def _names(values: list[str] | None) -> list[str]:
    return [name for value in values or () for name in value.replace(",", " ").split()]
