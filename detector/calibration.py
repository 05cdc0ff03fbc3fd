"""From a model's raw outputs to probabilities, and the probabilities at which it acts."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit

from detector.features import Floats

ENOUGH_ROWS = 20  # of a kind; with fewer, held-out scores are noise and the defaults below are kept
PRIOR_PULL = 0.02  # towards the defaults: about the weight of one row
TYPICAL_HIT = 0.4  # a category's held-out output on its own rows, assumed for...
TYPICAL_ROWS = 3  # ...this many more rows, so that a rare category is neither silent nor everywhere
NARROWEST_SPAN = 0.1  # between a category's hits and misses; anything less would only amplify noise
SOFTNESS = 0.35  # logits over which a decision fades while a threshold is chosen, so that no one row decides it
SENTENCE_DISCOUNT = 0.15  # the best of several sentences is higher than one sentence by chance alone
THRESHOLDS = np.arange(0.2, 0.71, 0.01)


@dataclass(frozen=True, slots=True)
class Calibration:
    """Turns raw outputs into probabilities.

    The defaults are typical of fitted models, and serve where there are too few rows to fit.
    """

    misses: tuple[float, ...]  # each category's mean output on abusive clauses of other categories
    hits: tuple[float, ...]  # and on its own
    gate: tuple[float, ...] = (6.0, -3.0)  # logistic weights of the signal, and of 1
    naming: tuple[float, ...] = (4.5, -1.0, -2.5)  # of a category's standing, of the best one's, and of 1
    sentence_discount: float = SENTENCE_DISCOUNT
    flag_at: float = 0.4
    likely_at: float = 0.85
    name_at: float = 0.35  # the chance from which a category other than the best is named too

    def scores(self, signals: Floats) -> Floats:
        """The probability of being potentially abusive."""
        scores: Floats = expit(self.gate[0] * signals.astype(float) + self.gate[1])
        return scores

    def chances(self, outputs: Floats) -> Floats:
        """The probability of each category, given that the clause is abusive."""
        chances: Floats = expit(_rescaled(outputs, self) @ self.naming)
        return chances


def uncalibrated(categories: int) -> Calibration:
    return Calibration((0.0,) * categories, (TYPICAL_HIT,) * categories)


def fit_gate(calibration: Calibration, signals: Floats, abusive: NDArray[np.bool_]) -> Calibration:
    """Fit the probability of being abusive on held-out signals, with the threshold that is best for macro-F1."""
    if min(abusive.sum(), (~abusive).sum()) < ENOUGH_ROWS:
        return calibration
    inputs = np.stack([signals, np.ones(len(signals))], axis=1)
    gate = _logistic(inputs, abusive, calibration.gate)
    if gate[0] <= 0:
        return calibration

    def macro_f1(threshold: float) -> float:
        said = _softly(inputs @ gate, threshold)
        return _f1(abusive, said) + _f1(~abusive, 1 - said)

    return replace(calibration, gate=gate, flag_at=round(float(max(THRESHOLDS, key=macro_f1)), 2))


def fit_naming(calibration: Calibration, outputs: Floats, truth: NDArray[np.bool_]) -> Calibration:
    """Fit the categories' probabilities on the held-out outputs of abusive rows."""
    if len(truth) < ENOUGH_ROWS:
        return calibration
    misses = (outputs * ~truth).sum(axis=0) / np.maximum((~truth).sum(axis=0), 1)
    hits = ((outputs * truth).sum(axis=0) + TYPICAL_ROWS * TYPICAL_HIT) / (truth.sum(axis=0) + TYPICAL_ROWS)
    hits = np.maximum(hits, misses + NARROWEST_SPAN)
    calibration = replace(calibration, misses=_plain(misses), hits=_plain(hits))
    inputs = _rescaled(outputs, calibration)
    naming = _logistic(inputs.reshape(-1, inputs.shape[-1]), truth.ravel(), calibration.naming)
    return replace(calibration, naming=naming) if naming[0] > 0 else calibration


def _rescaled(outputs: Floats, calibration: Calibration) -> Floats:
    """Rescale each category's output so that 0 is a miss and 1 a hit, since ridge shrinks rare categories most."""
    standing = (outputs - calibration.misses) / np.subtract(calibration.hits, calibration.misses)
    return np.stack(np.broadcast_arrays(standing, standing.max(axis=1, keepdims=True), 1.0), axis=-1)


def _logistic(inputs: Floats, truth: NDArray[np.bool_], prior: tuple[float, ...]) -> tuple[float, ...]:
    from scipy.optimize import minimize  # only training needs it, and it is slow to import

    signed = inputs * np.where(truth, 1.0, -1.0)[:, None]

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins, offset = signed @ weights, weights - prior
        value = PRIOR_PULL * offset @ offset - log_expit(margins).sum()
        return value, 2 * PRIOR_PULL * offset - expit(-margins) @ signed

    return _plain(minimize(loss, prior, jac=True, method="L-BFGS-B").x)


def _softly(logits: Floats, threshold: float) -> Floats:
    said: Floats = expit((logits - np.log(threshold / (1 - threshold))) / SOFTNESS)
    return said


def _f1(truth: NDArray[np.bool_], said: Floats) -> float:
    return float(2 * said[truth].sum() / (truth.sum() + said.sum()))


def _plain(values: Floats) -> tuple[float, ...]:
    return tuple(round(float(value), 4) for value in values)
