"""Open Terms Archive service declarations, as merchants, pins and selectors."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cssselect import HTMLTranslator, SelectorError
from sqlalchemy.orm import Session

from crawler.tables import read_text
from domain.clock import now
from domain.errors import BadInput
from domain.kinds import TERMS
from domain.merchants import web_address
from domain.visits import FoundBy
from letrachica.importing.job import ImportReport, Job, check_count, importing
from letrachica.importing.services import Services
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from reports.exports.declarations import WHOLE_PAGE
from storage import documents
from storage.models import DocumentRow

MAX_DECLARATION = 1_000_000  # bytes; real ones have a few thousand
KNOWN_KEYS = frozenset({"fetch", "select", "remove", "filter", "executeClientScripts", "combine"})


@dataclass(frozen=True, slots=True)
class Pin:
    url: str
    selector: str | None
    dropped: tuple[str, ...]  # what we cannot do


def import_declarations(
    settings: Settings,
    paths: Sequence[Path],
    terms_type: str | None = None,
    *,
    replace_pins: bool = False,
    progress: Progress = QUIET,
) -> ImportReport:
    """Import declaration files, or folders of them. The archive's own pins stay, unless `replace_pins`."""
    files = [file for path in paths for file in _files(path)]
    check_count(len(files), "the folder")
    with importing(settings, progress) as job:
        services = Services(job, terms_type)
        for done, file in enumerate(files, 1):
            if file.name.lower().endswith(".history.json"):
                job.note(f"{file.name}: not carried over: a service's earlier declarations")
                continue
            with job.item(file.name), job.archive.write() as session:
                _declare(job, session, services, file, replace_pins)
            progress.advance("Importing", done, len(files))
    return job.report


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise BadInput(f"cannot read {path}: no such file")
    if not path.is_dir():
        return [path]
    folder = path / "declarations" if (path / "declarations").is_dir() else path
    files = [file for file in folder.iterdir() if file.suffix.lower() == ".json" and not file.name.startswith(".")]
    if not files:
        raise BadInput(f"{folder} has no .json declarations")
    return sorted(files)


def _declare(job: Job, session: Session, services: Services, file: Path, replace_pins: bool) -> None:
    name, terms = _read(file)
    places = dict(zip(terms, services.places(session, file.stem, [[each] for each in terms]), strict=True))
    if others := [other for other, place in places.items() if place is None]:
        job.note(f"{file.stem}: not carried over, unless --type takes one as the terms: {', '.join(others)}")
    # The terms first: a new merchant's site is that of its first address.
    for place in sorted(filter(None, places.values()), key=lambda place: (place.kind != TERMS, place.key)):
        try:
            pin = _pin(terms[place.type], place.type)
        except BadInput as error:
            job.skip(file.name, error)
        else:
            document = services.document(session, file.stem, place, name, pin.url)
            _apply(job, session, f"{file.stem}, {place.type}", document, pin, replace_pins)


def _apply(job: Job, session: Session, name: str, document: DocumentRow, pin: Pin, replace_pins: bool) -> None:
    if pin.dropped:
        job.note(f"{name}: not carried over: {'; '.join(pin.dropped)}")
    pinned = document.url if document.found_by == FoundBy.PINNED else None
    if (pinned, document.selector) == (pin.url, pin.selector):
        job.report.known += 1
    elif replace_pins or (pinned in (None, pin.url) and document.selector in (None, pin.selector)):
        documents.pin(session, document, pin.url, now())
        document.selector, document.hints = pin.selector, {}
        job.report.pins += 1
    else:
        job.note(f"{name}: kept the archive's own pin or selector; --replace-pins replaces them")
        job.report.known += 1


def _read(file: Path) -> tuple[str, dict[str, Any]]:
    if not file.is_file() or file.stat().st_size > MAX_DECLARATION:
        raise BadInput(f"it is not a file of at most {MAX_DECLARATION:,} bytes")
    try:
        declaration = json.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"it is not valid JSON: {error}") from None
    if not isinstance(declaration, dict):
        raise BadInput("it is not a JSON object")
    name, terms = declaration.get("name"), declaration.get("terms", declaration.get("documents"))
    if not (isinstance(name, str) and isinstance(terms, dict) and terms):
        raise BadInput("a declaration needs a `name` and its `terms`")
    return name, terms


def _pin(entry: object, name: str) -> Pin:
    pages = entry.get("combine") or [{}] if isinstance(entry, dict) else None
    if not (isinstance(entry, dict) and isinstance(pages, list) and isinstance(pages[0], dict)):
        raise BadInput(f"its {name} is not an object with `fetch` or `combine`")
    page = entry | pages[0]
    if not isinstance(page.get("fetch"), str):
        raise BadInput(f"its {name} has no `fetch` address")
    selector = _selector(page.get("select"))
    return Pin(web_address(page["fetch"]), selector, tuple(_dropped(page, len(pages), selector)))


def _selector(select: object) -> str | None:
    """Return the CSS selector, or None unless all of it can be used: a part would leave out some of the terms."""
    parts = select if isinstance(select, list) else [select]
    if not all(isinstance(part, str) for part in parts) or _is_whole_page(select):
        return None
    selector = ", ".join(str(part).strip() for part in parts)
    try:
        HTMLTranslator().css_to_xpath(selector)
    except (SelectorError, RecursionError):
        return None
    return selector


def _is_whole_page(select: object) -> bool:
    return select in (None, WHOLE_PAGE, [WHOLE_PAGE])


def _dropped(page: dict[str, Any], pages: int, selector: str | None) -> Iterator[str]:
    if pages > 1:
        yield f"`combine` (only the first of its {pages} pages is pinned)"
    if selector is None and not _is_whole_page(page.get("select")):
        yield "`select` (a range, or CSS that we cannot use; the body is found automatically)"
    if page.get("remove"):
        yield "`remove` (menus and banners are dropped automatically)"
    if page.get("filter"):
        yield "`filter` (it is JavaScript)"
    if page.get("executeClientScripts"):
        yield "`executeClientScripts` (a browser is used when the page needs one)"
    for key in sorted(page.keys() - KNOWN_KEYS):
        yield f"`{key}` (we do not know it)"
