"""The public Python API, reached as `letrachica.NAME`.

Every function with `**settings` takes any setting as a keyword, such as `db=`, `home=` or `network=`, and so do
`Research` and `Reviewing`. The others come from the environment and the settings file, as on the command line.
`load_settings` gives them as a `Settings`. Only `schedule`, `serve` and `worker` have no function.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from domain.days import parse_day
from domain.errors import BadInput, LetraChicaError
from letrachica import backfilling, importing
from letrachica.advocacy.dossiers import WrittenDossier, write_dossier
from letrachica.advocacy.verifying import verify_dossier
from letrachica.archives import open_archive
from letrachica.checking import analyzing, extension, files, locating
from letrachica.checking.documents import check_document, is_address, write_report
from letrachica.demonstration import run_demo
from letrachica.discovery import discovering
from letrachica.merchants import editing, merging
from letrachica.models import classifiers, corpus, evaluation, training
from letrachica.models.analyzers import load_analyzer
from letrachica.nightly import alerting, crawling, pipeline
from letrachica.nightly.assessing import AssessSummary
from letrachica.nightly.crawling import CrawlSummary
from letrachica.nightly.pipeline import RunSummary
from letrachica.nightly.selection import Selection
from letrachica.operations import backups
from letrachica.operations.doctor import diagnose
from letrachica.operations.status import status_of
from letrachica.publishing import exporting, site
from letrachica.research import studies
from letrachica.research.queries import Research, as_plain
from letrachica.reviewing import corrections
from letrachica.reviewing.desk import Reviewing
from letrachica.settings import Settings, load_settings

__all__ = [
    "BadInput",
    "LetraChicaError",
    "Research",
    "Reviewing",
    "Settings",
    "accept",
    "add_merchant",
    "alerts_status",
    "analyze",
    "analyze_clauses",
    "as_plain",
    "assess",
    "backfill",
    "backup",
    "company_report",
    "copy",
    "corpus_status",
    "crawl",
    "demo",
    "diff",
    "discover",
    "doctor",
    "dossier",
    "evaluate",
    "evaluate_locator",
    "export",
    "export_file",
    "extract",
    "held",
    "import_dataset",
    "import_declarations",
    "import_file",
    "import_repository",
    "import_table",
    "import_warc",
    "install_corpus",
    "install_extension",
    "list_merchants",
    "list_studies",
    "load_settings",
    "locate",
    "locate_links",
    "merchant_addresses",
    "merge",
    "move_merchant",
    "pause_merchant",
    "pin",
    "preview_alerts",
    "proposed_merges",
    "reject",
    "remove_corpus",
    "report",
    "restore",
    "retract",
    "run",
    "send_alerts",
    "status",
    "study",
    "train",
    "try_alerts",
    "unmerge",
    "unpin",
    "verify",
    "withheld",
    "withhold",
]

File = str | Path
Row = str | Mapping[str, Any]
_EMPTY_CELLS = ("nan", "NaT", "<NA>")  # as pandas prints them


def run(
    merchants: File | None = None,
    out: File | None = None,
    *,
    only: str | Sequence[str] = (),
    limit: int | None = None,
    **settings: Any,
) -> RunSummary:
    """Crawl, assess and write the report."""
    return pipeline.run(load_settings(**{"report_dir": out, **settings}), _selection(merchants, only, limit))


def crawl(
    merchants: File | None = None, *, only: str | Sequence[str] = (), limit: int | None = None, **settings: Any
) -> CrawlSummary:
    """Check each merchant once, and store what changed."""
    return crawling.crawl(load_settings(**settings), _selection(merchants, only, limit))


def discover(lists: File | Sequence[File] = (), *, limit: int | None = None, **settings: Any) -> list[dict[str, Any]]:
    """Decide the sites of these files or sources (`crux`, the default, `osm`, `tranco`), as `discover --json` does."""
    named = [lists] if isinstance(lists, str | Path) else lists
    return list(discovering.discover(load_settings(**settings), named, limit).rows())


def proposed_merges(**settings: Any) -> list[dict[str, Any]]:
    """The pairs of merchants that may be one business."""
    return merging.proposed_merges(load_settings(**settings))


def merge(merchant: str, into: str, **settings: Any) -> str:
    """Count two merchants as one business, keeping both histories. Give the slug of the one that goes on."""
    return merging.merge_merchants(load_settings(**settings), merchant, into)


def unmerge(merchant: str, **settings: Any) -> str:
    """Undo a merge, and give the slug of the merchant that is watched again."""
    return merging.unmerge_merchant(load_settings(**settings), merchant)


def backfill(
    archive: str | None = None,
    *,
    only: str | Sequence[str] = (),
    density: str = backfilling.DENSITY,
    since: date | str | None = None,
    **settings: Any,
) -> list[dict[str, Any]]:
    """Take the past versions of watched documents from a web archive, as `backfill --json` does."""
    first = parse_day(since, "since") if since else None
    done = backfilling.backfill(load_settings(**settings), archive, only=_names(only), density=density, since=first)
    return [asdict(each) for each in done]


def assess(**settings: Any) -> AssessSummary:
    """Analyse the stored versions that the current analyzer has not seen."""
    return pipeline.assess(load_settings(**settings))


def report(out: File | None = None, *, force: bool = False, **settings: Any) -> Path:
    """Write the static site, and give its front page."""
    return site.report(load_settings(**settings), _path(out) if out else None, force=force)


def company_report(company: str, out: File, *, language: str = "es", force: bool = False, **settings: Any) -> Path:
    """Write one company's report, as HTML or PDF by the file's name."""
    return site.merchant_report(company, _path(out), language, load_settings(**settings), force=force)


def dossier(
    company: str,
    out: File,
    *,
    language: str = "es",
    with_saved_files: bool = False,
    force: bool = False,
    **settings: Any,
) -> WrittenDossier:
    """Write the case against one company as a ZIP file: a report, two letters and the raw pages."""
    chosen = load_settings(**settings)
    return write_dossier(chosen, company, _path(out), language, with_saved_files=with_saved_files, force=force)


def verify(file: File | None = None, **settings: Any) -> dict[str, Any]:
    """Check a dossier, or else the archive, against its hashes, as `verify --json` does. See `problems`."""
    return asdict(verify_dossier(_path(file)) if file else backups.verify(load_settings(**settings)))


def withhold(company: str, hidden: bool = True, **settings: Any) -> str:
    """Keep a merchant out of all that is published, or let it back in. Gives its slug."""
    return site.withhold(company, hidden, load_settings(**settings))


def withheld(**settings: Any) -> list[str]:
    """The slugs of the merchants that are withheld."""
    return site.withheld(load_settings(**settings))


def demo(out: File | None = None, *, force: bool = False) -> Path:
    """Run the demo in a folder of its own, and give its report. Its archive is `archive.db` in that folder."""
    return run_demo(_path(out) if out else None, force=force)


def locate(file: File, url: str) -> dict[str, Any]:
    """The documents that a saved page links. `url` is where it was saved from, and is never fetched."""
    return asdict(locating.locate(_path(file), url))


def locate_links(links: File) -> list[dict[str, Any]]:
    """Whether each link of a table leads to terms. It has the columns `url` and, optionally, `text`."""
    return [asdict(link) for link in locating.judge_links(_path(links))]


def install_extension(
    out: File | None = None, *, server: str | None = None, force: bool = False, **settings: Any
) -> Path:
    """Put the browser extension in a folder, and give that folder."""
    folder = _path(out) if out else None
    return extension.install_extension(load_settings(**settings), folder, server, force=force)[0]


def extract(file: File, *, selector: str | None = None) -> dict[str, Any]:
    """A document's clauses, as `extract --json` gives them."""
    return files.describe_extraction(file, files.extract_file(_path(file), selector))


