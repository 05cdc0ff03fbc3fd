"""A saved copy of a merchant's terms, with the day on which they read so."""

import mimetypes
from datetime import date, datetime, time
from pathlib import Path

from sqlalchemy.orm import Session

from crawler.extraction import extract, refusal
from crawler.extraction.limits import MAX_BYTES
from domain.clock import SANTIAGO, local_date, now
from domain.documents import Page
from domain.errors import BadInput, NotInArchive
from domain.kinds import TERMS
from domain.merchants import MAX_NAME, Merchant, Origin, web_address
from domain.text import clean
from domain.versions import Provenance, Source
from domain.visits import FoundBy, KnownDocument, Location
from letrachica.history.timeline import Timeline
from letrachica.importing.job import ImportReport, Job, importing
from letrachica.importing.services import site_of
from letrachica.progress import QUIET
from letrachica.settings import Settings
from storage import documents, merchants
from storage.models import MerchantRow
from storage.queries.scope import plausible

NOON = time(12)  # the same date in Santiago and in UTC


def import_file(
    settings: Settings,
    file: Path,
    company: str,
    day: date,
    *,
    url: str | None = None,
    kind: str = TERMS,
    selector: str | None = None,
) -> ImportReport:
    """`url` is where it was published. With one, a company that the archive lacks is added."""
    if plausible(day) > local_date(now()):
        raise BadInput(f"{day} is in the future")
    url = url and web_address(url)
    with file.open("rb") as opened:
        body = opened.read(MAX_BYTES + 1)
    when = min(datetime.combine(day, NOON, SANTIAGO), now())
    page = Page(url or "archivo" + file.suffix.lower(), body, mimetypes.guess_type(file.name)[0] or "", fetched_at=when)
    with importing(settings, QUIET) as job, job.item(file):
        with job.archive.write() as session:
            try:
                merchant = merchants.find_merchant(session, company)
            except NotInArchive as error:
                if not url:
                    raise BadInput(f"{error} (to add one, give the document's address with --url)") from None
                # A file that will be refused must leave no merchant behind.
                if why := refusal(
                    extract([page], selector=selector), KnownDocument(kind, Location(url, FoundBy.PINNED))
                ):
                    raise BadInput(why[1]) from None
                merchant = _add_merchant(job, session, clean(company), site_of(url))
            document_id = documents.document_of(session, merchant.id, kind).id
        job.count(
            Timeline(job.archive, document_id, Source.FILE, selector).add(page, provenance=Provenance(True, file.name))
        )
    return job.report


def _add_merchant(job: Job, session: Session, name: str, home: str) -> MerchantRow:
    if holder := merchants.merchant_at(session, home):
        raise BadInput(f"there is no merchant {name!r}, and {home} is the site of {holder.slug}")
    if not 0 < len(name) <= MAX_NAME:
        raise BadInput(f"the company's name must have between 1 and {MAX_NAME} characters")
    job.report.merchants += 1
    return merchants.add_merchant(session, Merchant(name, home), Origin.IMPORT, now())
