"""The `analyze` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from domain.errors import BadInput
from letrachica.cli.options import DOCUMENTS, Browser, Delay, Json, Model, Network, Selector, settings_for
from letrachica.cli.output import notice, print_json

app = typer.Typer()


@app.command(rich_help_panel=DOCUMENTS)
def analyze(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE|URL]...", help="HTML, PDF, DOCX, Markdown or plain text; or https://… of any page of a shop."
        ),
    ] = None,
    clauses: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="JSON Lines or CSV of loose clauses: text, and optionally heading, as_of and sector."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html|pdf", help="Write one document's report instead of a summary.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --out replace a file that we did not write.")] = False,
    english: Annotated[bool, typer.Option("--english", help="Give the summary or the report in English.")] = False,
    model: Model = None,
    no_rules: Annotated[bool, typer.Option("--no-rules", help="Leave the statute rules out.")] = False,
    assume_abusive: Annotated[
        bool, typer.Option("--assume-abusive", help="Skip the detector, and give each clause a category.")
    ] = False,
    language: Annotated[
        str | None, typer.Option(metavar="es|en", help="The text's language. By default, it is detected.")
    ] = None,
    sector: Annotated[
        str | None, typer.Option(help="The seller's sector, since some trades have exceptions in law.")
    ] = None,
    selector: Selector = None,
    network: Network = None,
    browser: Browser = None,
    delay: Delay = None,
    as_json: Json = False,
) -> None:
    """Flag the potentially abusive clauses of files or of a site's terms. Nothing goes into the archive."""
    from letrachica.checking.analyzing import judge_clauses, read_clauses
    from letrachica.checking.documents import CheckedDocument, check_document, is_address, write_report
    from letrachica.checking.files import describe_verdict
    from letrachica.cli.analyze_summary import Summary
    from letrachica.cli.files import each_source
    from letrachica.models.analyzers import load_analyzer
    from storage.own_files import require_replaceable

    sources, spoken = sources or [], "en" if english else "es"
    _check_usage(sources, clauses, out, language)
    uncached = False if any(map(is_address, sources)) else None
    settings = settings_for(model=model, network=network, browser=browser, delay=delay, cache_texts=uncached)
    if out:
        require_replaceable(settings.home, out, force=force)
    loose = read_clauses(clauses) if clauses else []
    analyzer, language = load_analyzer(settings, rules=not no_rules), language and language.lower()
    if clauses:
        verdicts = judge_clauses(analyzer, loose, language=language, sector=sector, assume_abusive=assume_abusive)
        if as_json:
            print_json(map(describe_verdict, verdicts))
        else:
            Summary(spoken).loose_clauses([each.clause for each in loose], verdicts)
        return
    check = partial(
        check_document,
        settings,
        analyzer,
        selector=selector,
        language=language,
        sector=sector,
        assume_abusive=assume_abusive,
    )
    for result in each_source(sources, check):
        if as_json:
            print_json([result.described() if isinstance(result, CheckedDocument) else result])
        if isinstance(result, CheckedDocument) and out:
            write_report(settings, result, out, spoken, force=force)
            notice(f"Report: {out}")
        elif isinstance(result, CheckedDocument) and not as_json:
            Summary(spoken).document(result)


def _check_usage(sources: list[str], clauses: Path | None, out: Path | None, language: str | None) -> None:
    from domain.merchants import web_address
    from letrachica.checking.documents import is_address
    from letrachica.cli.files import require_files

    if bool(sources) == bool(clauses):
        raise BadInput("give either files and addresses, or --clauses")
    if out and len(sources) != 1:
        raise BadInput("--out writes the report of one file or one address")
    if out and out.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise BadInput(f"{out}: a report's name must end in .html or .pdf")
    if out and out.resolve() == Path(sources[0]).resolve():
        raise BadInput(f"--out would overwrite {out}, the file to analyse")
    if language and not (len(language) == 2 and language.isalpha()):
        raise BadInput(f"--language is {language!r}; give a two-letter code, such as es or en")
    for address in filter(is_address, sources):
        web_address(address)
    require_files([Path(each) for each in sources if not is_address(each)], " (a site's address begins with https://)")
