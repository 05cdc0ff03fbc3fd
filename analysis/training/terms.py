"""Whole real terms, labelled by line, cut into the sentences that the analyzer will meet.

The folder `terms/` has a text file for each document, with a block a line, `index.csv` and `labels.jsonl`.
`twins.jsonl` beside it has lawful and abusive rewordings of some lines. Only the `train` part is read.
"""

import csv
import html
import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate
from pathlib import Path
from typing import Any
from zlib import crc32

from analysis.sentences import Sentence, read_sentences
from analysis.statute.context import contexts
from analysis.training.countries import as_chilean
from detector.grams import tokenise
from domain.documents import Clause, Page
from domain.errors import BadInput

LABELLED_ON = date(2027, 1, 1)  # the labels follow the law of this day
FOLDS = 5
ABUSIVE, DOUBTFUL, FAIR = "abusive", "doubtful", "fair"
_TITLES = {"terms": "Términos y condiciones", "returns": "Cambios y devoluciones", "shipping": "Política de despacho"}

Cutter = Callable[[Page], Sequence[Clause]]


@dataclass(frozen=True, slots=True)
class Line:
    file: str
    number: int
    text: str
    chilean: bool
    verdict: str = FAIR
    categories: tuple[str, ...] = ()  # every acceptable one, the best first
    quotes: tuple[str, ...] = ()  # the words at fault
    twin: bool = False

    @property
    def business(self) -> str:
        return self.file.partition("--")[0]

    @property
    def fold(self) -> int:
        return crc32(self.business.encode()) % FOLDS


@dataclass(frozen=True, slots=True)
class Sample:
    sentence: Sentence
    line: Line

    @property
    def at_fault(self) -> bool:
        """Whether the labels quote this sentence of the line, in whole or in part."""
        own, whole = _words(self.sentence.text), _words(self.line.text)
        quotes = [quote for quote in map(_words, self.line.quotes) if quote in whole]
        if not quotes or (start := whole.find(own)) < 0:
            return self.line.verdict != FAIR
        return any(
            start < whole.find(quote) + len(quote) - 1 and whole.find(quote) < start + len(own) - 1 for quote in quotes
        )


@dataclass(frozen=True, slots=True)
class LabelledTerms:
    lines: list[Line]  # with those that the extractor takes for headings, which yield no sample
    samples: list[Sample]


def read_terms(data: Path, cut: Cutter) -> LabelledTerms:
    """Read the labelled terms.

    `cut` is the product's extractor, so that training sees the clauses that a crawl would.
    """
    folder = data / "terms"
    if not (folder / "index.csv").is_file():
        raise BadInput(f"{data} does not hold the labelled terms (terms/index.csv)")
    labels = {(row["file"], row["line"]): row for row in _rows(folder / "labels.jsonl")}
    twins = defaultdict(list)
    for row in _rows(data / "twins.jsonl"):
        twins[row["file"], row["line"]].append(row)
    terms = LabelledTerms([], [])
    with (folder / "index.csv").open(encoding="utf-8", newline="") as index:
        entries = [entry for entry in csv.DictReader(index) if entry["part"] == "train"]
    for entry in entries:
        name, country = entry["file"], entry["country"]
        texts = enumerate((folder / name).read_text("utf-8").split("\n"), 1)
        lines = [
            _line(name, number, text, country, labels.get((name, number), {})) for number, text in texts if text.strip()
        ]
        samples = list(_samples(lines, cut(_page(lines, _TITLES[entry["kind"]]))))
        terms.lines.extend(lines)
        terms.samples.extend(samples)
        for number, original in {sample.line.number: sample.sentence for sample in reversed(samples)}.items():
            for row in twins[name, number]:
                line = replace(_line(name, number, row["text"], country, row), twin=True)
                terms.lines.append(line)
                terms.samples.extend(Sample(sentence, line) for sentence in _in_place_of(original, line.text))
    return terms


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def _line(file: str, number: int, text: str, country: str, label: Mapping[str, Any]) -> Line:
    categories = tuple(label.get("categories", ()))
    verdict = label.get("verdict", ABUSIVE if categories else FAIR)
    quotes = tuple(as_chilean(quote, country) for quote in label.get("quotes", ()))
    return Line(file, number, as_chilean(text, country), country == "CL", verdict, categories, quotes)


def _page(lines: Sequence[Line], title: str) -> Page:
    def block(text: str) -> str:
        tag = {"# ": "h2", "- ": "li"}.get(text[:2], "p")
        return f"<{tag}>{html.escape(text if tag == 'p' else text[2:])}</{tag}>"

    body = re.sub(r"(?:<li>[^<]*+</li>)++", r"<ul>\g<0></ul>", "".join(block(line.text) for line in lines))
    markup = f'<html lang="es"><meta charset="utf-8"><title>{title}</title><main>{body}</main></html>'
    return Page(lines[0].file + ".html", markup.encode(), "text/html")


def _samples(lines: Sequence[Line], clauses: Sequence[Clause]) -> Iterator[Sample]:
    """Each sentence with the line that holds its middle. One whose words are not found is left out."""
    words = [_words(line.text)[:-1] for line in lines]
    starts, whole, reached = list(accumulate(map(len, words), initial=0)), "".join(words) + " ", 0
    for clause, context in zip(clauses, contexts(clauses, as_of=LABELLED_ON), strict=True):
        for sentence in read_sentences(clause, context):
            own = _words(sentence.text)
            start = whole.find(own, reached) if own in whole[reached:] else whole.find(own)
            if own.strip() and start >= 0:
                reached = start
                yield Sample(sentence, lines[bisect_right(starts, start + len(own) // 2) - 1])


def _in_place_of(original: Sentence, text: str) -> list[Sentence]:
    clause = Clause(text.removeprefix("- "), (original.reading.passage.heading.strip(),))
    return read_sentences(clause, replace(original.context, lead_in=original.lead_in))


def _words(text: str) -> str:
    return f" {' '.join(tokenise(text))} ".replace("  ", " ")
