"""Fit the combiner on scores from models that never saw the business, and choose its cuts by cross-validation."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from sklearn.feature_extraction import DictVectorizer

from analysis.decision.candidates import Candidate, find_candidates
from analysis.decision.combiner import Combiner
from analysis.decision.features import OFFSETS, features_of
from analysis.decision.findings import Weighed, choose
from analysis.evaluation.lines import Found, line_figures
from analysis.models import Models
from analysis.training.terms import ABUSIVE, DOUBTFUL, FOLDS, LabelledTerms, Line, Sample

PULL, OFFSET_PULL = 0.5, 5.0  # towards the prior weights, which are zero but for this:
PRIORS = {"rule:grade": 1.0}
FOREIGN_WEIGHT = 0.7
# The rules were mended on every real line and on the other twins, and flatter there. Only the unread twins show how
# often a rule is wrong on new wording.
TWIN_WEIGHT, UNREAD_TWIN_WEIGHT = 0.2, 1.5
# For each tier: the lowest cut allowed, and the precision that it must show on the Chilean lines in cross-validation.
# The lowest cuts were chosen while a third of the businesses was still unread; a flattered figure may not lower them.
POSSIBLE, LIKELY = (0.55, 0.92), (0.88, 0.98)
HIGHEST_CUT = 95  # hundredths

UNREAD = frozenset(files(__package__).joinpath("unread.txt").read_text("utf-8").partition("\n\n")[2].split())


@dataclass(frozen=True, slots=True)
class Trial:
    """A candidate in a labelled line."""

    sample: Sample
    candidate: Candidate

    @property
    def right(self) -> bool | None:
        """Whether the candidate is correct, or None for a doubtful line or a sentence beside the words at fault."""
        line = self.sample.line
        if line.verdict == DOUBTFUL or (line.verdict == ABUSIVE and not self.sample.at_fault):
            return None
        return self.candidate.category in line.categories

    @property
    def weight(self) -> float:
        line = self.sample.line
        if line.twin:
            return UNREAD_TWIN_WEIGHT if line.business in UNREAD else TWIN_WEIGHT
        return 1.0 if line.chilean else FOREIGN_WEIGHT


def held_out_trials(terms: LabelledTerms, without_fold: Sequence[Models]) -> list[Trial]:
    trials = []
    for fold, models in enumerate(without_fold):
        samples = [sample for sample in terms.samples if sample.line.fold == fold]
        found = find_candidates(models, [sample.sentence for sample in samples], "es")
        trials += [Trial(sample, each) for sample, own in zip(samples, found, strict=True) for each in own]
    return trials


def fit_combiner(trials: Sequence[Trial]) -> Combiner:
    known = [trial for trial in trials if trial.right is not None]
    cases = Counter(t.candidate.hit.breach.reason for t in known if t.candidate.hit and not t.sample.line.twin)
    return Combiner(_logistic(known), dict(cases))


def cross_validate(trials: Sequence[Trial]) -> dict[Line, list[Weighed]]:
    """Each line's candidates, weighed by a combiner that never saw its business."""
    weighed = defaultdict(list)
    for fold in range(FOLDS):
        combiner = fit_combiner([trial for trial in trials if trial.sample.line.fold != fold])
        for trial in (trial for trial in trials if trial.sample.line.fold == fold):
            weighed[trial.sample.line].append(Weighed(trial.candidate, combiner.confidence(trial.candidate), None))
    return weighed


def findings_by_line(lines: Sequence[Line], weighed: Mapping[Line, Sequence[Weighed]], combiner: Combiner) -> Found:
    """What the combiner's cuts would report."""
    return {
        line: choose([replace(each, tier=combiner.tier(each.confidence)) for each in weighed.get(line, ())])
        for line in lines
    }


def with_cuts(combiner: Combiner, lines: Sequence[Line], weighed: Mapping[Line, Sequence[Weighed]]) -> Combiner:
    """The lowest cuts from which the Chilean lines are precise enough."""
    chilean = [line for line in lines if line.chilean and not line.twin and line in weighed]

    def lowest(least: float, wanted: float) -> float:
        for hundredths in range(round(100 * least), HIGHEST_CUT):
            trial = replace(combiner, possible_at=hundredths / 100)
            if line_figures(findings_by_line(chilean, weighed, trial))["precision"] >= wanted:
                return hundredths / 100
        return HIGHEST_CUT / 100

    possible, likely = lowest(*POSSIBLE), lowest(*LIKELY)
    return replace(combiner, possible_at=possible, likely_at=likely)


def _logistic(trials: Sequence[Trial]) -> dict[str, float]:
    """Fit a logistic regression with prior weights and a penalty for each, which scikit-learn's lacks."""
    vectoriser = DictVectorizer()
    inputs = vectoriser.fit_transform([features_of(trial.candidate) for trial in trials])
    names = vectoriser.feature_names_
    prior = np.array([PRIORS.get(name, 0.0) for name in names])
    pull = np.array([OFFSET_PULL if name.startswith(OFFSETS) else PULL for name in names])
    sign, counts = np.array([1.0 if trial.right else -1.0 for trial in trials]), np.array([t.weight for t in trials])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins, offset = sign * (inputs @ weights), weights - prior
        value = pull @ offset**2 / 2 - counts @ log_expit(margins)
        return value, pull * offset - inputs.T @ (counts * sign * expit(-margins))

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, fitted, strict=True)}
