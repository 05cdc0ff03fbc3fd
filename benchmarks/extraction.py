"""Extraction against changedetection.io's HTML-to-text step, and how extraction and alignment grow with length.

    python -m benchmarks.extraction FOLDER

FOLDER holds saved pages (.html, .html.gz or .html.xz, at any depth). For the peer, run
`pip install --no-deps changedetection.io inscriptis loguru beautifulsoup4 soupsieve`.
Without it, trafilatura stands in.
"""

import argparse
import gzip
import importlib.metadata
import importlib.util
import lzma
import random
import statistics
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path

from analysis.diff import compare
from benchmarks.timing import cpu_seconds_over
from crawler.extraction import extract, fingerprint
from domain.documents import Clause, Page

USUAL_CLAUSES = 100
ROUNDS = 3


def load(folder: Path) -> list[Page]:
    unpack = {".gz": gzip.decompress, ".xz": lzma.decompress, ".html": bytes}
    files = sorted(file for file in folder.rglob("*.html*") if file.suffix in unpack)
    return [Page(file.name, unpack[file.suffix](file.read_bytes()), "text/html") for file in files]


def peers() -> dict[str, Callable[[str], object]]:
    if importlib.util.find_spec("changedetectionio") is None:
        return {"trafilatura (changedetection.io is not installed)": importlib.import_module("trafilatura").extract}
    module = importlib.import_module("changedetectionio.html_tools")
    return {
        f"changedetection.io {importlib.metadata.version('changedetection.io')} html_to_text": module.html_to_text,
        "inscriptis alone, the last part of that step": importlib.import_module("inscriptis").get_text,
    }


def against_peers(pages: list[Page]) -> None:
    size = statistics.mean(len(page.body) for page in pages)
    print(f"{len(pages)} pages, {size / 1000:.0f} kB on average; CPU time")
    ours = cpu_seconds_over(lambda page: extract([page]), pages, rounds=1)
    print(f"extract: {1000 * ours / len(pages):.1f} ms a page")
    markups = [page.body.decode(errors="replace") for page in pages]
    for name, to_text in peers().items():
        theirs = cpu_seconds_over(to_text, markups, rounds=1)
        print(f"{name}: {1000 * theirs / len(pages):.1f} ms a page, {theirs / ours:.1f} times ours")
    fingerprinting = cpu_seconds_over(fingerprint, pages, ROUNDS)
    print(f"fingerprint: {1000 * fingerprinting / len(pages) * 300_000 / size:.2f} ms per 300 kB")


def growth(pages: list[Page]) -> None:
    pool = list(dict.fromkeys(clause.text for page in pages[::5] for clause in extract([page]).clauses))
    random.Random(0).shuffle(pool)
    long = [Clause(text) for text in pool[: 10 * USUAL_CLAUSES]]
    if len(long) < 10 * USUAL_CLAUSES:
        print("too few distinct clauses to measure growth")
        return
    # The same clauses as ten documents or as one, so that only the length differs.
    short = [long[start : start + USUAL_CLAUSES] for start in range(0, len(long), USUAL_CLAUSES)]
    jobs: dict[str, Callable[[list[Clause]], object]] = {
        "extraction": lambda clauses: extract([as_page(clauses)]),
        "alignment, one clause in ten edited": lambda clauses: compare(clauses, edited(clauses, 10)),
        "alignment, all edited and reversed": lambda clauses: compare(clauses, edited(clauses, 1)[::-1]),
    }
    for name, job in jobs.items():
        usual, tenfold = cpu_seconds_over(job, short, ROUNDS) / 10, cpu_seconds_over(job, [long], ROUNDS)
        print(
            f"{name}: {1000 * usual:.1f} ms for {USUAL_CLAUSES} clauses, {tenfold / usual:.1f} times that for ten times"
        )


def as_page(clauses: list[Clause]) -> Page:
    sections = (
        f"<section><h2>{n}. Regla</h2><p>{escape(clause.text)}</p></section>" for n, clause in enumerate(clauses)
    )
    return Page("terms.html", f"<html><body><main>{''.join(sections)}</main></body></html>".encode())


def edited(clauses: list[Clause], every: int) -> list[Clause]:
    return [c if n % every else replace(c, text=c.text.replace(" ", " no ", 1)) for n, c in enumerate(clauses)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    pages = load(parser.parse_args().folder)
    if not pages:
        parser.error("the folder holds no saved pages")
    against_peers(pages)
    growth(pages)


if __name__ == "__main__":
    main()
