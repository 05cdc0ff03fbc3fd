"""The real `letrachica discover` beside a bare Scrapy spider that downloads the same home pages (Linux).

    python -m benchmarks.discover [--sites 20000] [--rows 1000000]

Both obey robots.txt, and both are timed as whole commands, in CPU seconds of all their processes. Then a list of
`--rows` is stored with one visit, to show what its length costs.
"""

import argparse
import gzip
import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import LOOPBACK, Cost, measure
from benchmarks.simulated_pages import home_parts
from benchmarks.simulated_web import Mix, Shop, SimulatedWeb
from crawler.options import CrawlOptions

KILOBYTES = (30, 300)  # real home pages have about 150
_GOODS = "".join(f"<li>Chaleco de lana {n} ${n}.990 <button>Agregar al carro</button></li>" for n in range(10, 34))
BODIES = {
    "seller": f"{_GOODS}<p>Despacho a todo Chile. Paga con Webpay.</p>",
    "foreign": f"{_GOODS.replace('.990', '.00 MXN')}<p>Paga en OXXO.</p>",
    "news": "<article><h2>El concejo aprobó anoche el plan regulador de la comuna</h2></article>" * 30,
    "no-sales": "<p>Somos un club de lectura que se reúne los martes en la biblioteca del barrio.</p>" * 30,
}
IN_TURN = ("seller", "foreign", "news", "no-sales", "no-sales")


@cache
def _body(verdict: str) -> bytes:
    return BODIES[verdict].encode()


def _home(shop: Shop) -> list[bytes]:
    return home_parts(f"Sitio {shop.number}", _body(IN_TURN[shop.number % len(IN_TURN)]), shop.kilobytes)


def _show(name: str, cost: Cost, count: int) -> None:
    print(
        f"{name:<12} {cost.cpu_seconds:7.1f} CPU s {1000 * cost.cpu_seconds / count:7.2f} ms each "
        f"{cost.seconds:7.1f} s {cost.peak_bytes / 1e6:6.0f} MB {cost.requests:7} requests"
    )


def triage(web: SimulatedWeb, home: Path) -> None:
    sites = web.mix.shops
    (addresses := home / "addresses").write_text("\n".join(map(web.home_url, range(sites))))
    peer = measure("benchmarks.bare_spider", addresses, CrawlOptions().concurrency, "robots", home=home, web=web)
    ours = measure("letrachica", "discover", addresses, *LOOPBACK, home=home, web=web)
    with closing(sqlite3.connect(home / "archive.db")) as archive:
        verdicts = dict(archive.execute("SELECT verdict, count(*) FROM listed_sites GROUP BY verdict"))
    if verdicts != Counter(IN_TURN[number % len(IN_TURN)] for number in range(sites)):
        raise SystemExit(f"wrong verdicts: {verdicts}")
    _show("bare Scrapy", peer, sites)
    _show("discover", ours, sites)
    print(
        f"Rate against bare Scrapy's (target 0.5): {peer.cpu_seconds / ours.cpu_seconds:.2f} by CPU time, "
        f"{peer.seconds / ours.seconds:.2f} by the clock. Memory's target: 1000 MB."
    )


def stream(web: SimulatedWeb, rows: int, home: Path) -> None:
    with gzip.open(table := home / "list.csv.gz", "wt", compresslevel=1) as file:
        file.write(f"origin,rank\n{web.home_url(0)},1000\n")
        file.writelines(f"https://www.sitio-{number}.example,1000000\n" for number in range(1, rows))
    _show(f"{rows} rows", measure("letrachica", "discover", table, "--limit", 1, *LOOPBACK, home=home, web=web), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", type=int, default=20_000)
    parser.add_argument("--rows", type=int, default=1_000_000, help="0 skips the long list")
    given = parser.parse_args()
    with SimulatedWeb(Mix(given.sites, kilobytes=KILOBYTES, home=_home)) as web:
        with TemporaryDirectory() as folder:
            triage(web, Path(folder))
        if given.rows:
            with TemporaryDirectory() as folder:
                stream(web, given.rows, Path(folder))


if __name__ == "__main__":
    main()
