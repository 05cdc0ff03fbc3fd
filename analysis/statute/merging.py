"""One verdict from the rules' findings and the model's."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from analysis.statute.lawful import is_harmless, lacks_the_makings, predates_the_rule
from analysis.statute.passage import passages
from analysis.statute.phrases import spaced
from analysis.statute.reading import Reading, read
from analysis.statute.rule import BROAD, SUGGESTIVE
from analysis.statute.tiers import tier_of
from domain.documents import Clause
from domain.findings import Finding, Tier, Verdict, VerdictStatus

# A sentence seldom breaks more than two rules; a third is usually another name for the same fault.
MOST_PER_SENTENCE = 2
# No finding is certain: we read one clause, and a court reads the whole contract.
HIGHEST_CONFIDENCE = 0.98
# More likely right than wrong.
LEAST_FROM_A_RULE = 0.5
# Below this, a finding that only the model makes is wrong more often than right.
LEAST_FROM_THE_MODEL = 0.4
# A clause that a rule already explains gains little from a further, doubtful category.
LEAST_BESIDE_A_RULE = 0.5


def apply_statute(verdict: Verdict, clause: Clause, as_of: date, language: str = "es") -> Verdict:
    """The model's verdict after the law in force on `as_of`. The rules read Spanish only."""
    if verdict.status is not VerdictStatus.ANALYSED:
        return verdict
    found = passages(clause, as_of)
    if language != "es":
        kept = [f for f in verdict.findings if not any(predates_the_rule(f.category, each) for each in found)]
        return _verdict(verdict, kept)
    readings = [read(passage) for passage in found]
    if not verdict.findings and not any(reading.findings for reading in readings):
        return verdict
    ruled = _weighed([finding for reading in readings for finding in _clearest(reading)], verdict)
    modelled = [finding for finding in verdict.findings if _stands(finding, readings, ruled)]
    return _verdict(verdict, _one_per_category([*ruled, *modelled]))


def _clearest(reading: Reading) -> list[Finding]:
    best = max((finding.confidence for finding in reading.findings), default=0.0)
    return _one_per_category(finding for finding in reading.findings if finding.confidence == best)[:MOST_PER_SENTENCE]


def _weighed(findings: Sequence[Finding], verdict: Verdict) -> list[Finding]:
    """The rules' findings with the model's second opinion. A mere suggestion yields to any firmer finding."""
    firm = [finding for finding in findings if finding.confidence > SUGGESTIVE]
    seconded = (_seconded(finding, verdict) for finding in firm or findings[:1])
    return [finding for finding in seconded if finding.confidence >= LEAST_FROM_A_RULE]


def _seconded(finding: Finding, verdict: Verdict) -> Finding:
    """Rule and model are taken as independent witnesses: the finding is wrong only if both are."""
    ceiling = HIGHEST_CONFIDENCE if finding.confidence > SUGGESTIVE else BROAD
    confidence = round(min(1 - (1 - finding.confidence) * (1 - verdict.score), ceiling), 3)
    similar = next((other.similar for other in verdict.findings if other.category == finding.category), ())
    return replace(finding, confidence=confidence, tier=tier_of(confidence), similar=similar)


def _stands(finding: Finding, readings: Sequence[Reading], ruled: Sequence[Finding]) -> bool:
    """A model's finding stands where no rule has spoken, for or against, and the sentence could bear it."""
    if finding.confidence < (LEAST_BESIDE_A_RULE if ruled else LEAST_FROM_THE_MODEL):
        return False
    quoted = spaced(finding.evidence)
    about = [each for each in readings if quoted in each.passage.words or spaced(each.passage.text) in quoted]
    about = about or list(readings)
    if any(each.findings or finding.category in each.cleared for each in about):
        return False
    suspect = [each.passage for each in about if not is_harmless(each.passage)]
    return not (
        all(predates_the_rule(finding.category, passage) for passage in suspect)
        or lacks_the_makings(finding.category, suspect)
    )


def _one_per_category(findings: Iterable[Finding]) -> list[Finding]:
    best: dict[str, Finding] = {}
    for finding in sorted(findings, key=lambda each: (each.tier is not Tier.LIKELY, -each.confidence)):
        best.setdefault(finding.category, finding)
    return list(best.values())


def _verdict(model: Verdict, findings: Sequence[Finding]) -> Verdict:
    if tuple(findings) == model.findings:
        return model
    # A score that the law has overruled must not read as an accusation.
    return Verdict(max((finding.confidence for finding in findings), default=0.0), tuple(findings))
