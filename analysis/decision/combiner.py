"""The fitted model that gives each candidate its probability, and the cuts that make tiers of it."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from math import exp
from pathlib import Path

from analysis.decision.candidates import Candidate
from analysis.decision.features import Features, first_features, log_odds, second_features
from analysis.sentences import Sentence
from detector.reader import Opinion
from domain.files import replacing
from domain.findings import Tier

SHIPPED_COMBINER = Path(__file__).with_name("combiner.json")
DOUBT = (-3.0, 4.5)  # the first stage's log-odds between which the reader is asked
# A reason with n real cases rests (n + 1) / (n + 1 + this) on the fit, and otherwise on its rule's own grade.
PRIOR_CASES = 4
HIGHEST_CONFIDENCE = 0.99  # no finding is certain: we read one clause, and a court reads the whole contract

Read = Callable[[Sentence], Opinion]


@dataclass(frozen=True, slots=True)
class Combiner:
    """Two logistic regressions. The second adds the reader to the first, where that leaves doubt."""

    first: Mapping[str, float]
    second: Mapping[str, float]
    cases: Mapping[str, int]  # how many real sentences gave each reason
    possible_at: float = 0.5
    likely_at: float = 0.9
    fitted_with: str = ""  # a digest of the shipped detector and reader

    @property
    def version(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:12]

    def first_odds(self, candidate: Candidate) -> float:
        return _weigh(self.first, first_features(candidate))

    def confidence(self, candidate: Candidate, read: Read | None) -> float:
        """The probability that the sentence is potentially abusive in this way."""
        odds = self.first_odds(candidate)
        if read and self.second and in_doubt(odds):
            odds = _weigh(self.second, second_features(candidate, odds, read(candidate.sentence)))
        if hit := candidate.hit:
            # The models saw few sentences of a rare reason, such as a rule for banks, so their doubt says little.
            prior_share = PRIOR_CASES / (self.cases.get(hit.breach.reason, 0) + 1 + PRIOR_CASES)
            odds += prior_share * max(log_odds(hit.breach.confidence) - odds, 0.0)
        return round(min(1 / (1 + exp(-odds)), HIGHEST_CONFIDENCE), 3)

    def tier(self, confidence: float) -> Tier | None:
        if confidence >= self.likely_at:
            return Tier.LIKELY
        return Tier.POSSIBLE if confidence >= self.possible_at else None

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(json.dumps(asdict(self), indent=1, sort_keys=True) + "\n", "utf-8")


def in_doubt(odds: float) -> bool:
    return DOUBT[0] <= odds <= DOUBT[1]


@cache
def shipped_combiner() -> Combiner:
    return Combiner(**json.loads(SHIPPED_COMBINER.read_bytes()))


def _weigh(weights: Mapping[str, float], features: Features) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())
