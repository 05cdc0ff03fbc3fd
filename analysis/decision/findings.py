"""From a clause's weighed candidates to its findings: one for each fault."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.decision.candidates import Candidate
from analysis.models import model_finding
from analysis.rationales import rank_reasons, reasons
from analysis.statute.lawful import predates_the_rule
from analysis.statute.reading import Hit
from domain.findings import Finding, Tier


@dataclass(frozen=True, slots=True)
class Weighed:
    candidate: Candidate
    confidence: float
    tier: Tier | None  # None when it is too unlikely to report


def choose(weighed: Sequence[Weighed]) -> list[Weighed]:
    """The candidates of one clause to report. A rule's is preferred to the models', since it can say why."""

    def rank(each: Weighed) -> tuple[bool, bool, int, float]:
        # The shorter passage first: an item of a list, before the sentence that holds the whole list.
        return each.tier is not Tier.LIKELY, not each.candidate.hit, len(each.candidate.sentence.text), -each.confidence

    chosen: list[Weighed] = []
    for each in sorted((each for each in weighed if each.tier), key=rank):
        candidate = each.candidate
        beside = [
            other.candidate for other in chosen if overlap(other.candidate.sentence.text, candidate.sentence.text)
        ]
        repeats = any(other.category == candidate.category for other in beside)
        if not repeats and (candidate.hit or not beside):
            chosen.append(each)
    return chosen


def explain(chosen: Sequence[Weighed]) -> list[Finding]:
    findings = []
    for each in chosen:
        candidate, tier = each.candidate, each.tier or Tier.POSSIBLE
        if candidate.hit:
            findings.append(_rule_finding(candidate, candidate.hit, each.confidence, tier))
            continue
        finding = model_finding(candidate.category, each.confidence, tier, candidate.sentence.text, candidate.case)
        if not predates_the_rule(finding, candidate.sentence.context.as_of):
            findings.append(finding)
    return findings


def overlap(one: str, other: str) -> bool:
    return one in other or other in one


def _rule_finding(candidate: Candidate, hit: Hit, confidence: float, tier: Tier) -> Finding:
    reason = reasons()[hit.breach.reason]
    # The other reasons that fit share what doubt is left.
    others = [
        other.worded(round(share * (1 - confidence), 3))
        for other, share in rank_reasons(reason.category, hit.passage.words)
        if other is not reason
    ]
    return Finding(
        reason.category,
        confidence,
        tier,
        reason.article,
        (reason.worded(confidence, **hit.breach.details), *others),
        evidence=hit.passage.text,
        triggers=(hit.trigger,),
        source=f"rule:{hit.rule}",
        similar=tuple(example for example in candidate.case.similar if reason.category in example.categories),
    )
