"""What a chosen classifier, such as a language model, does to a clause's findings."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.classifiers import Case, Label
from analysis.decision.findings import overlap
from analysis.models import model_finding
from domain.findings import Finding, SecondOpinion, Tier


def with_second_opinion(
    findings: Sequence[Finding], labels: Sequence[Label], case: Case, ceiling: float
) -> list[Finding]:
    """Return the findings, adjusted by the classifier's labels.

    It can take a finding out of `likely`, but never put one in. `ceiling` is the top of the `possible` tier. Where it
    disagrees, a rule's finding stays as `possible`, since a clause could talk a language model round, and one of the
    models alone is dropped. A fault that only it sees is added as `possible`, with no second opinion.
    """
    kept = []
    for finding in findings:
        about = [label for label in labels if overlap(label.evidence, finding.evidence)]
        if any(label.category == finding.category for label in labels):
            kept.append(replace(finding, second_opinion=SecondOpinion.AGREES))
        elif finding.source != "model":
            # Another name for a fault in the same words is neither a yes nor a no.
            kept.append(finding if about else _doubted(finding, ceiling))
    for label in labels:
        if all(finding.category != label.category for finding in kept):
            confidence = min(case.score * label.confidence, ceiling)
            evidence = label.evidence or findings[0].evidence
            kept.append(model_finding(label.category, confidence, Tier.POSSIBLE, evidence, case))
    return kept


def _doubted(finding: Finding, ceiling: float) -> Finding:
    confidence = min(finding.confidence, ceiling)
    rationales = tuple(replace(each, confidence=min(each.confidence, confidence)) for each in finding.rationales)
    return replace(
        finding,
        confidence=confidence,
        tier=Tier.POSSIBLE,
        rationales=rationales,
        second_opinion=SecondOpinion.DISAGREES,
    )
