"""The cheap steps: which faults each sentence may have, and what speaks for and against each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from analysis.classifiers import Case
from analysis.classifiers.local import LocalClassifier
from analysis.models import Models
from analysis.sentences import Sentence
from analysis.statute.reading import Hit
from detector.model import Detection

GATE = 0.06  # the lexical score below which a sentence that no rule flags is not looked at again


@dataclass(frozen=True, slots=True)
class Candidate:
    sentence: Sentence
    category: str
    hit: Hit | None  # None when only the models suspect it
    case: Case  # the detector's score and chances, and the similar examples


def find_candidates(models: Models, sentences: Sequence[Sentence], language: str) -> list[list[Candidate]]:
    """For each sentence, one candidate for each hit of a rule, and one for the category that the models prefer."""
    texts = [sentence.with_lead_in for sentence in sentences]
    detections = models.detector.detect(texts, name_all=True)
    passed = [
        place
        for place, detection in enumerate(detections)
        if not sentences[place].reading.excuse
        if sentences[place].reading.hits or detection.score >= GATE or not models.gated
    ]
    found: list[list[Candidate]] = [[] for _ in sentences]
    cases = _cases(models, [texts[place] for place in passed], [detections[place] for place in passed], language)
    for place, case, labels in zip(passed, cases, LocalClassifier().classify(cases), strict=True):
        found[place] = list(_candidates(sentences[place], case, labels[0].category if labels else None))
    return found


def _cases(models: Models, texts: Sequence[str], detections: Sequence[Detection], language: str) -> list[Case]:
    seen = zip(texts, detections, models.similar(texts), strict=True)
    cases = [Case(text, detection.score, detection.chances, similar, language) for text, detection, similar in seen]
    if models.gated:
        return cases
    # An encoder that the user fine-tuned takes the detector's place.
    answers = (
        {label.category: label.confidence for label in labels or ()} for labels in models.classifier.classify(cases)
    )
    return [
        replace(case, score=max(chances.values(), default=0.0), chances=dict.fromkeys(chances, 1.0))
        for case, chances in zip(cases, answers, strict=True)
    ]


def _candidates(sentence: Sentence, case: Case, preferred: str | None) -> Iterator[Candidate]:
    hits = sentence.reading.hits
    yield from (Candidate(sentence, hit.category, hit, case) for hit in hits)
    # On a lawful near miss the models take the subject for the fault more often than not, however sure they are.
    if preferred and preferred not in (*sentence.reading.cleared, *(hit.category for hit in hits)):
        yield Candidate(sentence, preferred, None, case)
