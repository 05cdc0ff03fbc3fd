"""How the shipped models are made from a public corpus and the built-in examples."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from analysis.examples import builtin_examples
from analysis.training.rows import train_detector
from detector.encoder import Encoder
from detector.heads import SHORTEST_SENTENCE, Heads
from detector.model import Detector
from domain.findings import LabelledClause
from domain.text import normal_hash, sentences

EXAMPLE_WEIGHT = 1.5
CORPUS_WEIGHT = 3.0  # real wording is what the model will meet
DOUBTFUL = "doubtful"
HASH_DIGITS = 10  # as written in second_readings.toml

# The logistic weights that make the score a probability on real Chilean clauses, which are harder than held-out
# examples. They were fitted on the shops' development clauses and on companies left out of the corpus.
SPANISH_GATE = (7.0, -6.3)
# A false alarm is the worst fault, so a clause must be more likely abusive than not, and a category right.
FLAG_AT = 0.5
NAME_AT = 0.6


def train_spanish(corpus: Sequence[LabelledClause], encoder: Encoder | None = None) -> Detector:
    """The corpus's labels are uneven and cover whole clauses, so it is learnt by its second reading."""
    examples, reread = builtin_examples("es"), read_again(corpus)
    weights = [EXAMPLE_WEIGHT] * len(examples) + [CORPUS_WEIGHT] * len(reread)
    detector = train_detector([*examples, *reread], "es", encoder, weights=weights)
    semantic = detector.semantic
    return replace(
        detector,
        heads=_as_shipped(detector.heads, SPANISH_GATE),
        semantic=semantic and replace(semantic, heads=_as_shipped(semantic.heads, SPANISH_GATE)),
    )


def train_english(corpus: Sequence[LabelledClause]) -> Detector:
    detector = train_detector([*corpus, *builtin_examples("en")], "en")
    return replace(detector, heads=_as_shipped(detector.heads, detector.heads.calibration.gate))


def read_again(corpus: Sequence[LabelledClause]) -> list[LabelledClause]:
    """Each sentence at fault as a row of its own, and the fair sentences of its clause as another."""
    listed = tomllib.loads(files("analysis.training").joinpath("second_readings.toml").read_text("utf-8"))
    labels = {digits: label for label, hashes in listed.items() for digits in hashes.split()}
    rows: dict[str, LabelledClause] = {}
    for row in corpus:
        read = {text: labels.get(normal_hash(text)[:HASH_DIGITS]) for text in sentences(row.text)}
        for text, label in read.items():
            if label and label != DOUBTFUL:
                rows[text] = replace(row, text=text, categories=tuple(label.split("+")))
        fair = " ".join(text for text, label in read.items() if not label)
        # Where only the experts saw a fault, the clause is not called fair on our word.
        disputed = row.categories and not any(read.values())
        if len(fair.split()) >= SHORTEST_SENTENCE and not disputed:
            rows[fair] = replace(row, text=fair, categories=())
    return list(rows.values())


def _as_shipped(heads: Heads, gate: tuple[float, ...]) -> Heads:
    # With no discount, a sentence that is flagged alone is flagged in any paragraph.
    calibration = replace(heads.calibration, gate=gate, sentence_discount=0.0, flag_at=FLAG_AT, name_at=NAME_AT)
    return replace(heads, calibration=calibration)
