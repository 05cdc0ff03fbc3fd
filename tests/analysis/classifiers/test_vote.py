import pytest

from analysis.classifiers import Case
from analysis.classifiers.vote import VoteClassifier
from domain.findings import SimilarClause


@pytest.mark.parametrize(
    ("neighbours", "assume_abusive", "expected"),
    [
        (["a", "a", "ab", "", ""], False, [("a", 1.0)]),
        (["ab", "ab", "a", "b", "c"], False, [("a", 0.6), ("b", 0.6)]),
        (["b", "a", "a", "b"], False, [("b", 0.5)]),  # a tie goes to the closest
        (["a", "a", "", "", ""], False, []),
        (["a", ""], False, []),
        ([], False, []),
        (["", "", "a"], True, [("a", 1.0)]),
        ([""], True, [("z", 0.7)]),
    ],
)
def test_vote(neighbours, assume_abusive, expected):
    similar = tuple(SimilarClause("", tuple(slugs), "", 0.5) for slugs in neighbours)
    case = Case("", chances={"y": 0.1, "z": 0.7}, similar=similar, assume_abusive=assume_abusive)
    (labels,) = VoteClassifier().classify([case])
    assert [(label.category, label.confidence) for label in labels] == expected
