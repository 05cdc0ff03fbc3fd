"""A file or a site's terms, analysed: as data, or as a report in one file."""

import hashlib
import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from analysis.analyzer import Analyzer
from crawler.options import CrawlOptions
from domain.clock import now
from domain.documents import Presentation
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome
from domain.visits import Location
from letrachica.checking.analyzing import describe_analysed, judge_extraction
from letrachica.checking.files import extract_file
from letrachica.checking.sites import fetch_terms
from letrachica.settings import Settings
from reports.check.analysed import Analysed

# A bare "tienda.cl" is not enough: a mistyped "terminos.pdf" would then be looked up as a host.
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://|www\.", re.I)


@dataclass(frozen=True, slots=True)
class CheckedDocument:
    source: str  # as it was given
    analysed: Analysed
    read_at: datetime
    sha256: str  # of the file, or of the first page of a site's terms; empty for a pipe
    location: Location | None = None  # where a site's terms were found

    @property
    def origin(self) -> str:
        return self.location.url if self.location else Path(self.source).name

    def described(self) -> dict[str, Any]:
        row = describe_analysed(self.source, self.analysed)
        if found := self.location:
            row |= {"terms_url": found.url, "found_by": found.found_by.value, "confidence": found.confidence}
            row |= {"fetched_at": self.read_at, "sha256": self.sha256}
        return row


def is_address(source: str | Path) -> bool:
    return isinstance(source, str) and bool(_ADDRESS.match(source)) and ("://" in source or not Path(source).exists())


def check_document(
    settings: Settings,
    analyzer: Analyzer,
    source: str | Path,
    *,
    selector: str | None = None,
    language: str | None = None,
    sector: str | None = None,
    assume_abusive: bool = False,
) -> CheckedDocument:
    """Analyse a file, or the terms of the site at an address. Raises `UnreadableDocument`."""
    if is_address(source):
        reading = fetch_terms(str(source), CrawlOptions.from_settings(settings), selector)
        assert reading.extraction
        page, extraction, presentation = reading.pages[0], reading.extraction, reading.presentation
        evidence = page.fetched_at, hashlib.sha256(page.body).hexdigest()
        location: Location | None = reading.location
    else:
        extraction, presentation, location = extract_file(Path(source), selector), Presentation(), None
        if selector and not extraction.clauses:
            raise UnreadableDocument(Outcome.UNREADABLE, f"{source}: {selector!r} selects no text")
        evidence = now(), hashlib.sha256(Path(source).read_bytes()).hexdigest() if Path(source).is_file() else ""
    extraction = replace(extraction, language=language or extraction.language)
    analysed = judge_extraction(analyzer, extraction, presentation, sector=sector, assume_abusive=assume_abusive)
    return CheckedDocument(str(source), analysed, *evidence, location)


def write_report(
    settings: Settings, document: CheckedDocument, out: Path, language: str = "es", *, force: bool = False
) -> None:
    """Write a document's report as one HTML file, or as a PDF if `out` is named so."""
    from letrachica.publishing.site import publisher, save_report
    from reports.documents.single import loose_text, text_report

    text = loose_text(document.analysed, document.origin)
    text = replace(text, origin=document.origin, read_at=document.read_at, sha256=document.sha256)
    save_report(text_report(text, publisher(settings), language), out, settings, force=force)
