"""One verdict from the rules' findings and the model's."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from analysis.statute.lawful import is_harmless, predates_the_rule
from analysis.statute.passage import passages
from analysis.statute.phrases import spaced
from analysis.statute.reading import Reading, read
from analysis.statute.tiers import tier_of
from domain.documents import Clause
from domain.findings import Finding, Tier, Verdict, VerdictStatus

# A sentence seldom breaks more than two rules; a third is usually another name for the same fault.
MOST_PER_SENTENCE = 2
# No finding is certain: we read one clause, and a court reads the whole contract.
HIGHEST_CONFIDENCE = 0.98


def apply_statute(verdict: Verdict, clause: Clause, as_of: date, language: str = "es") -> Verdict:
    """The model's verdict after the law in force on `as_of`. The rules read Spanish only."""
    if verdict.status is not VerdictStatus.ANALYSED:
        return verdict
    found = passages(clause, as_of)
    if language != "es":
        kept = [f for f in verdict.findings if not any(predates_the_rule(f.category, each) for each in found)]
        return _verdict(verdict, kept)
    readings = [read(passage) for passage in found]
    ruled = [_seconded(finding, verdict) for reading in readings for finding in _clearest(reading.findings)]
    modelled = [finding for finding in verdict.findings if _stands(finding, readings)]
    return _verdict(verdict, _one_per_category([*ruled, *modelled]))


def _clearest(findings: Sequence[Finding]) -> list[Finding]:
    best = max((finding.confidence for finding in findings), default=0.0)
    return _one_per_category(finding for finding in findings if finding.confidence == best)[:MOST_PER_SENTENCE]


def _seconded(finding: Finding, verdict: Verdict) -> Finding:
    """A rule's finding, surer if the model names the same category."""
    same = next((other for other in verdict.findings if other.category == finding.category), None)
    if same is None:
        return finding
    confidence = round(min(1 - (1 - finding.confidence) * (1 - same.confidence), HIGHEST_CONFIDENCE), 3)
    return replace(finding, confidence=confidence, tier=tier_of(confidence), similar=same.similar)


def _stands(finding: Finding, readings: Sequence[Reading]) -> bool:
    quoted = spaced(finding.evidence)
    about = [each for each in readings if quoted in each.passage.words or spaced(each.passage.text) in quoted]
    about = about or list(readings)
    if any(each.findings for each in about) or any(finding.category in each.cleared for each in about):
        return False
    return not all(is_harmless(each.passage) or predates_the_rule(finding.category, each.passage) for each in about)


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
