"""Every page and the search, on a generated archive of 10,000 merchants, 3 years and a million stored clauses.

    python -m benchmarks.archive [--db PATH_OR_URL] [--merchants N] [--requests N] [--site [--versions N]]

An empty or missing database is filled first; a filled one is reused. Requests go through the whole app in this process.
The peer is the same app's page that asks nothing of the database. It fails if a page's 95th percentile is over 300 ms.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote

from fastapi.testclient import TestClient
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from analysis.diff import compare
from benchmarks.generated_archive import CLAUSES, generate
from domain.documents import Clause, Extraction, Page, PageKind
from domain.findings import Seller, VerdictStatus
from domain.taxonomy import categories
from domain.versions import NewVersion
from letrachica.publishing.serving import create_app
from letrachica.publishing.site import report
from letrachica.settings import Settings, load_settings
from storage.archive import Archive
from storage.assessments import Assessment, active_analyzer, store_assessment
from storage.clauses import clauses_of
from storage.models import ClauseRow, ClauseTextRow, DocumentRow, MerchantRow, RunRow, VersionRow
from storage.queries.rankings import shared_families
from storage.summaries.refresh import refresh
from storage.versions import add_version

__all__ = ["generate"]

TARGET_MS = 300
COMMON = ("de", "el cliente", "la empresa", "producto", "garantía", '"de la"', "días -garantía", "responsab")
RARE = ("arbitraje", '"sin previo aviso"', "irrevocable perpetua", "tribunales santiago", "inexistentísima")


def addresses(session: Session, chance: random.Random) -> dict[str, Callable[[], str]]:
    """For each kind of page, a function that picks one at random."""
    pick, merchants = chance.choice, session.scalar(select(func.count(MerchantRow.id))) or 0
    histories: dict[int, list[str]] = {}
    for document, id in session.execute(select(VersionRow.document_id, VersionRow.public_id).order_by(VersionRow.id)):
        histories.setdefault(document, []).append(id)
    changed = [ids for ids in histories.values() if len(ids) > 1]
    nights, families = list(session.scalars(select(RunRow.night))), list(session.scalars(shared_families(session)))
    sampled = chance.sample(range(1, session.execute(select(func.max(ClauseRow.id))).scalar_one()), 400)
    wordings = list(session.scalars(select(ClauseTextRow.normal_hash).join(ClauseRow).where(ClauseRow.id.in_(sampled))))
    slugs, sectors = list(categories()), list(session.scalars(select(MerchantRow.sector)))

    def shop() -> str:
        return f"tienda-{chance.randint(1, merchants)}"

    def page(size: int) -> int:
        return chance.randint(1, max(1, merchants // size))

    def search(words: tuple[str, ...] = COMMON + RARE) -> str:
        return f"/buscar/?q={quote(pick(words))}"

    return {
        "peer: method": lambda: "/metodologia/",
        "front page": lambda: "/",
        "directory": lambda: f"/empresas/?page={page(100)}",
        "company": lambda: f"/empresas/{shop()}/",
        "report, HTML": lambda: f"/empresas/{shop()}/informe.html",
        "report, PDF": lambda: f"/empresas/{shop()}/informe.pdf",
        "terms on a day": lambda: f"/empresas/{shop()}/fecha/?day={pick(nights)}",
        "full text": lambda: f"/versiones/{pick(pick(changed))}/",
        "redline": lambda: "/cambios/{}/{}/".format(*chance.sample(pick(changed), 2)),
        "clause history": lambda: f"/clausulas/{pick(pick(changed))}-{chance.randrange(CLAUSES)}/",
        "who uses it": lambda: f"/textos/{pick(wordings)}/",
        "changes": lambda: f"/cambios/?page={page(100)}",
        "categories": lambda: "/categorias/",
        "category": lambda: f"/categorias/{pick(slugs)}/",
        "added and dropped": lambda: f"/categorias/{pick(slugs)}/{pick(nights).year}/",
        "sectors": lambda: "/sectores/",
        "sector": lambda: f"/sectores/{pick(sectors)}/",
        "ranking": lambda: f"/ranking/?page={page(50)}",
        "trend": lambda: f"/tendencias/{pick([*slugs, *['any'] * 5])}/",
        "families": lambda: "/plantillas/",
        "family": lambda: f"/plantillas/{pick(families)}/",
        "crawl health": lambda: "/noches/",
        "night": lambda: f"/noches/{pick(nights)}/",
        "findings": lambda: "/api/v1/findings?unreviewed=true",
        "look-up": lambda: f"/api/v1/lookup?url=https://{shop()}.example/productos/1",
        "feed": lambda: pick(["/feed.xml", f"/categorias/{pick(slugs)}/feed.xml", f"/empresas/{shop()}/feed.xml"]),
        "search, common words": lambda: search(COMMON),
        "search, rare words": lambda: search(RARE),
        "search by company": lambda: f"{search()}&company={shop()}",
        "search by sector": lambda: f"{search()}&sector={pick(sectors)}",
        "search by category": lambda: f"{search()}&category={pick(slugs)}",
        "search by date": lambda: "{0}&since={1}&until={1}".format(search(), pick(nights)),
    }


@contextmanager
def timed(what: str) -> Iterator[None]:
    """The CPU time is that of this process and of those that it started."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    print(f"{what}: {time.perf_counter() - wall:.2f} s ({sum(os.times()[:4]) - cpu:.2f} s of CPU)", flush=True)


