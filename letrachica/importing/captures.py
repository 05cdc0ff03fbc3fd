"""WARC captures as versions: which of a crawl's many pages are whose terms."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from crawler.extraction.decoding import decode
from crawler.locating import is_terms_link
from crawler.warc import Response, check_warc, responses
from domain.clock import now
from domain.documents import Page
from domain.errors import BadInput
from domain.kinds import TERMS
from domain.merchants import Merchant, Origin, address_key, web_address
from domain.personal import public_address
from domain.versions import Capture, Provenance, Source
from domain.visits import FoundBy, Location
from letrachica.history.timeline import Timeline
from letrachica.history.work import parse
from letrachica.importing.job import ImportReport, Job, check_count, importing
from letrachica.importing.services import site_of
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from storage import documents, imports, merchants

_SOURCES = (Source.WARC, Source.WEB_ARCHIVE)
_TITLE = re.compile(rb"<title[^<>]{0,100}>([^<]{1,300})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Spooled:
    """A page whose body waits in a temporary file, since captures come in any order."""

    page: Page
    spool: IO[bytes]
    offset: int
    size: int
    provenance: Provenance

    def load(self) -> Page:
        self.spool.seek(self.offset)
        return replace(self.page, body=self.spool.read(self.size))


def import_warc(
    settings: Settings,
    files: Sequence[Path],
    *,
    merchant: str | None = None,
    url: str | None = None,
    selector: str | None = None,
    progress: Progress = QUIET,
) -> ImportReport:
    """Import the terms pages in WARC files. `url` takes one address only, and `merchant` says whose it is."""
    if merchant and not url:
        raise BadInput("--company needs --url, the address of its terms in the WARC")
    only = address_key(web_address(url)) if url else None
    for file in files:
        check_warc(file)
    with importing(settings, progress) as job, tempfile.TemporaryFile() as spool:
        with job.archive.write() as session:
            known = imports.documents_by_address(session)
            if merchant and only:
                known[only] = {documents.document_of(session, merchants.find_merchant(session, merchant).id, TERMS).id}
        copies = _gather(job, files, spool, {only} if only else set(known), strictly=bool(only))
        by_document: dict[int, list[Spooled]] = defaultdict(list)
        for key in copies.keys() & known.keys():
            for document_id in known[key]:
                by_document[document_id] += copies[key]
        # The shortest address first: a site's general terms sit above those of its products.
        for key in sorted(copies.keys() - known.keys(), key=lambda key: (len(key), key)):
            if only or any(_reads_as_terms(copy, selector) for copy in copies[key]):
                _adopt(job, key, copies[key], by_document)
        for done, (document_id, theirs) in enumerate(sorted(by_document.items()), 1):
            timelines = {each: Timeline(job.archive, document_id, each, selector) for each in _SOURCES}
            for copy in sorted(theirs, key=lambda copy: (copy.page.fetched_at, copy.offset)):
                timeline = timelines[Source.WEB_ARCHIVE if copy.provenance.archive_url else Source.WARC]
                with job.item(f"{copy.page.url} of {copy.page.fetched_at:%Y-%m-%d}"):
                    job.count(timeline.add(copy.load(), provenance=copy.provenance))
            progress.advance("Importing", done, len(by_document))
    return job.report


def _gather(
    job: Job, files: Sequence[Path], spool: IO[bytes], wanted: set[str], strictly: bool
) -> dict[str, list[Spooled]]:
    """Collect captures by address: the wanted ones and, unless `strictly`, those that look like terms."""
    copies: dict[str, list[Spooled]] = defaultdict(list)
    by_digest, revisits, identified, count = {}, [], set[str](), 0
    for response in _all_responses(job, files, identified):
        key, provenance = address_key(response.url), Provenance(archive_url=response.archive_url)
        if strictly and key not in wanted:
            continue
        expected = key in wanted or is_terms_link(response.url)
        try:
            page = response.read()
        except BadInput as error:
            if expected:
                job.skip(response.url, error)
            continue
        if response.revisit:
            revisits.append((key, response.digest, page, provenance))
        elif expected or ((title := _TITLE.search(page.body)) and is_terms_link(response.url, decode(title[1]))):
            copy = Spooled(replace(page, body=b""), spool, spool.tell(), spool.write(page.body), provenance)
            by_digest[response.digest] = copy
            copies[key].append(copy)
            check_count(count := count + 1, "the WARC")
    for key, digest, page, provenance in revisits:
        if digest and key in copies and (first := by_digest.get(digest)):
            again = replace(first.page, url=page.url, fetched_at=page.fetched_at)
            copies[key].append(replace(first, page=again, provenance=provenance))
    for theirs in copies.values():
        for place, copy in enumerate(theirs):
            if copy.page.url in identified and not copy.provenance.archive_url:
                page = replace(copy.page, url=public_address(copy.page.url))
                theirs[place] = replace(copy, page=page, provenance=Provenance(private=True))
    return copies


def _all_responses(job: Job, files: Sequence[Path], identified: set[str]) -> Iterator[Response]:
    for done, file in enumerate(files, 1):
        with job.item(file):
            yield from responses(file, identified)
        job.progress.advance("Reading", done, len(files))


def _reads_as_terms(copy: Spooled, selector: str | None) -> bool:
    try:
        return parse(Capture(0, (copy.load(),), Source.WARC, selector)).result().is_terms
    except BadInput:
        return False


def _adopt(job: Job, key: str, copies: list[Spooled], by_document: dict[int, list[Spooled]]) -> None:
    """Give terms at an address new to us to the merchant of their site, unless it already has other captures."""
    url = copies[0].page.url
    with job.archive.write() as session:
        homes = (url[: found.end()] for found in reversed(list(re.finditer("/", url.partition("?")[0]))[2:]))
        merchant = next(filter(None, (merchants.merchant_at(session, home) for home in homes)), None)
        if merchant is None:
            name = (urlsplit(url).hostname or key).removeprefix("www.")
            merchant = merchants.add_merchant(session, Merchant(name, site_of(url)), Origin.IMPORT, now())
            job.report.merchants += 1
        document = documents.document_of(session, merchant.id, TERMS)
        if document.id in by_document:
            job.note(f"{url}: left out, since {merchant.slug} has its terms at another address; --url takes it")
            return
        if document.url is None:
            documents.set_location(session, document, Location(url, FoundBy.IMPORT), now())
        job.note(f"{url}: taken as the terms of {merchant.slug}")
        by_document[document.id] = copies
