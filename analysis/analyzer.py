"""From clauses to findings: detect, retrieve, classify, explain, and then apply the statute's rules."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from analysis.classifiers import Case, Classifier, Label
from analysis.languages import clause_language, is_short
from analysis.rationales import RATIONALES_VERSION, rank_rationales
from analysis.retrieval import Retriever
from analysis.statute import RULES_VERSION, apply_statute
from detector.model import Detection, Detector
from detector.triggers import find_triggers
from domain.clock import local_date, now
from domain.documents import Clause
from domain.findings import Finding, Tier, Verdict, VerdictStatus
from domain.language import detect_language
from domain.taxonomy import category

METHOD = 1  # raise it when the same models would give other verdicts, so that stored ones are made again
SURE_OF_CATEGORY = 0.5  # a likely finding's category is right more often than not
SUSPECTED = 0.3  # the chance from which a category's sentence joins the search for similar examples
LANGUAGE_SAMPLE = 200  # clauses, spread over a document, that tell its language


@dataclass(frozen=True, slots=True)
class Models:
    """What judges the clauses of one language."""

    detector: Detector
    classifier: Classifier
    retriever: Retriever | None = None
    gated: bool = True  # False lets the classifier judge every clause, and the detector only explain

    @property
    def version(self) -> str:
        retriever = self.retriever.version if self.retriever else ""
        return f"{self.detector.version} {self.classifier.version} {retriever} {self.gated}"


class Analyzer:
    """A text too short to tell its language goes to the first language of `models`."""

    def __init__(self, models: Mapping[str, Models], *, rules: bool = True) -> None:
        self.models = models
        self.rules = rules
        parts = [METHOD, RATIONALES_VERSION, *((language, each.version) for language, each in models.items())]
        self.model_version = _digest(parts)
        self.version = f"{self.model_version}-{_digest([RULES_VERSION])[:6] if rules else 'norules'}"

    def analyze(
        self,
        clauses: Sequence[Clause],
        *,
        as_of: date | None = None,
        language: str | None = None,
        sector: str | None = None,
        loose: bool = False,
        assume_abusive: bool = False,
    ) -> list[Verdict]:
        """A verdict for each clause of a document, by the law in force on `as_of`."""
        texts = [clause.text for clause in clauses]
        language = language or detect_language(" ".join(texts[:: len(texts) // LANGUAGE_SAMPLE + 1]))
        day = as_of or local_date(now())
        verdicts = []
        judged = self.judge(texts, language=language, assume_abusive=assume_abusive)
        for clause, verdict in zip(clauses, judged, strict=True):
            final = self.conclude(verdict, clause, as_of=day, language=language)
            if assume_abusive and not final.findings:
                final = replace(final, findings=tuple(replace(f, tier=Tier.POSSIBLE) for f in verdict.findings[:1]))
            verdicts.append(final)
        return verdicts

    def judge(self, texts: Sequence[str], *, language: str = "es", assume_abusive: bool = False) -> list[Verdict]:
        """The models' verdicts. Each depends on its text and `language` alone, so it can be cached."""
        by_language = defaultdict(list)
        for text in dict.fromkeys(texts):
            spoken = self._language(text, language)
            if assume_abusive and spoken not in self.models and is_short(text):
                spoken = next(iter(self.models))  # a category is owed, and so few words may well be misread
            by_language[spoken].append(text)
        verdicts = dict.fromkeys(texts, Verdict(0.0, status=VerdictStatus.UNSUPPORTED_LANGUAGE))
        for spoken in by_language.keys() & self.models.keys():
            group = by_language[spoken]
            verdicts.update(zip(group, _judge(self.models[spoken], group, spoken, assume_abusive), strict=True))
        return [verdicts[text] for text in texts]

    def conclude(self, verdict: Verdict, clause: Clause, *, as_of: date, language: str = "es") -> Verdict:
        """The models' verdict after the statute's rules, which need the clause's heading and date."""
        if not self.rules or verdict.status is not VerdictStatus.ANALYSED:
            return verdict
        return apply_statute(verdict, clause, as_of, self._language(clause.text, language))

    def _language(self, text: str, document: str) -> str:
        return clause_language(text, document, default=next(iter(self.models)))


def _judge(models: Models, texts: Sequence[str], language: str, assume_abusive: bool) -> list[Verdict]:
    everything = assume_abusive or not models.gated
    detections = models.detector.detect(texts, name_all=everything)
    passed = [place for place, detection in enumerate(detections) if everything or detection.flagged]
    queries = [_suspect_part(detections[place]) for place in passed]
    similar = models.retriever.similar(queries) if models.retriever and queries else [()] * len(queries)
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
    return _with_triggers(models.detector, verdicts)


def _suspect_part(detection: Detection) -> str:
    """Examples should resemble the sentences at fault, and not the harmless text around them."""
    least = min(SUSPECTED, max(detection.chances.values()))
    return " ".join({detection.evidence[slug]: None for slug, chance in detection.chances.items() if chance >= least})


def _finding(label: Label, case: Case, detection: Detection, abusive: float, likely: bool) -> Finding:
    evidence = label.evidence or detection.evidence.get(label.category) or case.text.strip()
    return Finding(
        category=label.category,
        confidence=round(abusive * label.confidence, 3),
        tier=Tier.LIKELY if likely and label.confidence >= SURE_OF_CATEGORY else Tier.POSSIBLE,
        article=category(label.category).article,
        rationales=rank_rationales(label.category, evidence, case.language),
        evidence=evidence,
        similar=tuple(example for example in case.similar if label.category in example.categories),
    )


def _with_triggers(detector: Detector, verdicts: Sequence[Verdict]) -> list[Verdict]:
    passages = [(finding.evidence, finding.category) for verdict in verdicts for finding in verdict.findings]
    triggers = iter(find_triggers(detector, passages))
    return [
        replace(verdict, findings=tuple(replace(finding, triggers=next(triggers)) for finding in verdict.findings))
        for verdict in verdicts
    ]


def _digest(parts: Sequence[object]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
