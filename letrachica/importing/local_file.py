"""Saved copies of merchants' documents, each with the day on which it read so: one, or a table of them."""

import mimetypes
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path

from sqlalchemy.orm import Session

from crawler.extraction import refusal
from crawler.extraction.formats import Format, sniff
from crawler.extraction.limits import MAX_BYTES, check_size
from crawler.tables import Row, read_table
from domain.clock import SANTIAGO, local_date, now
from domain.days import parse_day
from domain.documents import Page
from domain.errors import BadInput, NotInArchive
from domain.kinds import TERMS, parse_key, parse_kind
from domain.merchants import MAX_NAME, Merchant, Origin, web_address
from domain.outcomes import Outcome
from domain.personal import public_address
from domain.text import clean, fold
from domain.versions import Capture, Provenance, Source
from domain.visits import FoundBy, KnownDocument, Location
from letrachica.history.timeline import Timeline
from letrachica.history.work import parse
from letrachica.importing.job import ImportReport, Job, check_count, importing
from letrachica.importing.services import site_of
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from storage import documents, imports, merchants
from storage.models import MerchantRow
from storage.queries.scope import plausible

NOON = time(12)  # the same date in Santiago and in UTC
# A file's name may hold its owner's. Without an address it is shown by this name, and its extension if it has one.
NAMELESS = "archivo"
EXTENSIONS = {".html", ".htm", ".xhtml", ".mhtml", ".mht", ".pdf", ".docx", ".md", ".markdown", ".txt"}
_MONTH_FIRST = re.compile(r"(?:0?[1-9]|1[0-2])[-/.](?:1[3-9]|2\d|3[01])[-/.]\d{2}")
COLUMNS = {
    "file": ("archivo", "path", "ruta", "file name", "nombre del archivo", "fichero"),
    "company": ("empresa", "merchant", "name", "nombre", "tienda", "comercio", "proveedor"),
    "date": ("fecha", "day", "día"),
    "url": ("address", "dirección", "enlace", "link", "sitio", "sitio web"),
    "sector": ("rubro",),
    "kind": ("tipo",),
    "key": (),
    "selector": (),
}


@dataclass(frozen=True, slots=True)
class SavedFile:
    path: Path
    merchant: str
    day: date
    url: str | None
    sector: str
    kind: str
    key: str
    selector: str | None

    @classmethod
    def checked(
        cls,
        path: Path,
        merchant: str,
        day: object,
        url: str | None,
        sector: str,
        kind: str,
        key: str,
        selector: str | None,
    ) -> "SavedFile":
        seen = plausible(parse_day(day, "the date"))
        if seen > local_date(now()):
            raise BadInput(f"{seen} is in the future")
        if not 0 < len(clean(merchant)) <= MAX_NAME:
            raise BadInput(f"the company's name must have between 1 and {MAX_NAME} characters")
        address = public_address(web_address(url)) if url else None
        return cls(
            path, clean(merchant), seen, address, clean(sector).lower(), parse_kind(kind), parse_key(key), selector
        )


def import_file(
    settings: Settings,
    file: Path,
    merchant: str,
    day: date | str,
    *,
    url: str | None = None,
    sector: str = "",
    kind: str = TERMS,
    key: str = "",
    selector: str | None = None,
) -> ImportReport:
    """Import one saved copy. `url` is where it was published, and lets an unknown merchant be added."""
    saved = SavedFile.checked(file, merchant, day, url, sector, kind, key, selector)
    page = _page(saved)
    with importing(settings, QUIET) as job, job.item(file):
        _import(job, saved, page, saved.url, "give the document's address with --url")
    return job.report


def import_table(settings: Settings, table: Path, progress: Progress = QUIET) -> ImportReport:
    """Import the file of each row, which is looked for from the table's own folder."""
    rows = list(read_table(table, COLUMNS, ("file", "company", "date")))
    check_count(len(rows), table)
    if odd := next((row for row in rows if _MONTH_FIRST.match(row.cells["date"])), None):
        # Its other dates may well be valid the other way round, and would be misread.
        raise BadInput(f"{table}, line {odd.line}: {odd.cells['date']} has the month first; write dates as YYYY-MM-DD")
    with importing(settings, progress) as job:
        files = []
        for row in rows:
            with job.item(f"line {row.line}"):
                files.append((row.line, _saved_file(table.parent, row)))
        # Any of a merchant's rows may give its site. Oldest first is the quickest order.
        files.sort(key=lambda each: (fold(each[1].merchant), each[1].day))
        sites = {fold(saved.merchant): saved.url for _, saved in files if saved.url}
        for done, (line, saved) in enumerate(files, 1):
            with job.item(f"line {line}, {saved.path.name}"):
                _import(job, saved, _page(saved), sites.get(fold(saved.merchant)), "give its address in a `url` column")
            progress.advance("Importing", done, len(files))
    return job.report


