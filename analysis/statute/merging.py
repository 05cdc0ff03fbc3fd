"""One verdict from the rules' findings and the model's."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from analysis.statute.lawful import ADVERSE, has_the_makings, predates_the_rule, reassures, takes_chile_for_abroad
from analysis.statute.passage import passages
from analysis.statute.phrases import spaced
from analysis.statute.reading import Reading, read
from analysis.statute.weighing import rule_findings
from domain.documents import Clause
from domain.findings import Finding, Tier, Verdict, VerdictStatus

# Below this the model suspects the clause but cannot say of what, and an accusation needs its reason.
LEAST_FROM_THE_MODEL = 0.35
# A clause that a rule already explains gains little from a further, doubtful category.
LEAST_BESIDE_A_RULE = 0.5


def apply_statute(verdict: Verdict, clause: Clause, as_of: date, language: str = "es") -> Verdict:
    """The model's verdict after the law in force on `as_of`. The rules read Spanish only."""
    if verdict.status is not VerdictStatus.ANALYSED:
        return verdict
    if language != "es":
        standing = [f for f in verdict.findings if not (predates_the_rule(f, as_of) or takes_chile_for_abroad(f))]
        return _verdict(verdict, standing)
    readings = [read(passage) for passage in passages(clause, as_of)]
    ruled = rule_findings(readings, verdict)
    least = LEAST_BESIDE_A_RULE if ruled else LEAST_FROM_THE_MODEL
    named = {finding.category for finding in ruled}
    modelled = [
        finding
        for finding in verdict.findings
        if finding.confidence >= least and finding.category not in named
        if not predates_the_rule(finding, as_of) and _stands(finding, readings, ruled)
    ]
    findings = sorted([*ruled, *modelled], key=lambda each: (each.tier is not Tier.LIKELY, -each.confidence))
    return _verdict(verdict, findings)


def _stands(finding: Finding, readings: Sequence[Reading], ruled: Sequence[Finding]) -> bool:
    """A model's finding stands where no rule has spoken, for or against, and the sentence could bear it."""
    quoted = spaced(finding.evidence)
    about = [each for each in readings if quoted in each.passage.words or spaced(each.passage.text) in quoted]
    about = about or list(readings)
    if any((ruled and each.hits) or finding.category in each.cleared for each in about):
        return False
    suspect = [each.passage for each in about if each.passage.says(ADVERSE) and not reassures(each.passage)]
    # No list holds every wording, so a sure model need not show the usual words.
    return bool(suspect) and (finding.tier is Tier.LIKELY or has_the_makings(finding.category, suspect))


def _verdict(model: Verdict, findings: Sequence[Finding]) -> Verdict:
    if tuple(findings) == model.findings:
        return model
    # A score that the law has overruled must not read as an accusation.
    return replace(model, score=max((f.confidence for f in findings), default=0.0), findings=tuple(findings))
