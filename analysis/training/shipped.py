"""How the shipped models are made from a public corpus and the built-in examples."""

from collections.abc import Sequence

from analysis.examples import builtin_examples
from analysis.training.rows import train_detector
from detector.encoder import Encoder
from detector.model import Detector
from domain.findings import LabelledClause


def train_shipped(language: str, corpus: Sequence[LabelledClause], encoder: Encoder | None = None) -> Detector:
    return train_detector([*corpus, *builtin_examples(language)], language, encoder)
