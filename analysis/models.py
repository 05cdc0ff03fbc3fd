"""The models of one language, and their verdicts on texts without the statute's rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from analysis.classifiers import Case, Classifier, Label
from analysis.rationales import rank_rationales
from analysis.retrieval import Retriever
from detector.model import Detection, Detector
from detector.triggers import find_triggers
from domain.findings import Finding, SimilarClause, Tier, Verdict, VerdictStatus
from domain.taxonomy import category

SURE_OF_CATEGORY = 0.5  # a likely finding's category is right more often than not
SUSPECTED = 0.3  # the chance from which a category's sentence joins the search for similar examples


@dataclass(frozen=True, slots=True)
class Models:
    detector: Detector
    classifier: Classifier
    retriever: Retriever | None = None
    gated: bool = True  # False lets the classifier judge every clause, and the detector only explain

    @property
    def version(self) -> str:
        retriever = self.retriever.version if self.retriever else ""
        return f"{self.detector.version} {self.classifier.version} {retriever} {self.gated}"

    def similar(self, texts: Sequence[str]) -> list[tuple[SimilarClause, ...]]:
        return self.retriever.similar(texts) if self.retriever and texts else [()] * len(texts)


def judge(models: Models, texts: Sequence[str], language: str, assume_abusive: bool = False) -> list[Verdict]:
    """The papers' pipeline: detect, retrieve, classify and explain."""
    everything = assume_abusive or not models.gated
    detections = models.detector.detect(texts, name_all=everything, embed_all=everything)
    passed = [place for place, detection in enumerate(detections) if everything or detection.flagged]
    similar = models.similar([_suspect_part(detections[place]) for place in passed])
    cases = [
        Case(texts[place], detections[place].score, detections[place].chances, examples, language, assume_abusive)
        for place, examples in zip(passed, similar, strict=True)
    ]
    verdicts = [Verdict(detection.score) for detection in detections]
    for place, case, labels in zip(passed, cases, models.classifier.classify(cases), strict=True):
        if labels is None:
            verdicts[place] = Verdict(case.score, status=VerdictStatus.PENDING)
            continue
        score = case.score if models.gated else max((label.confidence for label in labels), default=0.0)
        likely = score >= models.detector.calibration.likely_at
        abusive = 1.0 if everything else score
        findings = (_finding(label, case, detections[place], abusive, likely) for label in labels)
        verdicts[place] = Verdict(score, tuple(findings))
    return with_triggers(models.detector, verdicts)


def model_finding(slug: str, confidence: float, tier: Tier, evidence: str, case: Case) -> Finding:
    """A finding that no rule gave, with the reasons that fit its words."""
    return Finding(
        category=slug,
        confidence=round(confidence, 3),
        tier=tier,
        article=category(slug).article,
        rationales=rank_rationales(slug, evidence, case.language),
        evidence=evidence,
        similar=tuple(example for example in case.similar if slug in example.categories),
    )


def with_triggers(detector: Detector, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Give each finding that has no triggers the words that weigh most with the detector."""
    bare = [(f.evidence, f.category) for verdict in verdicts for f in verdict.findings if not f.triggers]
    triggers = iter(find_triggers(detector, bare))
    return [
        replace(verdict, findings=tuple(replace(f, triggers=f.triggers or next(triggers)) for f in verdict.findings))
        for verdict in verdicts
    ]


def _suspect_part(detection: Detection) -> str:
    """Return only the sentences at fault, so that similar examples resemble them and not the text around them."""
    least = min(SUSPECTED, max(detection.chances.values()))
    return " ".join({detection.evidence[slug]: None for slug, chance in detection.chances.items() if chance >= least})


def _finding(label: Label, case: Case, detection: Detection, abusive: float, likely: bool) -> Finding:
    evidence = label.evidence or detection.evidence.get(label.category) or case.text.strip()
    tier = Tier.LIKELY if likely and label.confidence >= SURE_OF_CATEGORY else Tier.POSSIBLE
    return model_finding(label.category, abusive * label.confidence, tier, evidence, case)
