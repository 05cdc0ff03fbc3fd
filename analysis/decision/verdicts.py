"""The decision from end to end: rules and detector, retrieval, combiner, and a second opinion."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from analysis.classifiers import Case
from analysis.classifiers.local import LocalClassifier
from analysis.decision.candidates import Candidate, find_candidates
from analysis.decision.combiner import Combiner
from analysis.decision.findings import Weighed, choose, explain
from analysis.decision.second_opinion import with_second_opinion
from analysis.models import SURE_OF_CATEGORY, Models, with_triggers
from analysis.sentences import read_sentences
from analysis.statute.context import Context
from domain.documents import Clause
from domain.findings import Finding, Tier, Verdict, VerdictStatus

# Below this a model that the combiner was not fitted to suspects the sentence, but cannot say of what.
LEAST_UNCOMBINED = 0.3

Placed = tuple[Clause, Context]  # all that a verdict depends on


def decide(models: Models, combiner: Combiner, clauses: Sequence[Placed], language: str) -> list[Verdict]:
    sentences = [read_sentences(clause, context) for clause, context in clauses]
    candidates = iter(find_candidates(models, [sentence for own in sentences for sentence in own], language))
    verdicts, cases = [], {}
    for place, own in enumerate(sentences):
        weighed = [_weigh(models, combiner, each) for found in islice(candidates, len(own)) for each in found]
        chosen = choose(weighed)
        unreported = max((each.confidence for each in weighed if not each.tier), default=0.0)
        verdicts.append(_verdict(explain(chosen), unreported))
        if verdicts[-1].findings:
            # The whole clause, which may hold an exception to the sentence at fault.
            cases[place] = replace(chosen[0].candidate.case, text=clauses[place][0].text, score=verdicts[-1].score)
    if models.gated and not isinstance(models.classifier, LocalClassifier):
        _ask_classifier(models, combiner, cases, verdicts)
    return with_triggers(models.detector, verdicts)


def _weigh(models: Models, combiner: Combiner, candidate: Candidate) -> Weighed:
    if candidate.hit or (models.detector.combined and models.gated):
        confidence = combiner.confidence(candidate)
        return Weighed(candidate, confidence, combiner.tier(confidence))
    # The combiner was not fitted to the English model or to a user's, so each keeps its own calibration.
    score, chance = candidate.case.score, candidate.case.chances[candidate.category]
    calibration = models.detector.calibration
    if (models.gated and score < calibration.flag_at) or score * chance < LEAST_UNCOMBINED:
        return Weighed(candidate, round(score * chance, 3), None)
    likely = score >= calibration.likely_at and chance >= SURE_OF_CATEGORY
    return Weighed(candidate, round(score * chance, 3), Tier.LIKELY if likely else Tier.POSSIBLE)


def _ask_classifier(models: Models, combiner: Combiner, cases: dict[int, Case], verdicts: list[Verdict]) -> None:
    answers = models.classifier.classify(list(cases.values()))
    for (place, case), labels in zip(cases.items(), answers, strict=True):
        if labels is None:
            verdicts[place] = Verdict(case.score, status=VerdictStatus.PENDING)
        else:
            ceiling = round(combiner.likely_at - 0.01, 3)
            verdicts[place] = _verdict(with_second_opinion(verdicts[place].findings, labels, case, ceiling), 0.0)


def _verdict(findings: Sequence[Finding], unreported: float) -> Verdict:
    ordered = sorted(findings, key=lambda finding: (finding.tier is not Tier.LIKELY, -finding.confidence))
    return Verdict(max((finding.confidence for finding in findings), default=unreported), tuple(ordered))
