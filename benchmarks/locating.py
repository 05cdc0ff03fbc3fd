"""What ranking a home page's links costs, beside lxml parsing the page and listing its links.

python -m benchmarks.locating DATA_FOLDER
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from lxml import html

from benchmarks.timing import cpu_seconds_over
from crawler.locating import candidates
from domain.documents import Page
from letrachica.checking.locating import read_dataset

ROUNDS = 7


def list_links(page: Page) -> object:
    return [(link.get("href"), link.text_content()) for link in html.fromstring(page.body).iter("a")]


def milliseconds(work: Callable[[Page], object], pages: Sequence[Page]) -> float:
    return 1000 * cpu_seconds_over(work, pages, ROUNDS) / len(pages)


def main(data: Path) -> None:
    pages = [landing.page for landing in read_dataset(data).landings]
    ours, peer = milliseconds(candidates, pages), milliseconds(list_links, pages)
    print(f"{len(pages)} pages of {sum(len(page.body) for page in pages) / len(pages) / 1000:.0f} kB on average")
    print(f"candidates: {ours:.1f} ms of CPU a page; lxml alone: {peer:.1f} ms; ratio {ours / peer:.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m benchmarks.locating DIR")
    main(Path(sys.argv[1]))
