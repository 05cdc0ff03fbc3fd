"""Train the shipped reader, so that every Chilean line also gets a score from a reader that never saw its business.

One network learns from the foreign terms, the public corpus and the written examples. Two copies go on, each with
half of the Chilean businesses, and each scores the other half. The shipped reader is the mean of their weights.
"""

import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from analysis.semantic import pretrained, require
from analysis.training.terms import ABUSIVE, DOUBTFUL, FAIR, Line, Sample
from detector.encoder import DEFAULT_ENCODER
from detector.model import Detector
from detector.reader import reader_inputs
from detector.tuning import Recipe, Row, tune
from domain.findings import LabelledClause
from domain.taxonomy import categories

SHARED, SHARED_EPOCHS = Recipe(rate=2e-4, batch=16, layer_decay=0.9), 8
CHILEAN, CHILEAN_EPOCHS = Recipe(rate=1e-4, batch=16, layer_decay=0.9, head_rate=5e-4), 3
# Rows drawn afresh for each epoch. Most fair sentences are plainly so, and would only cost time.
FAIR_PER_ABUSIVE = 1.8
DOUBTFUL_PER_ABUSIVE = 0.25
WRITTEN_ROWS = 1500  # of the examples and the corpus together
REHEARSED_ROWS = 200  # from the first stage, in each epoch of the second
EASY_FAIR = 0.03  # added to a fair sentence's lexical score, which sets its chance of being drawn
DOUBTFUL_TARGET = 0.4
WITHOUT_HEADING = 0.25  # of the rows, since loose clauses and the written examples have none
HALVES = (0, 1)


@dataclass(frozen=True, slots=True)
class _Scored:
    sample: Sample
    score: float


def half_of(line: Line) -> int:
    return crc32(line.business.encode()) % len(HALVES)


def train_reader(
    samples: Sequence[Sample],
    written: Sequence[LabelledClause],
    detector: Detector,
    work: Path,
    progress: Callable[[str], object],
) -> None:
    """Write `work/reader`, and `work/reader-N`, which has not seen half N. `detector` tells the hard fair rows."""
    transformers = require("transformers", "training the reader")
    from detector.reader.network import Network

    real = [sample for sample in samples if not sample.line.twin]  # twins made it worse on real lines
    detections = detector.detect([sample.sentence.with_lead_in for sample in real])
    scored = [_Scored(sample, seen.score) for sample, seen in zip(real, detections, strict=True)]
    foreign = [each for each in scored if not each.sample.line.chilean]
    chance = random.Random(0)
    shared = [[*_real_rows(foreign, chance), *_written_rows(written, chance)] for _ in range(SHARED_EPOCHS)]

    require("torch", "training the reader").manual_seed(0)
    base = pretrained(transformers.AutoModel.from_pretrained, DEFAULT_ENCODER, attention_probs_dropout_prob=0.0)
    tokenizer = pretrained(transformers.AutoTokenizer.from_pretrained, DEFAULT_ENCODER).backend_tokenizer
    texts = [*(f"{s.sentence.heading} | {s.sentence.text}" for s in samples), *(row.text for row in written)]
    network = Network(base, tokenizer, list(categories()), map(str.lower, texts))
    tune(network, network.loss, shared, SHARED, checkpoint=work / "shared.pt", progress=progress)

    copies = [deepcopy(network) for _ in HALVES]
    for half, copy in zip(HALVES, copies, strict=True):
        seen = [each for each in scored if each.sample.line.chilean and half_of(each.sample.line) != half]
        rehearsed = [chance.sample(rows, min(REHEARSED_ROWS, len(rows))) for rows in shared[:CHILEAN_EPOCHS]]
        epochs = [[*_real_rows(seen, chance), *rows] for rows in rehearsed]
        tune(copy, copy.loss, epochs, CHILEAN, checkpoint=work / f"half-{half}.pt", progress=progress)
        copy.export(work / f"reader-{half}")
    states = [copy.state_dict() for copy in copies]
    network.load_state_dict({name: sum(state[name] for state in states) / len(states) for name in states[0]})
    network.export(work / "reader")


def _real_rows(scored: Sequence[_Scored], chance: random.Random) -> list[Row]:
    def of(verdict: str) -> list[_Scored]:
        return [each for each in scored if each.sample.line.verdict == verdict]

    abusive, doubtful = ([each for each in of(verdict) if each.sample.at_fault] for verdict in (ABUSIVE, DOUBTFUL))
    # Weighted sampling without replacement.
    fair = sorted(of(FAIR), key=lambda each: chance.expovariate(each.score + EASY_FAIR))
    chance.shuffle(doubtful)
    drawn = [
        *abusive,
        *doubtful[: int(DOUBTFUL_PER_ABUSIVE * len(abusive))],
        *fair[: int(FAIR_PER_ABUSIVE * len(abusive))],
    ]
    rows = []
    for each in drawn:
        sentence, line = each.sample.sentence, each.sample.line
        heading = "" if chance.random() < WITHOUT_HEADING else sentence.heading
        strength = DOUBTFUL_TARGET if line.verdict == DOUBTFUL else 1.0
        rows.append(_row(reader_inputs(sentence.text, heading, sentence.lead_in), line.categories, strength))
    return rows


def _written_rows(written: Sequence[LabelledClause], chance: random.Random) -> list[Row]:
    short = [row for row in written if len(reader_inputs(row.text)) == 1]
    drawn = sorted(short, key=lambda row: chance.expovariate(2.0 if row.categories else 1.0) * len(row.text) ** 0.5)
    return [_row(reader_inputs(row.text), row.categories) for row in drawn[:WRITTEN_ROWS]]


def _row(inputs: Sequence[str], slugs: Sequence[str], strength: float = 1.0) -> Row:
    return inputs[0], [strength * bool(slugs), *(strength * (slug in slugs) for slug in categories())]
