"""Train a model, or rebuild the shipped ones."""

from pathlib import Path
from typing import Annotated

import typer

from letrachica.cli.options import MODELS, settings_for
from letrachica.cli.output import notice

app = typer.Typer()


@app.command(rich_help_panel=MODELS)
def train(
    clauses: Annotated[
        Path,
        typer.Option(metavar="FILE", help="JSON Lines or CSV: text, categories (none means fair), optional company."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder, or a model to replace.")],
    with_builtin: Annotated[
        bool, typer.Option("--with-builtin", help="Build on the shipped model. A worse result is not written.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Write it even if it is worse than the shipped one.")] = False,
    semantic: Annotated[
        bool | None,
        typer.Option("--semantic/--no-semantic", help="Use sentence embeddings too, unless --with-builtin."),
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="By default, told from the clauses.")] = None,
    finetune: Annotated[
        str | None, typer.Option(metavar="NAME", help="Fine-tune this Hugging Face encoder, which then judges alone.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the clauses when fine-tuning.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Draws the folds, and seeds fine-tuning.")] = 0,
) -> None:
    """Train a model on your own labelled clauses, for `analyze --model`."""
    from detector.calibration import ENOUGH_ROWS
    from letrachica.models import training

    settings = settings_for(semantic=semantic)
    rows = training.read_labelled(clauses)
    detector = training.train(
        settings, rows, out,
        with_builtin=with_builtin, language=language, finetune=finetune, epochs=epochs, seed=seed, force=force,
        progress=notice,
    )  # fmt: skip
    abusive = sum(bool(row.categories) for row in rows)
    notice(
        f"Wrote {out}: {len(detector.categories)} categories in {', '.join(detector.languages)}, "
        f"from {len(rows)} clauses ({abusive} abusive){' and the shipped model' if with_builtin else ''}."
    )
    if abusive == len(rows) and not with_builtin:
        notice(
            "It has seen no fair clause, so it can name categories (--assume-abusive) but not tell fair from abusive."
        )
    elif min(abusive, len(rows) - abusive) < ENOUGH_ROWS and not with_builtin:
        notice(f"With fewer than {ENOUGH_ROWS} abusive or fair clauses its scores are rough; try --with-builtin.")


@app.command("rebuild-models", hidden=True)
def rebuild_models(
    corpus: Annotated[
        Path, typer.Option(metavar="DIR", help="Holds terms/, twins.jsonl, the Chilean corpus and UNFAIR-ToS.")
    ],
    work: Annotated[Path, typer.Option(metavar="DIR", help="Keeps each step's result, so that a run can be resumed.")],
) -> None:
    """Rebuild the shipped models and the combiner, in place in this checkout."""
    from letrachica.models.rebuild_models import rebuild

    rebuild(corpus, work, progress=notice)
