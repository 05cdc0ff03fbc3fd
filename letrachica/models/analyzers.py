"""The analyzer that the settings choose."""

import logging
from functools import cache
from pathlib import Path

from analysis.analyzer import Analyzer
from analysis.classifiers import Classifier
from analysis.classifiers.finetuned import FinetunedModel
from analysis.classifiers.local import LocalClassifier
from analysis.models import Models
from detector.encoder import Encoder
from detector.files import SHIPPED, attach_encoder, load_detector
from detector.model import Detector
from letrachica.models.classifiers import LANGUAGES, load_classifier, load_retriever
from letrachica.settings import Settings

FINETUNED = "finetuned"  # inside a model folder

log = logging.getLogger(__name__)


def load_analyzer(settings: Settings, *, rules: bool = True) -> Analyzer:
    """The shipped models, or the one in `settings.model`.

    A model trained without `--with-builtin` stands alone: it gets no neighbours' vote, and no shipped
    model judges the languages that it lacks.
    """
    encoder = load_encoder(settings)
    models: dict[str, Models] = {}
    if settings.model:
        folder = settings.model.expanduser()
        own = _detector(folder, encoder)
        if encoder and not own.semantic and not own.with_builtin:
            log.warning("the model in %s was trained without `semantic`, so it reads no embeddings", folder)
        models = {language: _models(settings, own, language, encoder, folder) for language in own.languages}
        if not own.with_builtin:
            return Analyzer(models, rules=rules)
    for language in LANGUAGES:
        if language not in models:
            folder = SHIPPED / language
            models[language] = _models(settings, _detector(folder, encoder), language, encoder, folder)
    return Analyzer(models, rules=rules)


def load_encoder(settings: Settings) -> Encoder | None:
    return _encoder(settings.encoder, settings.text_cache) if settings.semantic else None


@cache
def _encoder(name: str, folder: Path | None) -> Encoder:
    """One to a process, since it takes seconds to load and half a gigabyte to hold."""
    return Encoder(name, folder)


def _detector(folder: Path, encoder: Encoder | None) -> Detector:
    detector = load_detector(folder, semantic=encoder is not None)
    return attach_encoder(detector, encoder) if encoder else detector


def _models(settings: Settings, detector: Detector, language: str, encoder: Encoder | None, folder: Path) -> Models:
    local = settings.classifier == "local"
    with_examples = language in LANGUAGES and (detector.with_builtin or not local)
    retriever = load_retriever(settings, language, encoder) if with_examples else None
    if local and (folder / FINETUNED).exists():
        return Models(detector, FinetunedModel(folder / FINETUNED), retriever, gated=False)
    classifier: Classifier = (
        LocalClassifier(detector.calibration.name_at) if local else load_classifier(settings, language)
    )
    return Models(detector, classifier, retriever)
