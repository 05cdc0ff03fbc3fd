"""A quiet night of the real `letrachica crawl`, beside a bare Scrapy spider that downloads the same pages (Linux).

    python -m benchmarks.night_quiet [--merchants 10000] [--visible-noise 0.4] [--rounds 1] [--without-robots]

Both obey robots.txt, which costs a request for each page, and both are timed as whole commands. The first night,
which fills the archive, has no target, and takes most of the time.
"""

import argparse
import resource
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import LOOPBACK, Cost, archive_bytes, measure
from benchmarks.simulated_web import Mix, SimulatedWeb, shop_of
from crawler.options import CrawlOptions

VISIBLE_NOISE = 0.4  # about the share of real sites' cosmetic changes that alter some text outside the terms
SMALLER = 10  # the second list, for the time per merchant, is this many times shorter


@dataclass(frozen=True, slots=True)
class Nights:
    first: Cost
    quiet: Cost
    stored_bytes: float  # by one quiet night
    peer: Cost | None
    peer_without_robots: Cost | None


def run_nights(mix: Mix, rounds: int, *, with_peer: bool, also_without_robots: bool = False) -> Nights:
    """The quickest of the rounds counts, for the peer too; the peak is the highest."""
    with TemporaryDirectory() as folder, SimulatedWeb(mix) as web:
        home = Path(folder)
        (addresses := home / "addresses").write_text("\n".join(map(web.terms_url, range(mix.shops))))
        merchants = web.write_merchants(home / "merchants.csv")
        crawl = ("letrachica", "crawl", "--merchants", merchants, *LOOPBACK)
        bare = ("benchmarks.bare_spider", addresses, CrawlOptions().concurrency)
        first = measure(*crawl, home=home, web=web)
        size, quiet, peer, without_robots = archive_bytes(home), [], [], []
        for _ in range(rounds):
            web.night += 1
            quiet.append(measure(*crawl, home=home, web=web))
            _check_quiet(home, mix)
            if with_peer:
                peer.append(measure(*bare, "robots", home=home, web=web))
            if also_without_robots:
                without_robots.append(measure(*bare, "no-robots", home=home, web=web))
        if any(cost.requests < 2 * mix.shops for cost in peer):
            raise SystemExit("the peer did not download every page")
        ours = replace(min(quiet), peak_bytes=max(cost.peak_bytes for cost in quiet))
        stored = (archive_bytes(home) - size) / rounds
        return Nights(first, ours, stored, min(peer, default=None), min(without_robots, default=None))


def report(merchants: int, large: Nights, small: Nights) -> bool:
    print(f"{merchants:,} merchants{'seconds':>25}{'CPU s':>9}{'pages/s':>9}{'peak MB':>9}{'requests':>10}")
    for name, cost in [
        ("first night", large.first),
        ("quiet night", large.quiet),
        ("bare Scrapy", large.peer),
        ("bare Scrapy, no robots.txt", large.peer_without_robots),
    ]:
        if cost:
            print(
                f"{name:<32}{cost.seconds:9.1f}{cost.cpu_seconds:9.1f}{merchants / cost.seconds:9.0f}"
                f"{cost.peak_bytes / 1e6:9.0f}{cost.requests:10,}"
            )
    assert large.peer
    speed, memory = large.peer.seconds / large.quiet.seconds, large.quiet.peak_bytes / 1e6
    growth, stored = large.quiet.seconds / small.quiet.seconds / SMALLER, large.stored_bytes / merchants
    measures = [
        ("pages per second, against bare Scrapy", speed, "at least 0.5", speed >= 0.5),
        ("peak memory of all processes, MB", memory, "under 1000", memory < 1000),
        (f"time per merchant, against {merchants // SMALLER:,}", growth, "at most 1.2", growth <= 1.2),
        ("bytes stored for each merchant", stored, "under 300", stored < 300),
    ]
    print()
    for name, value, target, met in measures:
        print(f"{name:<42}{value:8.2f}  {target:<14}{'met' if met else 'MISSED'}")
    return all(met for *_, met in measures)


def _check_quiet(home: Path, mix: Mix) -> None:
    """A night that failed fast would look quick."""
    with closing(sqlite3.connect(home / "archive.db")) as archive:
        rows = archive.execute("SELECT outcome FROM checks WHERE run_id = (SELECT max(run_id) FROM checks)")
        outcomes = Counter(outcome for (outcome,) in rows)
    if outcomes["unchanged"] != sum(not shop_of(mix, number).fault for number in range(mix.shops)):
        raise SystemExit(f"the night was not quiet: {dict(outcomes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--merchants", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=1, help="quiet nights, of which the quickest counts")
    parser.add_argument("--without-robots", action="store_true", help="also time the peer without robots.txt")
    parser.add_argument("--latency", type=float, default=0.05, help="seconds before each answer")
    parser.add_argument("--visible-noise", type=float, default=VISIBLE_NOISE, help="share of pages to parse")
    parser.add_argument("--validators", type=float, default=0.0, help="share of shops that answer 304")
    parser.add_argument("--faults", type=float, default=0.0, help="share of shops that fail")
    given = parser.parse_args()
    mix = Mix(
        given.merchants,
        given.latency,
        validators=given.validators,
        visible_noise=given.visible_noise,
        faults=given.faults,
    )
    # The peer keeps a socket open to every host that it has seen.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    small = run_nights(replace(mix, shops=mix.shops // SMALLER), given.rounds, with_peer=False)
    large = run_nights(mix, given.rounds, with_peer=True, also_without_robots=given.without_robots)
    sys.exit(0 if report(mix.shops, large, small) else 1)


if __name__ == "__main__":
    main()
