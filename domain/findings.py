"""What the analysis says of a clause and of a document."""

from dataclasses import dataclass
from enum import StrEnum

UNLICENSED_SOURCE = "chilean-tos (no licence)"


class Tier(StrEnum):
    LIKELY = "likely"
    POSSIBLE = "possible"


class SecondOpinion(StrEnum):
    """What the chosen classifier, such as a language model, made of a finding."""

    NONE = ""
    AGREES = "agrees"
    DISAGREES = "disagrees"


@dataclass(frozen=True, slots=True)
class LabelledClause:
    text: str
    categories: tuple[str, ...] = ()  # empty means fair
    merchant: str | None = None
    source: str = ""  # who labelled it, such as "model-written"


@dataclass(frozen=True, slots=True)
class SimilarClause:
    text: str
    categories: tuple[str, ...]
    source: str
    similarity: float

    @property
    def publishable(self) -> bool:
        return self.source != UNLICENSED_SOURCE


@dataclass(frozen=True, slots=True)
class Rationale:
    spanish: str
    english: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Finding:
    category: str
    confidence: float  # the probability that the passage is potentially abusive in this way
    tier: Tier
    article: str
    rationales: tuple[Rationale, ...]  # the best first; never empty
    evidence: str = ""  # the passage at fault, verbatim from the clause
    triggers: tuple[str, ...] = ()  # the words that weighed most, verbatim too
    source: str = "model"  # or "rule:<name>"
    similar: tuple[SimilarClause, ...] = ()
    second_opinion: SecondOpinion = SecondOpinion.NONE

    @property
    def rationale(self) -> str:
        return self.rationales[0].spanish


class VerdictStatus(StrEnum):
    ANALYSED = "analysed"
    PENDING = "pending"  # the classifier did not answer; ask again later
    UNSUPPORTED_LANGUAGE = "unsupported-language"


@dataclass(frozen=True, slots=True)
class Verdict:
    score: float
    findings: tuple[Finding, ...] = ()
    status: VerdictStatus = VerdictStatus.ANALYSED

    @property
    def abusive(self) -> bool:
        return bool(self.findings)


class CheckResult(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class FormalCheck:
    name: str
    result: CheckResult
    article: str
    spanish: str  # one sentence for the reader: what was checked, and what we saw
    english: str
    hint_only: bool = False  # the information may stand elsewhere on the site


@dataclass(frozen=True, slots=True)
class Seller:
    legal_name: str | None = None
    rut: str | None = None
