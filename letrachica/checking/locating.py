"""Locating on files: a saved page, a list of links, and the data that measures and trains the locator."""

import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crawler.extraction import parse_html
from crawler.locating import ANSWER, Candidate, candidates, is_terms_link
from crawler.locating.address_model import train_address_model
from crawler.locating.addresses import absolute
from crawler.locating.datasets import Dataset, LabelledLink, LabelledPage, Landing
from crawler.tables import Row, read_table
from domain.documents import Page
from domain.errors import BadInput, MissingDependency
from domain.kinds import RETURNS

if TYPE_CHECKING:
    from crawler.locating.evaluation import Result
    from letrachica.settings import Settings

MOST_PAGE_BYTES = 64 * 2**20  # a bound on reading; the parser has a tighter one of its own
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
LINK_COLUMNS = {
    "url": ("href", "link", "address", "enlace", "direccion", "vinculo"),
    "text": ("link text", "anchor text", "anchor", "texto", "texto del enlace"),
}


@dataclass(frozen=True, slots=True)
class Located:
    terms_url: str | None
    returns_url: str | None
    candidates: tuple[Candidate, ...]  # for the terms, the best first


@dataclass(frozen=True, slots=True)
class JudgedLink:
    url: str
    text: str
    is_terms: bool
    line: int
    problem: str  # why the row could not be judged, if so


def locate(file: Path, url: str) -> Located:
    """The documents that a saved page links. `url` is where it was saved from, and is never fetched."""
    address = absolute("", url if "://" in url else f"https://{url.strip()}")
    if not address or " " in address.split("/")[2]:
        raise BadInput(f"{url!r} is not a web address")
    page = _saved_page(file, address)
    if not page.body.strip():
        raise BadInput(f"{file} is empty")
    if page.body.startswith((b"%PDF", b"PK\x03\x04")):
        raise BadInput(f"{file} is not an HTML page")
    parse_html(page)  # a page past a limit is an error here, not a page without links
    terms = candidates(page)
    return Located(_answer(terms), _answer(candidates(page, RETURNS)), tuple(terms))


def judge_links(file: Path) -> Iterator[JudgedLink]:
    """One answer for each row of a table with the columns `url` and, if it has one, `text`."""
    for row in read_table(file, LINK_COLUMNS, ["url"]):
        url, text = row.cells["url"], row.cells["text"]
        problem = row.problem or ("" if any(map(str.isalnum, url)) else "the address is missing")
        yield JudgedLink(url, text, not problem and is_terms_link(url, text), row.line, problem)


def evaluate_locator(data: Path, settings: "Settings") -> "list[Result]":
    """Measure the paper's four approaches and the default on a data folder (see docs/how-it-works.md)."""
    from crawler.locating.evaluation import evaluate
    from detector.encoder import Encoder

    dataset = read_dataset(data)
    try:
        encode = Encoder(settings.encoder, settings.home / "cache").encode
    except MissingDependency:
        return evaluate(dataset, None)
    return evaluate(dataset, encode)


def train_locator(data: Path, out: Path) -> None:
    """Write the address model, trained on every link in the folder."""
    links = _labelled_links(data)
    train_address_model([link.url for link in links], [link.is_terms for link in links]).save(out)


def read_dataset(data: Path) -> Dataset:
    pages, landings = [], []
    index = data / "pages" / "index.csv"
    columns = dict.fromkeys(("file", "kind", "original_url", "terms_href"), ())
    for row in _rows(index, columns, ["file", "kind", "original_url"]) if index.is_file() else ():
        page = _saved_page(index.parent / row.cells["file"], row.cells["original_url"])
        pages.append(LabelledPage(page, row.cells["kind"].lower() == "terms"))
        if row.cells["kind"].lower() == "landing":
            landings.append(Landing(page, tuple(filter(None, row.cells["terms_href"].split(" | ")))))
    links = _labelled_links(data)
    if not links and not pages:
        raise BadInput(f"{data} has no rows in links_LANGUAGE.csv or pages/index.csv")
    return Dataset(links, tuple(pages), tuple(landings))


def _labelled_links(data: Path) -> tuple[LabelledLink, ...]:
    return tuple(
        LabelledLink(row.cells["url"], row.cells["text"], row.cells["kind"].lower() == "terms", file.stem[6:])
        for file in sorted(data.glob("links_*.csv"))
        for row in _rows(file, {**LINK_COLUMNS, "kind": ()}, ["url", "kind"])
    )


def _rows(file: Path, columns: Mapping[str, Sequence[str]], required: list[str]) -> Iterator[Row]:
    for row in read_table(file, columns, required):
        if problem := row.problem or next((f"{name} is missing" for name in required if not row.cells[name]), ""):
            raise BadInput(f"{file}, line {row.line}: {problem}")
        yield row


def _saved_page(file: Path, url: str) -> Page:
    try:
        with _OPENERS.get(file.suffix.lower(), open)(file, "rb") as stream:
            body = stream.read(MOST_PAGE_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise BadInput(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None
    if len(body) > MOST_PAGE_BYTES:
        raise BadInput(f"{file} is larger than {MOST_PAGE_BYTES // 2**20} MB")
    return Page(url, body)


def _answer(found: list[Candidate]) -> str | None:
    return found[0].url if found and found[0].score >= ANSWER else None
