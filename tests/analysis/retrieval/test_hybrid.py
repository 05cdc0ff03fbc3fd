from analysis.retrieval.hybrid import HybridRetriever
from domain.findings import SimilarClause


class Ranking:
    version = "fixed"

    def __init__(self, names, similarity):
        self.found = tuple(SimilarClause(str(name), (), "", similarity) for name in names)

    def similar(self, texts, k):
        return [self.found[:k] for _ in texts]


def test_what_both_find_beats_what_one_puts_first():
    (found,) = HybridRetriever(Ranking("abcdez", 0.2), Ranking("fghijz", 0.7)).similar(["clause"])
    assert [(example.text, example.similarity) for example in found] == [
        ("z", 0.7), ("a", 0.2), ("f", 0.7), ("b", 0.2), ("g", 0.7),
    ]  # fmt: skip


def test_each_part_gives_fifteen_candidates():
    (found,) = HybridRetriever(Ranking(range(40), 1), Ranking(range(100, 140), 1)).similar(["clause"], k=30)
    assert {int(example.text) for example in found} == {*range(15), *range(100, 115)}
