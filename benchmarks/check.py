"""How long a warm server on the base install takes to answer a document of 300 clauses that it has not seen.

    python -m benchmarks.check [--clauses LABELLED_FILE]

Each round sends other clauses to a real `letrachica serve`. The peer is the extraction and the analysis alone, in
this process. Without a file, the clauses are paragraphs made of built-in examples.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from html import escape
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psutil

from analysis.analyzer import Analyzer
from benchmarks.analysis import paragraphs
from crawler.extraction import extract
from domain.documents import Page
from letrachica.models.analyzers import load_analyzer
from letrachica.models.training import read_labelled
from letrachica.settings import Settings
from tests.support.checking import serving

CLAUSES = 300
TARGET_SECONDS = 1.0
ROUNDS = 3  # documents for each route
WARM_UP = 30  # clauses
LONG = 3000  # clauses of the document that is analysed while other visitors are timed
PER_SECTION = 5
ROUTES = {"API": "/api/v1/check", "page": "/analizar/"}


def document(texts: Sequence[str]) -> bytes:
    parts = (f"<h2>Sección {n}</h2>" * (n % PER_SECTION == 0) + f"<p>{escape(t)}</p>" for n, t in enumerate(texts))
    return f"<html><body><main><h1>Términos y condiciones</h1>{''.join(parts)}</main></body></html>".encode()


def documents(texts: Sequence[str]) -> Iterator[bytes]:
    """No clause is in two of them."""
    return (document(texts[start : start + CLAUSES]) for start in range(0, len(texts) - CLAUSES + 1, CLAUSES))


def server_cpu(pid: int) -> float:
    server = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:2]) for process in (server, *server.children()))


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def alone(analyzer: Analyzer, body: bytes) -> None:
    analyzer.analyze(extract([Page("terms.html", body)]).clauses)


def answer(client: httpx.Client, path: str, body: bytes) -> None:
    text = client.post(path, files={"file": ("terms.html", body)}).raise_for_status().text
    if '"standing"' not in text and 'class="verdict"' not in text:
        raise SystemExit(f"{path} gave no result")


def beside_a_long_one(client: httpx.Client, long: bytes, short: bytes) -> None:
    others = {
        "the front page": partial(client.get, "/"),
        "a short check": partial(answer, client, ROUTES["API"], short),
    }
    idle = {name: median(seconds(work) for _ in range(5)) for name, work in others.items()}
    with ThreadPoolExecutor() as pool:
        running, rounds = pool.submit(seconds, partial(answer, client, ROUTES["API"], long)), []
        while not running.done():
            rounds.append({name: seconds(work) for name, work in others.items()})
    for name, quiet in idle.items():
        busy = median(each[name] for each in rounds)
        print(f"{name}: {quiet:.3f} s idle, {busy:.3f} s beside {LONG:,} clauses that take {running.result():.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clauses", type=Path, help="Spanish clauses, labelled as for `train`")
    file = parser.parse_args().clauses
    texts = sorted({row.text for row in (read_labelled(file) if file else paragraphs())})
    random.Random(0).shuffle(texts)
    short, bodies = document(texts[:WARM_UP]), list(documents(texts[WARM_UP:]))[:ROUNDS]
    if not bodies:
        raise SystemExit(f"at least {WARM_UP + CLAUSES} distinct clauses are needed")
    print(f"{len(bodies)} documents of {CLAUSES} clauses, {sum(map(len, bodies)) // len(bodies) // 1000} kB each")
    slowest = 0.0
    with TemporaryDirectory() as folder:
        analyzer = load_analyzer(Settings(home=Path(folder), semantic=False, classifier="local"))
        alone(analyzer, short)
        peer = median(seconds(partial(alone, analyzer, body), time.process_time) for body in bodies)
        for name, path in ROUTES.items():  # a server for each, so that neither finds what the other left in memory
            with serving(Path(folder) / name) as server, httpx.Client(base_url=server.url, timeout=300) as client:
                cold = seconds(partial(answer, client, path, short))
                before = server_cpu(server.pid)
                waits = [seconds(partial(answer, client, path, body)) for body in bodies]
                cpu = (server_cpu(server.pid) - before) / len(bodies)
                print(
                    f"{name}: {median(waits):.2f} s (slowest {max(waits):.2f}, target {TARGET_SECONDS:g}); {cpu:.2f} s "
                    f"of CPU, {cpu / peer:.1f} times the analysis alone; the first check took {cold:.1f} s"
                )
                slowest = max(slowest, median(waits))
                if name == "API":
                    beside_a_long_one(client, document((texts * LONG)[:LONG]), short)
    if slowest >= TARGET_SECONDS:
        raise SystemExit("the target was missed")


if __name__ == "__main__":
    main()
