"""What this installation lacks, and how to get it."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from crawler.chromium import diagnose_chromium, find_chromium
from domain.audience import audience_of_pages
from domain.errors import LetraChicaError
from letrachica.logs import redact
from letrachica.merchants.lists import SHIPPED_LIST, read_merchant_list
from letrachica.nightly.selection import is_shipped
from letrachica.settings import Settings
from storage.archive import Archive
from storage.schema import LATEST

LOW_DISK_BYTES = 2**30  # room for a first night of several thousand merchants
State = Literal["ok", "optional", "missing"]
Answer = tuple[State, str]


@dataclass(frozen=True, slots=True)
class Diagnosis:
    check: str
    state: State  # `optional` is absent but not needed with these settings
    detail: str


def diagnose(settings: Settings) -> list[Diagnosis]:
    checks: dict[str, Callable[[Settings], Answer]] = {
        "home": _home,
        "database": _database,
        "site folder": _site_folder,
        "backups": _backups,
        "merchant list": _merchant_list,
        "model": _model,
        "browser": _browser,
        "tesseract": _tesseract,
        "contact": _contact,
        "semantic extra": _semantic_extra,
        "postgres extra": lambda _: _extra("postgres", settings.workers, "psycopg", "procrastinate"),
        "ollama": _ollama,
    }
    found = []
    for name, check in checks.items():
        try:
            state, detail = check(settings)
        except (LetraChicaError, OSError) as error:
            state, detail = "missing", str(error)
        found.append(Diagnosis(name, state, redact(detail)))
    return found


def _writable(folder: Path, setting: str) -> Path:
    """The folder, or the nearest above it that exists. Raises if nothing can be written there."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise LetraChicaError(
            f"cannot write in {nearest} ({error.strerror}); set {setting} to another folder"
        ) from None
    return nearest


def _home(settings: Settings) -> Answer:
    nearest = _writable(settings.home, "LETRACHICA_HOME")
    free = shutil.disk_usage(nearest).free
    if free < LOW_DISK_BYTES:
        return "missing", f"{settings.home} has only {free // 2**20} MB free; make room or set LETRACHICA_HOME"
    return "ok", f"{settings.home}, {free // 2**30} GB free"


def _database(settings: Settings) -> Answer:
    if settings.db is None and not Path(settings.database).exists():
        return "ok", "none yet; the first run makes it"
    with Archive(settings.database, create=False, upgrade_to=None) as archive:
        if settings.workers and archive.path:
            return "missing", "workers need PostgreSQL: set `db`, and move the archive with `letrachica copy`"
        older = archive.revision not in (None, LATEST)
        return "ok", archive.name + "; it is from an earlier release, and the next run upgrades it" * older


def _site_folder(settings: Settings) -> Answer:
    folder = settings.report_dir or settings.home / "report"
    _writable(folder, "`report_dir`")
    if audience_of_pages(public_url=settings.public_url, publish_provisional=False).sees_unreviewed:
        return "ok", f"{folder}, a working copy with unreviewed findings; set `public_url` before you upload it"
    return "ok", str(folder)


def _backups(settings: Settings) -> Answer:
    if not settings.backups_kept:
        return "optional", "`schedule` makes none, since backups_kept is 0"
    if settings.backup_dir and not settings.backup_dir.is_dir():
        return "missing", f"there is no folder {settings.backup_dir}; is its disk mounted?"
    folder = settings.backup_dir or settings.home / "backups"
    _writable(folder, "`backup_dir`")
    return "ok", f"`schedule` keeps {settings.backups_kept} in {folder}"


def _merchant_list(settings: Settings) -> Answer:
    if settings.merchants is None:
        return "ok", "none set; a run uses the archive's merchants or the shipped list"
    listed = read_merchant_list(SHIPPED_LIST if is_shipped(settings.merchants) else settings.merchants)
    return "ok", f"{len(listed.merchants)} merchants, {len(listed.problems)} rows left out"


def _model(settings: Settings) -> Answer:
    from letrachica.models.analyzers import load_analyzer

    return "ok", load_analyzer(settings).version


def _browser(settings: Settings) -> Answer:
    if program := find_chromium(settings.chromium):
        problem = diagnose_chromium(settings.chromium)
        return ("optional" if settings.browser == "never" else "missing", problem) if problem else ("ok", program)
    if settings.chromium:
        return "missing", f"the `chromium` setting names {settings.chromium}, which is not a program"
    return "optional", "pages built by scripts need it: `apt install chromium`, or `playwright install chromium`"


def _tesseract(_: Settings) -> Answer:
    from crawler.extraction.ocr import ocr_problem

    problem = ocr_problem()
    return ("optional", problem) if problem else ("ok", "it reads scanned pages and images, in Spanish")


def _contact(settings: Settings) -> Answer:
    if settings.contact:
        return "ok", settings.contact
    return "optional", "set `contact`, so that merchants can reach you about the crawler or a correction"


def _semantic_extra(settings: Settings) -> Answer:
    needed = settings.semantic or settings.rerank or settings.retrieval in ("dense", "hybrid")
    return _extra("semantic", needed, "sentence_transformers", "faiss")


def _extra(name: str, needed: bool, *modules: str) -> Answer:
    if all(map(find_spec, modules)):
        return "ok", "installed"
    return "missing" if needed else "optional", f'in the checkout: pip install ".[{name}]"'


def _ollama(settings: Settings) -> Answer:
    if settings.classifier != "ollama":
        return "optional", 'used only with classifier = "ollama"'
    from analysis.classifiers.ollama.server import NoAnswer
    from letrachica.models.classifiers import ollama_server

    try:
        ollama_server(settings).check()
    except NoAnswer as error:
        return "missing", str(error)
    return "ok", settings.ollama_model
