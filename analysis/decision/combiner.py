"""The fitted model that gives each candidate its probability, and the cuts that make tiers of it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from math import exp
from pathlib import Path

from analysis.decision.candidates import Candidate
from analysis.decision.features import features_of, log_odds
from domain.files import replacing
from domain.findings import Tier

SHIPPED_COMBINER = Path(__file__).with_name("combiner.json")
# A reason with n real cases rests (n + 1) / (n + 1 + this) on the fit, and otherwise on its rule's own grade.
PRIOR_CASES = 4
HIGHEST_CONFIDENCE = 0.99  # no finding is certain: we read one clause, and a court reads the whole contract


@dataclass(frozen=True, slots=True)
class Combiner:
    """A logistic regression on the inputs of `features_of`."""

    weights: Mapping[str, float]
    cases: Mapping[str, int]  # how many real sentences gave each reason
    possible_at: float = 0.5
    likely_at: float = 0.9
    fitted_with: str = ""  # the version of the shipped Spanish detector

    @property
    def version(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:12]

    def confidence(self, candidate: Candidate) -> float:
        """The probability that the sentence is potentially abusive in this way."""
        odds = sum(self.weights.get(name, 0.0) * value for name, value in features_of(candidate).items())
        if hit := candidate.hit:
            # The models saw few sentences of a rare reason, such as a rule for banks, so their doubt says little.
            # Every real case is in Spanish, and the English detector knows nothing of Chile's law.
            cases = self.cases.get(hit.breach.reason, 0) if candidate.case.language == "es" else 0
            prior_share = PRIOR_CASES / (cases + 1 + PRIOR_CASES)
            odds += prior_share * max(log_odds(hit.breach.confidence) - odds, 0.0)
        return round(min(1 / (1 + exp(-odds)), HIGHEST_CONFIDENCE), 3)

    def tier(self, confidence: float) -> Tier | None:
        if confidence >= self.likely_at:
            return Tier.LIKELY
        return Tier.POSSIBLE if confidence >= self.possible_at else None

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(json.dumps(asdict(self), indent=1, sort_keys=True) + "\n", "utf-8")


@cache
def shipped_combiner() -> Combiner:
    return Combiner(**json.loads(SHIPPED_COMBINER.read_bytes()))