def _saved_file(folder: Path, row: Row) -> SavedFile:
    if row.problem or row.overflows:
        raise BadInput(row.problem or "it has more cells than the header; put a cell with a comma in quotes")
    cells = row.cells
    if not cells["file"]:
        raise BadInput("it names no file")
    path = _as_spelled_on_disk(folder / Path(cells["file"].strip('"').replace("\\", "/")).expanduser())
    place = cells["url"], cells["sector"], cells["kind"] or TERMS, cells["key"]
    return SavedFile.checked(path, cells["company"], cells["date"], *place, cells["selector"] or None)


def _as_spelled_on_disk(path: Path) -> Path:
    """Return the file whose path differs from this one only in letter case, spacing or accents."""
    with suppress(OSError):
        if not path.exists() and path.parent != path:
            alike = [each for each in _as_spelled_on_disk(path.parent).iterdir() if fold(each.name) == fold(path.name)]
            return alike[0] if len(alike) == 1 else path
    return path


def _page(saved: SavedFile) -> Page:
    try:
        with saved.path.open("rb") as file:
            body = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {saved.path}: {error.strerror}") from None
    check_size(len(body))
    extension = saved.path.suffix.lower()
    address = saved.url or NAMELESS + (extension if extension in EXTENSIONS else "")
    when = min(datetime.combine(saved.day, NOON, SANTIAGO), now())
    content_type = mimetypes.guess_type(saved.path.name)[0] or ""
    is_pdf = sniff(Page(address, body, content_type)) is Format.PDF
    return Page(address, body, "application/pdf" if is_pdf else content_type, fetched_at=when)


def _import(job: Job, saved: SavedFile, page: Page, site: str | None, how_to_add: str) -> None:
    find = merchants.merchant_named if site else merchants.find_merchant  # whose suggestions read every name
    try:
        with job.archive.read() as session:
            merchant_id = known.id if (known := find(session, saved.merchant)) else None
    except NotInArchive as error:
        raise BadInput(f"{error} (to add one, {how_to_add})") from None
    if merchant_id is None:
        _check_readable(saved, page)
        with job.archive.write() as session:
            merchant_id = _add_merchant(job, session, saved, site_of(site or "")).id
    with job.archive.write() as session:
        merchant = session.get_one(MerchantRow, merchant_id)
        merchants.set_sector(session, merchant, merchant.sector or saved.sector)
        document_id = documents.document_of(session, merchant_id, saved.kind, saved.key).id
    timeline = Timeline(job.archive, document_id, Source.FILE, saved.selector)
    recorded = timeline.add(page, provenance=Provenance(private=True, file_name=saved.path.name))
    job.count(recorded)
    if site and not merchant.url:
        _give_home(job, merchant_id, site_of(site))
    if recorded and recorded.version:
        with job.archive.read() as session:
            for other in imports.neighbours_in_another_format(session, recorded.version.id):
                job.note(
                    f"{saved.path.name} and the copy of {local_date(other)} differ in format (PDF, scan or parts "
                    "not read), so their differences count as technical"
                )


def _give_home(job: Job, merchant_id: int, home: str) -> None:
    """Give an address to a merchant that was imported without one, so that a WARC does not add it again."""
    with job.archive.write() as session:
        merchant = session.get_one(MerchantRow, merchant_id)
        if holder := merchants.merchant_at(session, home):
            job.note(f"{merchant.slug} has no address, and {home} is that of {holder.slug}: they may be one merchant")
        else:
            merchants.move(session, merchant, home, now())


def _check_readable(saved: SavedFile, page: Page) -> None:
    """Raise `BadInput` if the file would be refused, before a merchant is added for it."""
    text = parse(Capture(0, (page,), Source.FILE, saved.selector)).result()
    why = refusal(text, KnownDocument(saved.kind, Location(page.url, FoundBy.PINNED), saved.selector))
    if why and (why[0] is not Outcome.INCOMPLETE or not text.clauses):
        raise BadInput(why[1])


def _add_merchant(job: Job, session: Session, saved: SavedFile, home: str) -> MerchantRow:
    if holder := merchants.merchant_at(session, home):
        raise BadInput(f"there is no merchant {saved.merchant!r}, and {home} is the site of {holder.slug}")
    job.report.merchants += 1
    return merchants.add_merchant(session, Merchant(saved.merchant, home, saved.sector), Origin.IMPORT, now())