def prepare(archive: Archive, merchants: int) -> None:
    with archive.read() as session:
        empty = not session.scalar(select(func.count(MerchantRow.id)))
    if empty:
        with timed("generating"):
            generate(archive, merchants)
    with archive.write() as session:
        if session.scalar(select(func.count()).where(~MerchantRow.url.endswith(".example/"))):
            sys.exit("this database holds an archive that the benchmark did not generate")
        print(f"{session.scalar(select(func.count(ClauseRow.id))):,} stored clauses")
    with timed("first refresh"):
        refresh(archive)
    with timed("refresh with nothing changed"):
        refresh(archive)
    with archive.write() as session:
        session.execute(update(DocumentRow).where(DocumentRow.id % 100 == 0).values(revision=DocumentRow.revision + 1))
    with timed("refresh with 1% changed"):
        refresh(archive)


def measure(client: TestClient, address: Callable[[], str], requests: int) -> tuple[float, float, float]:
    """The median and the 95th percentile of wall time, and the 95th of this process's CPU time, in milliseconds."""
    client.get(address()).raise_for_status()  # templates compile on first use
    walls, cpus = [], []
    for _ in range(requests):
        url, wall, cpu = address(), time.perf_counter(), time.process_time()
        client.get(url).raise_for_status()
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    wall_p95, cpu_p95 = (statistics.quantiles(times, n=20, method="inclusive")[-1] for times in (walls, cpus))
    return statistics.median(walls), wall_p95, cpu_p95


def measure_site(archive: Archive, settings: Settings) -> None:
    """A first site, and then one after a new version of one merchant's terms."""
    with archive.read() as session:
        merchants, versions = (session.scalar(select(func.count(row.id))) or 1 for row in (MerchantRow, VersionRow))
    with timed(f"first site, of {merchants:,} merchants and {versions:,} versions"):
        index = report(settings)
    sizes = [file.stat().st_size for file in index.parent.rglob("*") if file.is_file()]
    print(f"{len(sizes):,} files, {sum(sizes) / 1e6:.1f} MB, {sum(sizes) / 1e3 / merchants:.0f} kB a merchant")
    with timed("site with nothing changed"):
        report(settings)
    add_versions(archive, 1)
    with timed("site with one more version"):
        report(settings)


def add_versions(archive: Archive, count: int) -> None:
    """Edit a clause of the first merchant's terms so many times."""
    with archive.write() as session:
        document = session.get_one(DocumentRow, 1)
        last = session.get_one(VersionRow, document.current_version_id)
        _, *kept = (stored.clause for stored in clauses_of(session, last.id))
        analyzer_id = session.execute(select(active_analyzer())).scalar_one()
        for number in range(count):
            at = last.fetched_at + timedelta(days=number + 1)
            clauses = (Clause(f"Estas condiciones rigen para los pedidos con folio {at:%j%Y} o mayor."), *kept)
            page = Page(last.url, "\n".join(clause.text for clause in clauses).encode(), "text/html", fetched_at=at)
            new = NewVersion((page,), Extraction(clauses, PageKind.TERMS, language="es"), last.extractor)
            version = add_version(session, document, new, compare)
            store_assessment(session, analyzer_id, Assessment(version, VerdictStatus.ANALYSED, [], [], Seller()), at)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--db")
    parser.add_argument("--merchants", type=int, default=10_000)
    parser.add_argument("--requests", type=int, default=40, help="for each kind of page")
    parser.add_argument("--only", default="", help="only the pages whose name holds this")
    parser.add_argument("--site", action="store_true", help="time the static site instead; use few merchants")
    parser.add_argument("--versions", type=int, default=0, help="with --site, give one merchant so many more")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        settings = load_settings(home=Path(home), db=options.db or f"{home}/archive.db")
        with Archive(settings.database) as archive:
            prepare(archive, options.merchants)
            if options.site:
                add_versions(archive, options.versions)
                refresh(archive)
                measure_site(archive, settings)
                return
            with archive.read() as session:
                pages = addresses(session, random.Random(0))
        client, peer, slow = TestClient(create_app(settings), base_url="http://127.0.0.1"), 0.0, []
        print(f"{'ms':22} {'median':>7} {'p95':>7} {'p95 CPU':>8} {'median / peer':>14}")
        for name, address in pages.items():
            if options.only in name or not peer:
                median, p95, cpu = measure(client, address, options.requests)
                peer = peer or median
                slow += [name] if p95 > TARGET_MS else []
                print(f"{name:22} {median:7.0f} {p95:7.0f} {cpu:8.0f} {median / peer:14.1f}", flush=True)
    sys.exit(f"over {TARGET_MS} ms: {', '.join(slow)}" if slow else None)


if __name__ == "__main__":
    main()
