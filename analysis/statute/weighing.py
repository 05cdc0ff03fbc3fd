"""From the rules' hits to findings: how sure each is, in which tier, and why."""

from collections.abc import Sequence

from analysis.rationales import rank_reasons, reasons
from analysis.statute.reading import Hit, Reading
from analysis.statute.rule import BROAD, SUGGESTIVE
from domain.findings import Finding, Tier, Verdict

# A sentence seldom breaks more than two rules; a third is usually another name for the same fault.
MOST_PER_SENTENCE = 2
# No finding is certain: we read one clause, and a court reads the whole contract.
HIGHEST_CONFIDENCE = 0.98
# A plain reading passes this alone; a broad or an arguable one, only as far as the model agrees.
LIKELY_FROM = 0.87
# More likely right than wrong.
POSSIBLE_FROM = 0.5


def rule_findings(readings: Sequence[Reading], model: Verdict) -> list[Finding]:
    """At most one for each category. A mere suggestion yields to any firmer hit in the clause."""
    hits = [hit for reading in readings if reading.hits for hit in _clearest(reading.hits)]
    firm = [hit for hit in hits if hit.breach.confidence > SUGGESTIVE]
    weighed = ((hit, _confidence(hit.breach.confidence, model)) for hit in _clearest_of_each_category(firm or hits[:1]))
    return [_finding(hit, confidence, model) for hit, confidence in weighed if confidence >= POSSIBLE_FROM]


def _clearest(hits: Sequence[Hit]) -> list[Hit]:
    ranked = _clearest_of_each_category(hits)
    return [hit for hit in ranked if hit.breach.confidence == ranked[0].breach.confidence][:MOST_PER_SENTENCE]


def _clearest_of_each_category(hits: Sequence[Hit]) -> list[Hit]:
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda each: -each.breach.confidence):
        best.setdefault(hit.category, hit)
    return list(best.values())


def _confidence(alone: float, model: Verdict) -> float:
    """Rule and model are taken as independent witnesses: the finding is wrong only if both are."""
    return round(min(1 - (1 - alone) * (1 - model.score), HIGHEST_CONFIDENCE if alone > SUGGESTIVE else BROAD), 3)


def _finding(hit: Hit, confidence: float, model: Verdict) -> Finding:
    reason = reasons()[hit.breach.reason]
    agreeing = next((other for other in model.findings if other.category == reason.category), None)
    # A rule that agrees, however faintly, must not weaken what the model alone would have said.
    if agreeing and agreeing.tier is Tier.LIKELY:
        confidence = max(confidence, LIKELY_FROM)
    # The other reasons that fit share what doubt is left.
    others = [
        other.worded(round(share * (1 - confidence), 3))
        for other, share in rank_reasons(reason.category, hit.passage.words)
        if other is not reason
    ]
    return Finding(
        reason.category,
        confidence,
        Tier.LIKELY if confidence >= LIKELY_FROM else Tier.POSSIBLE,
        reason.article,
        (reason.worded(confidence, **hit.breach.details), *others),
        evidence=hit.passage.text,
        triggers=(hit.trigger,),
        source=f"rule:{hit.rule}",
        similar=agreeing.similar if agreeing else (),
    )
