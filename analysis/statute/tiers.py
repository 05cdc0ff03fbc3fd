"""The two tiers in which findings are shown."""

from domain.findings import Tier

# A rule's plain reading passes this alone; a broad or an arguable one, only as far as the model agrees.
LIKELY_FROM = 0.87


def tier_of(confidence: float) -> Tier:
    return Tier.LIKELY if confidence >= LIKELY_FROM else Tier.POSSIBLE
