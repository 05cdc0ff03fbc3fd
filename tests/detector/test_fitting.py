import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import Ridge

from detector import ridge
from detector.baseline import SvmBaseline
from detector.calibration import fit_gate, fit_naming, uncalibrated
from detector.fitting import extend_detector, fit_detector, fit_fold_detectors
from domain.findings import LabelledClause
from tests.detector.clauses import FAIR, NEW_FAIR, NEW_FORUM, NEW_LIABILITY, ROWS


def problem(rows=120):
    draw = np.random.default_rng(0)
    inputs = (draw.normal(size=(rows, 40)) * (draw.random((rows, 40)) < np.linspace(0.01, 0.6, 40))).astype(np.float32)
    return inputs, inputs @ draw.normal(size=(40, 2)), draw.uniform(0.5, 2, rows), np.arange(rows) % 3


@pytest.mark.parametrize("most_factorised", [1000, 10], ids=["factorised", "iterated"])
def test_each_fit_is_the_ridge_of_the_rows_outside_its_fold(monkeypatch, most_factorised):
    monkeypatch.setattr(ridge, "MOST_FACTORISED", most_factorised)
    monkeypatch.setattr(ridge, "TOLERANCE", 1e-5)
    inputs, targets, penalties, folds = problem()
    folds[:10] = -1
    fits = list(ridge.fit_ridge(csr_array(inputs), targets, penalties, folds))
    assert len(fits) == 4
    for fold, weights in zip([None, 0, 1, 2], fits, strict=True):
        kept = folds != fold
        peer = Ridge(fit_intercept=False).fit(inputs[kept], targets[kept], 1 / penalties[kept])
        assert np.allclose(weights, peer.coef_.T, atol=1e-3)


def test_the_gate_recovers_true_probabilities():
    draw = np.random.default_rng(0)
    signals = draw.random(5000)
    truth = expit(10 * signals - 7)
    calibration = fit_gate(uncalibrated(1), signals, draw.random(5000) < truth)
    assert np.abs(calibration.scores(signals) - truth).max() < 0.04


def test_signals_that_point_the_wrong_way_never_invert_the_gate():
    signals = np.linspace(0, 1, 200)
    assert fit_gate(uncalibrated(1), signals, signals < 0.5) == uncalibrated(1)


def test_a_rare_category_with_weak_outputs_is_still_named():
    truth = np.arange(200)[:, None] % 10 == 0
    truth = np.hstack([~truth, truth])
    outputs = np.where(truth, [0.9, 0.2], [0.3, 0.0]) + np.random.default_rng(0).normal(0, 0.02, truth.shape)
    assert (outputs.argmax(axis=1) == 0).all()
    assert (fit_naming(uncalibrated(2), outputs, truth).chances(outputs).argmax(axis=1) == truth.argmax(axis=1)).all()


def test_ten_rows_are_enough_to_learn_from():
    liability, forum, fair = fit_detector(ROWS, ("es",)).detect([NEW_LIABILITY, NEW_FORUM, NEW_FAIR])
    assert (liability.flagged, forum.flagged, fair.flagged) == (True, True, False)
    assert max(liability.chances, key=liability.chances.get) == "liability-limit"
    assert max(forum.chances, key=forum.chances.get) == "forum-choice"


@pytest.mark.parametrize("rows", [ROWS[:1], ROWS[:6], ROWS[:1] * 300], ids=["one", "abusive", "copies"])
def test_a_model_of_abusive_rows_alone_does_not_flag_everything(rows):
    seen, unrelated, empty = fit_detector(rows, ("es",)).detect([rows[0].text, NEW_FAIR, ""])
    assert (seen.flagged, unrelated.flagged, empty.flagged) == (True, False, False)


def test_the_heavier_of_two_contrary_rows_wins():
    rows = [LabelledClause(FAIR[0], ("bad-faith",)), LabelledClause(FAIR[0])]
    said = [fit_fold_detectors(rows, "es", each, [-1, -1])[0].detect(FAIR[:1])[0].flagged for each in ([9, 1], [1, 9])]
    assert said == [True, False]


def test_the_baseline_detects_and_classifies():
    svm = SvmBaseline(ROWS)
    assert svm.detect([NEW_LIABILITY, NEW_FAIR]) == [True, False]
    assert svm.classify([NEW_LIABILITY, NEW_FORUM]) == [("liability-limit",), ("forum-choice",)]
    assert svm.detect([]) == svm.classify([]) == []
    assert SvmBaseline(ROWS[:3]).classify([NEW_FORUM]) == [("liability-limit",)]


def test_an_extended_detector_learns_a_new_category_and_keeps_the_rest():
    base, new = (
        fit_detector(ROWS, ("es",)),
        "El socio indemnizará al gimnasio por cada juicio que enfrente por su causa.",
    )
    extended = extend_detector(base, [LabelledClause(new, ("indemnity",))], FAIR)
    [learnt] = extended.detect([new])
    assert (base.detect([new])[0].flagged, learnt.flagged) == (False, True)
    assert max(learnt.chances, key=learnt.chances.get) == "indemnity"
    assert [seen.flagged for seen in extended.detect([NEW_LIABILITY, NEW_FORUM, NEW_FAIR])] == [True, True, False]
