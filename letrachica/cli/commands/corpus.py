"""`letrachica corpus`: the experts' labelled clauses."""

from pathlib import Path
from typing import Annotated

import typer

from letrachica.cli.options import MODELS, Json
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
    from domain.errors import BadInput
    from letrachica.corpus import ADDRESS, NOTICE, corpus_folder, install_corpus
    from letrachica.settings import load_settings

    if source and mirror:
        raise BadInput("give --from or --mirror, not both")
    home = load_settings().home
    notice(NOTICE + "\n")
    examples = install_corpus(home, source, address=mirror or ADDRESS)
    abusive = sum(bool(example.categories) for example in examples)
    notice(f"Installed {len(examples):,} clauses, {abusive:,} of them potentially abusive, in {corpus_folder(home)}.")


@corpus.command()
def status(as_json: Json = False) -> None:
    """Count the labelled clauses that retrieval uses, by language and source."""
    from letrachica.classifiers import count_examples
    from letrachica.settings import load_settings

    print_rows(count_examples(load_settings()), ["language", "source", "clauses", "abusive"], as_json=as_json)


@corpus.command()
def remove() -> None:
    """Delete the installed corpus. Retrieval goes back to the built-in examples."""
    from letrachica.corpus import remove_corpus
    from letrachica.settings import load_settings

    notice("Removed the corpus." if remove_corpus(load_settings().home) else "The corpus is not installed.")
