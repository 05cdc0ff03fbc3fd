"""The similar examples' majority vote, which is the 2026 paper's baseline."""

from collections import Counter
from collections.abc import Sequence

from analysis.classifiers import Case, Label


class VoteClassifier:
    version = "vote-1"

    def classify(self, cases: Sequence[Case]) -> list[list[Label]]:
        return [_vote(case) for case in cases]


def _vote(case: Case) -> list[Label]:
    """Take the examples' vote.

    Abusive if most are; then each category that most of those have, or else the commonest.
    """
    voters = [example for example in case.similar if example.categories]
    if not case.assume_abusive and 2 * len(voters) <= len(case.similar):
        return []
    if not voters:
        # A category is demanded and no example offers one, which leaves the detector's guess.
        return [Label(slug, case.chances[slug]) for slug in sorted(case.chances, key=lambda s: -case.chances[s])[:1]]
    # Ties go to the closer example, which was counted first.
    ranked = Counter(slug for example in voters for slug in example.categories).most_common()
    chosen = [(slug, votes) for slug, votes in ranked if 2 * votes > len(voters)] or ranked[:1]
    return [Label(slug, votes / len(voters)) for slug, votes in chosen]
