import random

import pytest
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from analysis.evaluation.metrics import Answer, Confusion, LabelFigures, Marks, Misses
from analysis.evaluation.tasks import Goal
from domain.findings import LabelledClause


def marks(goal, expected, given, retrieved=None):
    pools = map(frozenset, retrieved) if retrieved else [None] * len(given)
    answers = [Answer(frozenset(slugs), pool) for slugs, pool in zip(given, pools, strict=True)]
    return Marks(goal, [LabelledClause("", tuple(slugs)) for slugs in expected], answers)


def test_f1_agrees_with_scikit_learn():
    chance = random.Random(0)
    expected, given = ([chance.sample("abcd", chance.randint(0, 2)) for _ in range(200)] for _ in range(2))
    binary = MultiLabelBinarizer().fit(expected).transform
    for goal, encode in [(Goal.CLASSIFICATION, binary), (Goal.DETECTION, lambda rows: list(map(bool, rows)))]:
        ours = marks(goal, expected, given)
        assert ours.macro_f1 == pytest.approx(f1_score(encode(expected), encode(given), average="macro"))
        assert ours.micro_f1 == pytest.approx(f1_score(encode(expected), encode(given), average="micro"))


def test_a_label_that_no_test_row_has_costs_micro_f1_alone():
    ours = marks(Goal.CLASSIFICATION, ["a"], ["az"])
    assert (ours.macro_f1, ours.micro_f1) == (1, pytest.approx(2 / 3))


def test_errors_are_broken_down():
    ours = marks(Goal.CLASSIFICATION, ["a", "a", "ab", "b"], ["b", "b", "a", "a"], ["ab", "b", "ab", "ab"])
    assert ours.by_label()[0] == LabelFigures("a", 3, 1 / 2, 1 / 3, 2 / 5)
    assert ours.confusions() == (Confusion("a", "b", 2), Confusion("b", "a", 1))
    assert ours.misses() == Misses(retrieval=1, generation=3)
    assert marks(Goal.CLASSIFICATION, ["a"], ["b"]).misses() is None


def test_the_interval_holds_the_figure_and_narrows_with_more_rows():
    few, many = (marks(Goal.DETECTION, ["a", "a", "", ""] * n, ["a", "", "", ""] * n) for n in (5, 100))
    assert few.interval()[0] < many.interval()[0] < many.macro_f1 < many.interval()[1] < few.interval()[1]
