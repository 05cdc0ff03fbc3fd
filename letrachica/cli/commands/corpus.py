"""`letrachica corpus`: the experts' labelled clauses."""

from pathlib import Path
from typing import Annotated

import typer

from domain.errors import BadInput
from letrachica.cli.options import MODELS, Json, settings_for
from letrachica.cli.output import notice, print_rows

app = typer.Typer()
corpus = typer.Typer(help="Add the experts' labelled clauses to retrieval and to `evaluate`.", no_args_is_help=True)
app.add_typer(corpus, name="corpus", rich_help_panel=MODELS)


@corpus.command()
def install(
    source: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="A copy of the corpus, or a clone of its repository.")
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Another address that serves the same six files.")
    ] = None,
) -> None:
    """Show the credit and the licence note, then download the corpus and verify its checksums."""
    from letrachica.models.corpus import ADDRESS, NOTICE, corpus_folder, install_corpus

    if source and mirror:
        raise BadInput("give --from or --mirror, not both")
    home = settings_for().home
    notice(NOTICE + "\n")
    examples = install_corpus(home, source, address=mirror or ADDRESS)
    abusive = sum(bool(example.categories) for example in examples)
    notice(f"Installed {len(examples):,} clauses, {abusive:,} of them potentially abusive, in {corpus_folder(home)}.")


@corpus.command()
def status(as_json: Json = False) -> None:
    """Count the labelled clauses that retrieval uses, by language and source."""
    from letrachica.models.classifiers import count_examples

    print_rows(count_examples(settings_for()), ["language", "source", "clauses", "abusive"], as_json=as_json)


@corpus.command()
def remove() -> None:
    """Delete the installed corpus. Retrieval goes back to the built-in examples."""
    from letrachica.models.corpus import remove_corpus

    notice("Removed the corpus." if remove_corpus(settings_for().home) else "The corpus is not installed.")
