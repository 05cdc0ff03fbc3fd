from analysis.classifiers import Case
from analysis.classifiers.local import LocalClassifier
from domain.findings import SimilarClause


def named(chances, *votes):
    similar = tuple(SimilarClause("texto", slugs, "model-written", 0.5) for slugs in votes)
    [labels] = LocalClassifier(name_at=0.5).classify([Case("texto", chances=chances, similar=similar)])
    return [label.category for label in labels]


def test_the_best_category_is_always_named_and_others_only_when_likely():
    assert named({"indemnity": 0.1, "bad-faith": 0.2}) == ["bad-faith"]
    assert named({"indemnity": 0.6, "bad-faith": 0.9, "discretion": 0.4}) == ["bad-faith", "indemnity"]


def test_the_neighbours_settle_a_near_tie_but_not_a_clear_case():
    assert named({"indemnity": 0.35, "bad-faith": 0.4}, ("indemnity",), ()) == ["indemnity"]
    assert named({"indemnity": 0.05, "bad-faith": 0.9}, ("indemnity",), ("indemnity",)) == ["bad-faith"]


def test_the_neighbours_cannot_add_a_category_that_the_model_lacks():
    assert named({"bad-faith": 0.01}, ("indemnity",)) == ["bad-faith"]
