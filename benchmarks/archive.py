"""`serve` with eight clients during a crawl, on a generated archive of 10,000 merchants and three years (Linux).

    python -m benchmarks.archive [--db FILE] [--merchants N] [--seconds 45] [--pages [WORD]]

A missing file is filled first, which takes minutes. The server runs on a copy, while `crawl` stores new shops in it.
Each client asks for a page as soon as it has the last, in the proportions of `VISITS`. The exit status is 1 if the 95th
percentile is over 300 ms. With `--pages`, one client asks for each kind of page in turn, and there is no crawl.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import psutil
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from benchmarks.commands import LOOPBACK
from benchmarks.generated_archive import CLAUSES, generate
from benchmarks.simulated_web import Mix, SimulatedWeb
from domain.taxonomy import categories
from letrachica.history.work import extraction_key
from storage.archive import Archive
from storage.models import ClauseRow, ClauseTextRow, DocumentRow, MerchantRow, RunRow, VersionRow
from storage.queries.rankings import shared_families
from storage.summaries.refresh import refresh

TARGET_MS = 300
CLIENTS = 8
CRAWLED = 3000  # new shops, which keep the crawl going for longer than the clients
REQUESTS = 10  # for each kind of page, with --pages
# A guess, for want of a public site's log. Every other kind of page is visited once.
VISITS = {"company": 20, "look-up": 10, "front page": 8, "full text": 8, "redline": 5, "feed": 3, "report, PDF": 2}
COMMON = ("de", "el cliente", "la empresa", "producto", "garantía", '"de la"', "días -garantía", "responsab")
RARE = ("arbitraje", '"sin previo aviso"', "irrevocable perpetua", "tribunales santiago", "inexistentísima")


Pages = Mapping[str, Callable[[], str]]


def addresses(session: Session, chance: random.Random) -> Pages:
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
        "method": lambda: "/metodologia/",
        "front page": lambda: "/",
        "directory": lambda: f"/empresas/?page={page(100)}",
        "company by name": lambda: f"/empresas/?name={shop()}",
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
        "before and after": lambda: f"/tendencias/{pick(slugs)}/antes-y-despues/",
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
def running(home: Path, *arguments: object) -> "Iterator[subprocess.Popen[str]]":
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LETRACHICA_")}
    command = [sys.executable, "-m", "letrachica", *map(str, arguments)]
    with (
        (home / f"{arguments[0]}.log").open("w") as log,
        subprocess.Popen(
            command, env=environment | {"LETRACHICA_HOME": str(home)}, stdout=log, stderr=log, text=True
        ) as run,
    ):
        try:
            yield run
        finally:
            run.terminate()


def host_of(server: "subprocess.Popen[str]", log: Path) -> str:
    while not (said := re.search(r"Serving at http://(\S+)/", log.read_text())):
        if server.poll() is not None:
            sys.exit(log.read_text())
        time.sleep(0.2)
    return said[1]


def get(connection: HTTPConnection, path: str) -> float:
    start = time.perf_counter()
    connection.request("GET", path)
    answer = connection.getresponse()
    answer.read()
    if answer.status != 200:
        raise RuntimeError(f"{path}: {answer.status}")
    return 1000 * (time.perf_counter() - start)


def each_page(host: str, pages: Pages, server: psutil.Process) -> None:
    print(f"{'ms':22}{'median':>8}{'slowest':>8}{'CPU':>8}")
    with closing(HTTPConnection(host)) as connection:
        for name, address in pages.items():
            before = sum(server.cpu_times()[:2])
            times = [get(connection, address()) for _ in range(REQUESTS)]
            cpu = 1000 * (sum(server.cpu_times()[:2]) - before) / REQUESTS
            print(f"{name:22}{statistics.median(times):8.0f}{max(times):8.0f}{cpu:8.0f}", flush=True)


def under_load(host: str, pages: Pages, seconds: float) -> float:
    """Print each kind of page's times, and return the 95th percentile of them all."""
    end, times = time.monotonic() + seconds, defaultdict[str, list[float]](list)
    visits = [name for name in pages for _ in range(VISITS.get(name, 1))]

    def client(seed: int) -> None:
        chance = random.Random(seed)
        with closing(HTTPConnection(host)) as connection:
            while time.monotonic() < end:
                name = chance.choice(visits)
                times[name].append(get(connection, pages[name]()))

    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(client, range(CLIENTS)))
    everything = [each for its in times.values() for each in its]
    print(f"{'ms':22}{'requests':>9}{'median':>8}{'p95':>8}")
    for name, its in (*sorted(times.items(), key=lambda pair: _p95(pair[1])), ("all", everything)):
        print(f"{name:22}{len(its):9}{statistics.median(its):8.0f}{_p95(its):8.0f}")
    return _p95(everything)


def _p95(times: Sequence[float]) -> float:
    return sorted(times)[int(0.95 * len(times))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--db", type=Path, help="the generated archive, kept for the next run")
    parser.add_argument("--merchants", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=45)
    parser.add_argument("--pages", nargs="?", const="", metavar="WORD", help="only those whose name holds the word")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        home = Path(folder)
        source = options.db or home / "generated.db"
        is_new = not source.exists()
        with Archive(source) as archive:
            if is_new:
                generate(archive, options.merchants)
            refresh(archive)
            with archive.read() as session:
                pages = addresses(session, random.Random(0))
        shutil.copy(source, home / "archive.db")
        with Archive(home / "archive.db") as copy, copy.write() as session:  # or the crawl would extract them all first
            session.execute(update(DocumentRow).values(extracted_with=extraction_key(None)))
        with running(home, "serve", "--port", 0) as server:
            host = host_of(server, home / "serve.log")
            pages = {name: address for name, address in pages.items() if (options.pages or "") in name}
            with closing(HTTPConnection(host)) as connection:
                for address in pages.values():  # templates and queries are compiled on first use
                    get(connection, address())
            if options.pages is not None:
                each_page(host, pages, psutil.Process(server.pid))
                return
            with SimulatedWeb(Mix(CRAWLED)) as web:
                merchants = web.write_merchants(home / "merchants.csv")
                with running(home, "crawl", "--merchants", merchants, *LOOPBACK) as crawl:
                    while crawl.poll() is None and not web.requests:
                        time.sleep(0.2)
                    p95 = under_load(host, pages, options.seconds)
                    if crawl.poll() is not None:
                        sys.exit(f"the crawl ended before the clients: {(home / 'crawl.log').read_text()[-2000:]}")
                    print(f"The crawl made {web.requests:,} requests meanwhile.")
    sys.exit(f"the 95th percentile is over {TARGET_MS} ms" if p95 > TARGET_MS else None)


if __name__ == "__main__":
    main()
