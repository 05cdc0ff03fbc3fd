"""Fit a detector, and calibrate it on scores of rows that each fit left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from detector.calibration import fit_gate, fit_naming, uncalibrated
from detector.encoder import Encoder
from detector.features import Floats, Passages, Sparse, Vocabulary, learn_vocabulary, read_passages
from detector.grams import Indexes
from detector.heads import Heads, Outputs, to_steps
from detector.lexicon import Lexicon, load_lexicon
from detector.model import Detector, Semantic, embed, probe
from detector.ridge import fit_ridge
from domain.findings import LabelledClause

# The three weights were chosen by cross-validation on the corpus's training rows.
PENALTY = 0.8
NAMING_PENALTY = 0.3  # with no fair rows, or few rows, there is little noise to smooth over
EMBEDDING_SCALE = 0.45  # beside n-gram rows of length 1
EXTENDING_PENALTY = 0.15  # a row then loses most of its error
FEW_ROWS = 200
FOLDS = 10
FEWEST_MERCHANTS = 5  # below this, leaving a merchant out leaves too little to learn from


@dataclass(frozen=True, slots=True)
class _Problem:
    lexicon: Lexicon
    passages: Passages
    categories: tuple[str, ...]
    truth: NDArray[np.bool_]  # a column a category
    penalties: Floats
    folds: Indexes


def fit_detector(
    rows: Sequence[LabelledClause], languages: tuple[str, ...], *, encoder: Encoder | None = None, seed: int = 0
) -> Detector:
    """Fit and calibrate a detector. At least one row must have a category, and each must have a word."""
    problem = _problem(rows, load_lexicon(languages[0]), [1.0] * len(rows), split_folds(rows, seed))
    vocabulary = learn_vocabulary(problem.passages)
    lexical = vocabulary.rows(problem.passages)
    semantic = None
    if encoder:
        joined = [
            hstack([grams, csr_array(EMBEDDING_SCALE * vectors)], "csr")
            for grams, vectors in zip(lexical, embed(problem.passages, encoder), strict=True)
        ]
        semantic = Semantic(_fit_heads(problem, joined, len(vocabulary.ids))[0], encoder.name, probe(encoder))
    heads = _fit_heads(problem, lexical, len(vocabulary.ids))[0]
    return Detector(languages, problem.categories, problem.lexicon, vocabulary, heads, semantic, encoder=encoder)


def fit_fold_detectors(
    rows: Sequence[LabelledClause], language: str, weights: Sequence[float], folds: Sequence[int]
) -> list[Detector]:
    """Return a detector fitted on all rows, then one without each fold.

    Rows of fold -1 are always trained on, and never calibrate.
    """
    problem = _problem(rows, load_lexicon(language), weights, np.array(folds))
    vocabulary = learn_vocabulary(problem.passages)
    fitted = _fit_heads(problem, vocabulary.rows(problem.passages), len(vocabulary.ids))
    return [Detector((language,), problem.categories, problem.lexicon, vocabulary, heads) for heads in fitted]


def extend_detector(base: Detector, rows: Sequence[LabelledClause], anchors: Sequence[str]) -> Detector:
    """`base`, corrected by a fit to its errors on these rows, while the `anchors` keep their scores.

    Without anchors, rows that are mostly of one kind, as reviews are, would move every text that way.
    """
    passages = read_passages([*(row.text for row in rows), *anchors], base.lexicon)
    # A new n-gram gets the weight in a row's length that it had as an unknown one.
    ids = np.union1d(base.vocabulary.ids, passages.ids)
    idf, old = np.full(len(ids), base.vocabulary.idf.max()), np.searchsorted(ids, base.vocabulary.ids)
    idf[old] = base.vocabulary.idf
    added = sorted({slug for row in rows for slug in row.categories} - set(base.categories))
    categories, vocabulary = (*base.categories, *added), Vocabulary(ids, idf)
    weights = np.zeros((len(ids), 1 + len(categories)), np.float32)
    weights[old, : 1 + len(base.categories)] = base.heads.weights
    matrix, _ = vocabulary.rows(passages)
    errors = np.zeros((matrix.shape[0], weights.shape[1]), np.float32)
    errors[: len(rows)] = _targets(_truth(rows, categories)) - matrix[: len(rows)] @ weights
    penalties = np.full(len(errors), EXTENDING_PENALTY, np.float32)
    weights += next(fit_ridge(matrix, errors, penalties, np.full(len(errors), -1)))
    known, new = base.heads.calibration, uncalibrated(len(added))
    calibration = replace(known, misses=known.misses + new.misses, hits=known.hits + new.hits)
    heads = Heads(to_steps(weights), np.zeros((0, weights.shape[1]), np.float32), calibration)
    return replace(base, categories=categories, vocabulary=vocabulary, heads=heads, semantic=None, version="unsaved")


def _problem(rows: Sequence[LabelledClause], lexicon: Lexicon, weights: Sequence[float], folds: Indexes) -> _Problem:
    categories = tuple(sorted({slug for row in rows for slug in row.categories}))
    truth = _truth(rows, categories)
    penalty = NAMING_PENALTY if len(rows) < FEW_ROWS or truth.any(axis=1).all() else PENALTY
    passages = read_passages([row.text for row in rows], lexicon)
    return _Problem(lexicon, passages, categories, truth, penalty / np.array(weights, np.float32), folds)


def _truth(rows: Sequence[LabelledClause], categories: Sequence[str]) -> NDArray[np.bool_]:
    return np.array([[slug in row.categories for slug in categories] for row in rows])


def _targets(truth: NDArray[np.bool_]) -> Floats:
    return np.column_stack([truth.any(axis=1), truth]).astype(np.float32)


def _fit_heads(problem: _Problem, matrices: Sequence[Sparse], grams: int) -> list[Heads]:
    """The heads of all rows, then those without each fold. They share one calibration."""
    clauses, sentences = matrices
    targets = _targets(problem.truth)
    held_out = Outputs(problem.passages, np.zeros_like(targets), np.zeros((sentences.shape[0], targets.shape[1])))
    fitted = []
    for fold, weights in enumerate(fit_ridge(clauses, targets, problem.penalties, problem.folds), -1):
        fitted.append((to_steps(weights[:grams]), EMBEDDING_SCALE * weights[grams:]))
        if fold >= 0:
            out = problem.folds == fold
            held_out.clauses[out] = clauses[np.flatnonzero(out)] @ weights
            held_out.sentences[out[problem.passages.owner]] = (
                sentences[np.flatnonzero(out[problem.passages.owner])] @ weights
            )
    scored, abusive = problem.folds >= 0, np.asarray(problem.truth.any(axis=1))
    calibration = fit_gate(uncalibrated(len(problem.categories)), held_out.signals()[scored], abusive[scored])
    calibration = fit_naming(calibration, held_out.categories()[abusive & scored], problem.truth[abusive & scored])
    return [Heads(steps, dense, calibration) for steps, dense in fitted]


def split_folds(rows: Sequence[LabelledClause], seed: int) -> Indexes:
    """Return each row's fold. A merchant's clauses stay together, since the model will meet other merchants."""
    by_merchant = len({row.merchant for row in rows if row.merchant}) >= FEWEST_MERCHANTS
    groups = [(by_merchant and row.merchant) or f"{place} {row.text}" for place, row in enumerate(rows)]
    sizes = Counter(groups)
    loads, fold_of = [0] * FOLDS, {}
    for group in sorted(sizes, key=lambda group: (-sizes[group], crc32(group.encode(errors="replace"), seed))):
        fold_of[group] = loads.index(min(loads))
        loads[fold_of[group]] += sizes[group]
    return np.array([fold_of[group] for group in groups])
