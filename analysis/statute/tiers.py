"""The two tiers in which findings are shown."""

from domain.findings import Tier

# A rule's plain reading passes this alone; an arguable one, only when the model agrees.
LIKELY_FROM = 0.85


def tier_of(confidence: float) -> Tier:
    return Tier.LIKELY if confidence >= LIKELY_FROM else Tier.POSSIBLE
