"""How the shipped lexical detectors are made from real terms, a public corpus and the built-in examples."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from analysis.examples import builtin_examples
from analysis.training.rows import train_detector, usable_rows
from analysis.training.terms import ABUSIVE, DOUBTFUL, FAIR, Sample
from detector.fitting import fit_fold_detectors
from detector.heads import SHORTEST_SENTENCE
from detector.model import Detector
from domain.findings import LabelledClause
from domain.text import normal_hash, sentences

REAL_WEIGHT = 2.0  # real wording is what the model will meet
WRITTEN_WEIGHT = 1.0
HASH_DIGITS = 10  # as written in second_readings.toml
# A false alarm is the worst fault, so a clause must be more likely abusive than not, and a category right.
FLAG_AT = 0.5
NAME_AT = 0.6


def written_rows(corpus: Sequence[LabelledClause]) -> list[LabelledClause]:
    """Return the examples and the corpus as rows.

    The corpus's own labels are uneven, so our sentence labels replace them.
    """
    return usable_rows([*builtin_examples("es"), *read_again(corpus)])


def train_spanish(samples: Sequence[Sample], written: Sequence[LabelledClause]) -> list[Detector]:
    """The detector to ship, then one without each fold of businesses."""
    clear = [s for s in samples if s.line.verdict == FAIR or (s.line.verdict == ABUSIVE and s.at_fault)]
    rows = [LabelledClause(sample.sentence.with_lead_in, sample.line.categories) for sample in clear]
    weights = [*(WRITTEN_WEIGHT if s.line.twin else REAL_WEIGHT for s in clear), *[WRITTEN_WEIGHT] * len(written)]
    folds = [*(sample.line.fold for sample in clear), *[-1] * len(written)]
    detectors = fit_fold_detectors([*rows, *written], "es", weights, folds)
    return [replace(_as_shipped(detector), combined=True) for detector in detectors]


def train_english(corpus: Sequence[LabelledClause]) -> Detector:
    return _as_shipped(train_detector([*corpus, *builtin_examples("en")], "en"))


def read_again(corpus: Sequence[LabelledClause]) -> list[LabelledClause]:
    """Relabel the corpus by sentence: a row for each sentence at fault, and one for the fair rest of its clause."""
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


def _as_shipped(detector: Detector) -> Detector:
    # With no discount, a sentence that is flagged alone is flagged in any paragraph.
    calibration = replace(detector.heads.calibration, sentence_discount=0.0, flag_at=FLAG_AT, name_at=NAME_AT)
    return replace(detector, heads=replace(detector.heads, calibration=calibration), with_builtin=True)
