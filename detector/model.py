"""The detector: how likely a clause is to be potentially abusive, in which way, and where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from scipy.special import expit, logit

from detector.calibration import Calibration
from detector.encoder import Encoder
from detector.features import Floats, Passages, Vocabulary, read_passages
from detector.heads import SHORTEST_SENTENCE, Heads, Outputs
from detector.lexicon import Lexicon

BATCH = 500  # clauses; a few tens of MB of n-grams
LONGEST_SENTENCE = 80  # words; the encoder reads no further, so a longer sentence weighs no more in the mean
# Embeddings move a score little. Further than this from the threshold, in logits, they almost never move it across.
DOUBT = 0.8


@dataclass(frozen=True, slots=True)
class Detection:
    score: float  # the probability that the clause is potentially abusive
    flagged: bool
    chances: Mapping[str, float]  # of each category if it is abusive; empty unless flagged or asked for
    evidence: Mapping[str, str]  # for each of those categories, the sentence that most suggests it


@dataclass(frozen=True, slots=True)
class Semantic:
    """Heads that read embeddings as well as n-grams."""

    heads: Heads
    encoder: str
    probe: tuple[float, ...]  # the start of that encoder's vector for `PROBE`, to know it again under another name


PROBE = "Términos y condiciones"
PROBE_SIZE = 16


@dataclass(frozen=True)
class Detector:
    languages: tuple[str, ...]  # the commonest first
    categories: tuple[str, ...]
    lexicon: Lexicon
    vocabulary: Vocabulary
    heads: Heads
    semantic: Semantic | None = None
    with_builtin: bool = False  # the built-in examples were among its training rows
    combined: bool = False  # its scores are on the scale that the shipped combiner was fitted to
    version: str = "unsaved"
    encoder: Encoder | None = field(default=None, compare=False)  # without it, `semantic` is not used
    doubt: float = DOUBT

    @property
    def calibration(self) -> Calibration:
        return (self.semantic.heads if self.semantic and self.encoder else self.heads).calibration

    def detect(self, texts: Sequence[str], *, name_all: bool = False, embed_all: bool = False) -> list[Detection]:
        """Score each text. `name_all` also names the categories of unflagged ones, and `embed_all` embeds every one."""
        found: list[Detection] = []
        for start in range(0, len(texts), BATCH):
            batch = texts[start : start + BATCH]
            detections = self._detect(batch, self.heads, None, name_all)
            if self.semantic and self.encoder:
                low, high = expit(logit(self.heads.calibration.flag_at) + np.array([-self.doubt, self.doubt]))
                places = [place for place, seen in enumerate(detections) if embed_all or low <= seen.score <= high]
                again = self._detect([batch[place] for place in places], self.semantic.heads, self.encoder, name_all)
                for place, detection in zip(places, again, strict=True):
                    detections[place] = detection
            found += detections
        return found

    def _detect(self, texts: Sequence[str], heads: Heads, encoder: Encoder | None, name_all: bool) -> list[Detection]:
        if not texts:
            return []
        passages = read_passages(texts, self.lexicon)
        vectors = embed(passages, encoder) if encoder else (None, None)
        outputs = Outputs(passages, *map(heads.apply, self.vocabulary.rows(passages), vectors))
        scores = heads.calibration.scores(outputs.signals(heads.calibration.sentence_discount)).round(4).tolist()
        chances = heads.calibration.chances(outputs.categories()).round(4)
        # A title is the evidence only when there is nothing else.
        fit = outputs.sentences[:, 1:] - (passages.words < SHORTEST_SENTENCE)[:, None]
        detections = []
        for place, (start, end) in enumerate(pairwise([*passages.starts.tolist(), len(passages.sentences)])):
            flagged = scores[place] >= heads.calibration.flag_at
            if not (flagged or name_all):
                detections.append(Detection(scores[place], False, {}, {}))
                continue
            best = (passages.sentences[start + offset] for offset in fit[start:end].argmax(axis=0).tolist())
            named = dict(zip(self.categories, chances[place].tolist(), strict=True))
            detections.append(Detection(scores[place], flagged, named, dict(zip(self.categories, best, strict=True))))
        return detections


def embed(passages: Passages, encoder: Encoder) -> tuple[Floats, Floats]:
    """Vectors of the clauses and of the sentences. A clause's is the mean of its sentences', so all of it is read."""
    sentences = encoder.encode(passages.sentences) * (passages.words > 0)[:, None]
    sums = np.add.reduceat(sentences * np.minimum(passages.words, LONGEST_SENTENCE)[:, None], passages.starts)
    clauses = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
    return clauses.astype(np.float32), sentences


def probe(encoder: Encoder) -> tuple[float, ...]:
    return tuple(round(value, 4) for value in encoder.encode([PROBE])[0, :PROBE_SIZE].tolist())
