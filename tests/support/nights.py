"""Nights against an archive, with the crawler's answers given by the test."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from crawler.extraction import extract
from domain.clock import now
from domain.documents import Page
from domain.kinds import TERMS
from domain.merchants import Merchant, Origin
from domain.visits import FoundBy, Hints, Location, Reading, Visit
from letrachica.nightly.crawl_store import ArchiveCrawlStore, CrawlJob
from storage import runs
from storage.clauses import clauses_of
from storage.documents import document_of
from storage.lineage import history_of
from storage.merchants import register

START = datetime(2026, 3, 1, 6, tzinfo=UTC)
TERMS_URL = "https://pudu.example/terminos"
PAYMENT = "Los precios están en pesos chilenos e incluyen el impuesto, y el total se muestra antes de pagar."
DELIVERY = "Despachamos de lunes a viernes a todo el país, dentro de los 5 días siguientes al pago del pedido."
GUARANTEE = "Si un producto falla dentro de 6 meses, usted elige entre la reparación, el cambio o la devolución."
NO_LIABILITY = "La empresa no será responsable en ningún caso por los daños o perjuicios que sufra el cliente."


def terms_page(*paragraphs, url=TERMS_URL, **more):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    html = f"<html><body><main><h1>Términos y condiciones</h1>{body}</main></body></html>"
    return Page(url, html.encode(), "text/html; charset=utf-8", **more)


def without_first_clause(pages, **options):
    """Another extractor. The parser pool imports it by name."""
    extraction = extract(pages, **options)
    return replace(extraction, clauses=extraction.clauses[1:])


class Watch:
    """One merchant, checked a night at a time."""

    def __init__(self, archive, name="Electro Pudú", url="https://pudu.example/"):
        self.archive, self.when = archive, START
        with archive.write() as session:
            (self.id,) = register(session, [Merchant(name, url, "electronics")], Origin.LIST, START)

    def store(self, days=1, asked_for=False):
        self.when += timedelta(days=days)
        with self.archive.write() as session:
            run_id = runs.open_run(session, [self.id], self.when, resume_crawled=False).id
            runs.finish_run(session, run_id, self.when)
        return ArchiveCrawlStore(
            self.archive, CrawlJob(run_id, [self.id], asked_for, self.when - now()), lambda _: None
        )

    def visit(self, *paragraphs, url=TERMS_URL):
        pages = (terms_page(*paragraphs, url=url),)
        location, hints = Location(url, FoundBy.LINK, 0.9), Hints(raw_hash=" ".join(paragraphs))
        return Visit(self.id, (Reading(TERMS, None, "", location, hints, pages, extract(pages)),))

    def sees(self, *paragraphs, days=1, url=TERMS_URL):
        self.store(days).record([self.visit(*paragraphs, url=url)])
        return self.document.last_outcome

    def fails(self, outcome, **more):
        self.store().record([Visit(self.id, (Reading(TERMS, outcome),), **more)])

    @property
    def document(self):
        with self.archive.read() as session:
            return document_of(session, self.id, TERMS)

    @property
    def versions(self):
        with self.archive.read() as session:
            return history_of(session, self.document.id)

    def clauses(self, version):
        with self.archive.read() as session:
            return clauses_of(session, version.id)
