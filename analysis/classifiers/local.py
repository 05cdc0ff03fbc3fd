"""The default classifier: the trained model's chances, with the similar examples' vote."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.classifiers import Case, Label

VOTE_SHARE = 0.25  # the model has seen every example; the vote mostly settles its near ties
MOST_LABELS = 4  # no clause in the corpus has more


@dataclass(frozen=True, slots=True)
class LocalClassifier:
    name_at: float = 0.4  # the chance from which a category other than the best is named too
    vote_share: float = VOTE_SHARE  # 0 keeps the examples out of the answer

    @property
    def version(self) -> str:
        return f"local-1-{self.name_at}-{self.vote_share}"

    def classify(self, cases: Sequence[Case]) -> list[list[Label]]:
        return [self._labels(case) for case in cases]

    def _labels(self, case: Case) -> list[Label]:
        voters = [example for example in case.similar if example.categories]
        total = sum(example.similarity for example in voters)
        chances = dict(case.chances)
        if total > 0 and self.vote_share:
            chances = {slug: (1 - self.vote_share) * chance for slug, chance in chances.items()}
            for example in voters:
                for slug in chances.keys() & example.categories:
                    chances[slug] += self.vote_share * example.similarity / total
        ranked = sorted(chances, key=lambda slug: -chances[slug])[:MOST_LABELS]
        return [Label(slug, chances[slug]) for slug in ranked if slug == ranked[0] or chances[slug] >= self.name_at]
