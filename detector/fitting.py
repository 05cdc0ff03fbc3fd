"""Fit a detector, and calibrate it on scores of rows that each fit left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from detector.calibration import fit_gate, fit_naming, uncalibrated
from detector.encoder import Encoder
from detector.features import Floats, Passages, Sparse, learn_vocabulary, read_passages
from detector.grams import Indexes
from detector.heads import Heads, Outputs, to_steps
from detector.lexicon import load_lexicon
from detector.model import Detector, Semantic, embed, probe
from detector.ridge import fit_ridge
from domain.findings import LabelledClause

# The three weights were chosen by cross-validation on the corpus's training rows.
PENALTY = 0.8
NAMING_PENALTY = 0.3  # with no fair rows, or few rows, there is little noise to smooth over
EMBEDDING_SCALE = 0.45  # beside n-gram rows of length 1
FEW_ROWS = 200
FOLDS = 10
FEWEST_COMPANIES = 5  # below this, leaving a company out leaves too little to learn from


@dataclass(frozen=True, slots=True)
class _Problem:
    passages: Passages
    truth: NDArray[np.bool_]  # a column a category
    penalties: Floats
    folds: Indexes


def fit_detector(
    rows: Sequence[LabelledClause],
    languages: tuple[str, ...],
    *,
    weights: Sequence[float] | None = None,
    encoder: Encoder | None = None,
    seed: int = 0,
) -> Detector:
    """At least one row must have a category, and each must have a word."""
    categories = tuple(sorted({slug for row in rows for slug in row.categories}))
    lexicon = load_lexicon(languages[0])
    passages = read_passages([row.text for row in rows], lexicon)
    vocabulary = learn_vocabulary(passages)
    truth = np.array([[slug in row.categories for slug in categories] for row in rows])
    penalty = NAMING_PENALTY if len(rows) < FEW_ROWS or truth.any(axis=1).all() else PENALTY
    penalties = penalty / np.array(weights if weights is not None else [1] * len(rows), np.float32)
    problem = _Problem(passages, truth, penalties, _folds(rows, seed))

    lexical = vocabulary.rows(passages)
    semantic = None
    if encoder:
        joined = [
            hstack([grams, csr_array(EMBEDDING_SCALE * vectors)], "csr")
            for grams, vectors in zip(lexical, embed(passages, encoder), strict=True)
        ]
        semantic = Semantic(_fit_heads(problem, joined, len(vocabulary.ids)), encoder.name, probe(encoder))
    heads = _fit_heads(problem, lexical, len(vocabulary.ids))
    return Detector(languages, categories, lexicon, vocabulary, heads, semantic, encoder=encoder)


def _fit_heads(problem: _Problem, matrices: Sequence[Sparse], grams: int) -> Heads:
    clauses, sentences = matrices
    abusive = np.asarray(problem.truth.any(axis=1))
    targets = np.column_stack([abusive, problem.truth]).astype(np.float32)
    fits = fit_ridge(clauses, targets, problem.penalties, problem.folds)
    weights = next(fits)
    held_out = Outputs(problem.passages, np.zeros_like(targets), np.zeros((sentences.shape[0], targets.shape[1])))
    for fold, without in enumerate(fits):
        out = problem.folds == fold
        held_out.clauses[out] = clauses[np.flatnonzero(out)] @ without
        held_out.sentences[out[problem.passages.owner]] = (
            sentences[np.flatnonzero(out[problem.passages.owner])] @ without
        )
    calibration = fit_gate(uncalibrated(problem.truth.shape[1]), held_out.signals(), abusive)
    calibration = fit_naming(calibration, held_out.categories()[abusive], problem.truth[abusive])
    return Heads(to_steps(weights[:grams]), EMBEDDING_SCALE * weights[grams:], calibration)


def _folds(rows: Sequence[LabelledClause], seed: int) -> Indexes:
    """Folds of about one size. A company's clauses stay together, since the model will meet other companies."""
    by_company = len({row.company for row in rows if row.company}) >= FEWEST_COMPANIES
    groups = [(by_company and row.company) or f"{place} {row.text}" for place, row in enumerate(rows)]
    sizes = Counter(groups)
    loads, fold_of = [0] * FOLDS, {}
    for group in sorted(sizes, key=lambda group: (-sizes[group], crc32(group.encode(errors="replace"), seed))):
        fold_of[group] = loads.index(min(loads))
        loads[fold_of[group]] += sizes[group]
    return np.array([fold_of[group] for group in groups])