def diff(old: File, new: File) -> dict[str, Any]:
    """The changes between two documents, as `diff --json` gives them."""
    return files.diff_files(_path(old), _path(new))


def analyze(
    file: File,
    *,
    rules: bool = True,
    selector: str | None = None,
    language: str | None = None,
    sector: str | None = None,
    assume_abusive: bool = False,
    out: File | None = None,
    english: bool = False,
    force: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """The clauses and findings of a document or a site's terms, as `analyze --json` does. `out` gets its report."""
    chosen, source = load_settings(**settings), file if is_address(file) else _path(file)
    analyzer = load_analyzer(chosen, rules=rules)
    document = check_document(
        chosen, analyzer, source, selector=selector, language=language, sector=sector, assume_abusive=assume_abusive
    )
    if out:
        write_report(chosen, document, _path(out), "en" if english else "es", force=force)
    return document.described()


def analyze_clauses(
    clauses: Row | Iterable[Row],
    *,
    rules: bool = True,
    language: str | None = None,
    sector: str | None = None,
    assume_abusive: bool = False,
    **settings: Any,
) -> list[dict[str, Any]]:
    """A verdict for each text, or row of a list or DataFrame with `text` and any of `heading`, `as_of`, `sector`."""
    loose = [analyzing.loose_clause(row) for row in _rows(clauses)]
    analyzer = load_analyzer(load_settings(**settings), rules=rules)
    return analyzing.analyze_clauses(analyzer, loose, language=language, sector=sector, assume_abusive=assume_abusive)


def train(
    clauses: File,
    out: File,
    *,
    with_builtin: bool = False,
    language: str | None = None,
    finetune: str | None = None,
    epochs: int | None = None,
    seed: int = 0,
    force: bool = False,
    **settings: Any,
) -> Path:
    """Train a model on a file of labelled clauses, and give its folder, for `model=`."""
    rows = training.read_labelled(_path(clauses))
    training.train(
        load_settings(**settings),
        rows,
        _path(out),
        with_builtin=with_builtin,
        language=language,
        finetune=finetune,
        epochs=epochs,
        seed=seed,
        force=force,
    )
    return _path(out)


def evaluate(
    clauses: File | None = None,
    *,
    data: File | None = None,
    systems: str | Sequence[str] = (),
    tasks: str | Sequence[str] = (),
    reviews: bool = False,
    seeds: int = evaluation.SEEDS,
    finetune: str | None = None,
    epochs: int | None = None,
    rules: bool = True,
    **settings: Any,
) -> list[dict[str, Any]]:
    """Measure systems on the corpora, or the analyzer in force on your own labelled file or `reviews`."""
    results = evaluation.evaluate(
        load_settings(**settings),
        data=_path(data) if data else None,
        clauses=_path(clauses) if clauses else None,
        systems=_names(systems),
        tasks=_names(tasks),
        reviews=reviews,
        seeds=seeds,
        finetune=finetune,
        epochs=epochs,
        rules=rules,
    )
    return [asdict(result) for result in results]


def evaluate_locator(data: File, **settings: Any) -> list[dict[str, Any]]:
    """Measure the ways to find terms pages, as `evaluate locator --json` does."""
    results = locating.evaluate_locator(_path(data), load_settings(**settings))
    return [{**asdict(result), "paper": result.paper} for result in results]


def install_corpus(source: File | None = None, *, mirror: str | None = None, **settings: Any) -> str:
    """Copy the experts' corpus from a folder, or download it. Gives its credit and licence note."""
    if source and mirror:
        raise BadInput("give a folder or a mirror, not both")
    folder = _path(source) if source else None
    corpus.install_corpus(load_settings(**settings).home, folder, address=mirror or corpus.ADDRESS)
    return corpus.NOTICE


def corpus_status(**settings: Any) -> list[dict[str, Any]]:
    """The counts of the labelled clauses that retrieval uses, by language and source."""
    return classifiers.count_examples(load_settings(**settings))


def remove_corpus(**settings: Any) -> bool:
    """Delete the installed corpus, and tell whether there was one."""
    return corpus.remove_corpus(load_settings(**settings).home)


def export(
    table: str,
    *,
    company: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    history: bool = False,
    withheld: bool = False,
    **settings: Any,
) -> Iterator[dict[str, Any]]:
    """A table's rows, read as they are asked for: `pandas.DataFrame(letrachica.export("findings"))`."""
    only = exporting.ExportFilter(company, since, until, history, withheld)
    return exporting.export_rows(load_settings(**settings), table, only)


def export_file(
    what: str,
    out: File,
    *,
    format: str | None = None,
    company: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    history: bool = False,
    withheld: bool = False,
    author: str | None = None,
    licence: str | None = None,
    force: bool = False,
    **settings: Any,
) -> Path:
    """Write a table, the `dataset`, the `declarations` or a co-author's `archive`, as `export --out` does."""
    only = exporting.ExportFilter(company, since, until, history, withheld)
    return exporting.export_file(
        load_settings(**settings), what, _path(out), format, only, author=author, licence=licence, force=force
    )


def study(
    out: File | None = None,
    *,
    date: date | str | None = None,
    within: int | None = None,
    merchants: File | None = None,
    sector: str | Sequence[str] = (),
    topic: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    sample: int | None = None,
    seed: int | None = None,
    id: str | None = None,
    language: str = "es",
    force: bool = False,
    **settings: Any,
) -> list[dict[str, Any]]:
    """Freeze a study, or give a frozen one again, as `study --json` does. With `out`, write its workbook."""
    listed = _path(merchants) if merchants else None
    request = studies.StudyRequest(id, date, within, listed, _names(sector), _names(topic), _names(by), sample, seed)
    file = _path(out) if out else None
    return studies.run_study(load_settings(**settings), request, file, language=language, force=force)


def list_studies(**settings: Any) -> list[dict[str, Any]]:
    """The id of each frozen study, and when it was frozen."""
    return studies.list_studies(load_settings(**settings))


def import_file(
    file: File,
    company: str,
    day: date | str,
    *,
    url: str | None = None,
    sector: str = "",
    kind: str = "terms",
    key: str = "",
    selector: str | None = None,
    **settings: Any,
) -> importing.ImportReport:
    """Add a saved copy of a company's terms to its history, at the day on which it was seen."""
    chosen = load_settings(**settings)
    return importing.import_file(
        chosen, _path(file), company, day, url=url, sector=sector, kind=kind, key=key, selector=selector
    )


def import_table(table: File, **settings: Any) -> importing.ImportReport:
    """Add the saved copy that each row of a table names."""
    return importing.import_table(load_settings(**settings), _path(table))


def import_warc(
    files: File | Iterable[File],
    *,
    url: str | None = None,
    company: str | None = None,
    selector: str | None = None,
    **settings: Any,
) -> importing.ImportReport:
    """Add the terms pages captured in WARC files. `url` takes one address only, and `company` says whose it is."""
    return importing.import_warc(load_settings(**settings), _paths(files), merchant=company, url=url, selector=selector)


def import_declarations(
    paths: File | Iterable[File], *, type: str | None = None, replace_pins: bool = False, **settings: Any
) -> importing.ImportReport:
    """Add Open Terms Archive's declarations as merchants with pins. `type` names the one that stands for the terms."""
    return importing.import_declarations(load_settings(**settings), _paths(paths), type, replace_pins=replace_pins)


def import_repository(folder: File, *, type: str | None = None, **settings: Any) -> importing.ImportReport:
    """Add the history in a local clone of an Open Terms Archive versions repository."""
    return importing.import_repository(load_settings(**settings), _path(folder), type)


def import_dataset(path: File, *, type: str | None = None, **settings: Any) -> importing.ImportReport:
    """Add the history in an Open Terms Archive dataset: the ZIP file, or its unpacked folder."""
    return importing.import_dataset(load_settings(**settings), _path(path), type)


def retract(reference: str, reason: str, *, kind: str | None = None, key: str = "", **settings: Any) -> list[str]:
    """Take a version, or with `kind` a merchant's whole document, out of every count and page. Gives the ids."""
    return corrections.retract(load_settings(**settings), reference, reason, kind=kind, key=key)


def held(id: str | None = None, *, decided: bool = False, **settings: Any) -> list[dict[str, Any]]:
    """The texts that may be someone else's; with `decided`, those rejected or retracted too; or one, in full."""
    return corrections.held(load_settings(**settings), id, decided=decided)


def accept(id: str, **settings: Any) -> str:
    """Make a held text its merchant's version, or undo a rejection or a retraction. Gives the merchant's slug."""
    return corrections.accept(load_settings(**settings), id)


def reject(id: str, reason: str, **settings: Any) -> str:
    """Say that a held text is not its merchant's. Gives the merchant's slug."""
    return corrections.reject(load_settings(**settings), id, reason)


def list_merchants(*, doubtful: bool = False, missing: bool = False, **settings: Any) -> list[dict[str, Any]]:
    """Each document's address, how it was found and how its last check went."""
    return editing.list_merchants(load_settings(**settings), doubtful=doubtful, missing=missing)


def merchant_addresses(merchant: str, **settings: Any) -> list[dict[str, Any]]:
    """Every address that a merchant's home and documents have had."""
    return editing.merchant_addresses(load_settings(**settings), merchant)


def add_merchant(name: str, url: str, *, sector: str = "", terms_url: str | None = None, **settings: Any) -> str:
    """Add a merchant, to be checked by every run that names no list. Gives its slug, as the next four do."""
    return editing.add_merchant(load_settings(**settings), name, url, sector, terms_url)


def pause_merchant(merchant: str, paused: bool = True, **settings: Any) -> str:
    """Stop checking a merchant, or resume."""
    return editing.pause_merchant(load_settings(**settings), merchant, paused)


def move_merchant(merchant: str, url: str, **settings: Any) -> str:
    """Give a merchant a new home address, keeping its history."""
    return editing.move_merchant(load_settings(**settings), merchant, url)


def pin(
    merchant: str,
    url: str | None = None,
    *,
    selector: str | None = None,
    kind: str = "terms",
    key: str = "",
    **settings: Any,
) -> str:
    """Fix a document's address, or the part of its page to read."""
    return editing.pin_document(load_settings(**settings), merchant, url, selector, kind, key)


def unpin(merchant: str, *, kind: str = "terms", key: str = "", **settings: Any) -> str:
    """Drop a pinned address and selector."""
    return editing.unpin_document(load_settings(**settings), merchant, kind, key)


def status(**settings: Any) -> dict[str, Any]:
    """Failing merchants, coverage and the last nights, as `status --json` gives them. See `problems`."""
    chosen = load_settings(**settings)
    with open_archive(chosen) as archive:
        return asdict(status_of(archive, alerting.destinations_of(chosen)))


def doctor(**settings: Any) -> list[dict[str, Any]]:
    """What this installation lacks, and how to get it."""
    return [asdict(diagnosis) for diagnosis in diagnose(load_settings(**settings))]


def backup(out: File, **settings: Any) -> Path:
    """Write the whole archive to a new SQLite file, or to a dated one in a folder."""
    if str(out).endswith(("/", os.sep)) and not _path(out).is_dir():
        raise BadInput(f"there is no folder {out}")
    return backups.backup(load_settings(**settings), _path(out))


def restore(file: File, **settings: Any) -> dict[str, int]:
    """Check a backup, and load it into an empty database. Gives the count of each table's rows."""
    return backups.restore(load_settings(**settings), _path(file))


def copy(to: File, **settings: Any) -> dict[str, int]:
    """Copy the archive to an empty PostgreSQL database or a new SQLite file, and compare every row."""
    return backups.copy(load_settings(**settings), str(to) if "://" in str(to) else str(_path(to)))


def send_alerts(**settings: Any) -> list[str]:
    """Send the last night's digest wherever it is owed, which `run` does not. Gives those destinations."""
    chosen = load_settings(**settings)
    alerting.required_destinations(chosen)
    return alerting.send_digest(chosen)


def preview_alerts(**settings: Any) -> str:
    """The last night's digest, without sending it."""
    return alerting.preview_digest(load_settings(**settings))


def try_alerts(**settings: Any) -> list[str]:
    """Send a short message to every destination, and give their names."""
    return alerting.try_destinations(load_settings(**settings))


def alerts_status(**settings: Any) -> list[dict[str, Any]]:
    """The last attempt for each destination."""
    return alerting.delivery_status(load_settings(**settings))


def _selection(merchants: File | None, only: str | Sequence[str], limit: int | None) -> Selection:
    return Selection(_path(merchants) if merchants else None, _names(only), limit)


def _path(file: File) -> Path:
    """No shell has expanded a notebook's `~`."""
    return Path(file).expanduser()


def _paths(files: File | Iterable[File]) -> list[Path]:
    return [_path(file) for file in ([files] if isinstance(files, str | Path) else files)]


def _names(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _rows(clauses: Any) -> Iterator[dict[str, Any]]:
    """Iterating over one row or a DataFrame would give its keys, to be judged as if they were clauses."""
    if isinstance(clauses, str | Mapping):
        clauses = [clauses]
    elif hasattr(clauses, "iterrows"):
        clauses = clauses.to_dict("records")
    for row in clauses:
        cells = row if isinstance(row, Mapping) else {"text": row}
        yield {name: cell for name, cell in cells.items() if isinstance(cell, str) or str(cell) not in _EMPTY_CELLS}
