"""How the shipped models are made from a public corpus and the built-in examples."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from importlib.resources import files

from analysis.examples import builtin_examples
from analysis.statute import apply_statute
from analysis.training.rows import train_detector
from detector.encoder import Encoder
from detector.heads import Heads
from detector.model import Detector
from domain.documents import Clause
from domain.findings import LabelledClause, Verdict
from domain.text import normal_hash

TRUSTED_WEIGHT = 2.0  # examples and second readings follow one standard, so they are fitted more closely
CORPUS_WEIGHT = 0.5
NOT_FAIR = 0.8  # a row marked fair that the teacher scores this high is more often a slip than a hard case
LAW_AS_OF = date(2025, 1, 1)  # every rule was in force; a fixed day keeps a rebuild repeatable
DOUBTFUL = "doubtful"
HASH_DIGITS = 10  # as written in second_readings.toml

# Held-out training rows are easier than real shops, so these were set on the shops' development clauses:
# the logistic weights that make the score a probability there, for the lexical and the semantic heads.
SPANISH_GATE = (7.2, -5.6)
SPANISH_SEMANTIC_GATE = (7.5, -6.0)
# A false alarm is the worst fault, so a clause must be more likely abusive than not, and a category right.
FLAG_AT = 0.5
NAME_AT = 0.6


def train_spanish(corpus: Sequence[LabelledClause], encoder: Encoder | None = None) -> Detector:
    """The corpus's labels are uneven, so they are cleaned first, and count for less than the examples."""
    reread, others = _second_readings(corpus)
    trusted = [*builtin_examples("es"), *reread]
    cleaned = _cleaned(others, train_detector(trusted, "es"))
    weights = [TRUSTED_WEIGHT] * len(trusted) + [CORPUS_WEIGHT] * len(cleaned)
    detector = train_detector([*trusted, *cleaned], "es", encoder, weights=weights)
    semantic = detector.semantic
    return replace(
        detector,
        heads=_as_shipped(detector.heads, SPANISH_GATE),
        semantic=semantic and replace(semantic, heads=_as_shipped(semantic.heads, SPANISH_SEMANTIC_GATE)),
    )


def train_english(corpus: Sequence[LabelledClause]) -> Detector:
    detector = train_detector([*corpus, *builtin_examples("en")], "en")
    return replace(detector, heads=_as_shipped(detector.heads, detector.heads.calibration.gate))


def _second_readings(corpus: Sequence[LabelledClause]) -> tuple[list[LabelledClause], list[LabelledClause]]:
    """The rows that were read again, with their new labels, and the rows that were not."""
    listed = tomllib.loads(files("analysis.training").joinpath("second_readings.toml").read_text("utf-8"))
    labels = {digits: label for label, hashes in listed.items() for digits in hashes.split()}
    reread, others = [], []
    for row in corpus:
        label = labels.get(normal_hash(row.text)[:HASH_DIGITS])
        if label is None:
            others.append(row)
        elif label != DOUBTFUL:
            reread.append(replace(row, categories=() if label == "fair" else tuple(label.split("+"))))
    return reread, others


def _cleaned(rows: Sequence[LabelledClause], teacher: Detector) -> list[LabelledClause]:
    """A statute rule overrides a row's label. Otherwise the row stays only if the teacher finds its label credible."""
    kept = []
    for row, seen in zip(rows, teacher.detect([row.text for row in rows]), strict=True):
        best = sorted(seen.chances, key=lambda slug: -seen.chances[slug])[:2]
        if ruled := apply_statute(Verdict(0.0), Clause(row.text), LAW_AS_OF, "es").findings:
            kept.append(replace(row, categories=tuple(finding.category for finding in ruled)))
        elif set(best) & set(row.categories) if row.categories else seen.score < NOT_FAIR:
            kept.append(row)
    return kept


def _as_shipped(heads: Heads, gate: tuple[float, ...]) -> Heads:
    # With no discount, a sentence that is flagged alone is flagged in any paragraph.
    calibration = replace(heads.calibration, gate=gate, sentence_discount=0.0, flag_at=FLAG_AT, name_at=NAME_AT)
    return replace(heads, calibration=calibration)
