"""Rebuild the shipped models."""

from collections.abc import Callable
from pathlib import Path

from analysis.evaluation.chilean_tos import read_examples
from analysis.training.shipped import train_english, train_spanish
from detector.files import save_detector
from domain.errors import BadInput
from letrachica.models.analyzers import load_encoder
from letrachica.models.corpus import find_corpus
from letrachica.models.evaluation.datasets import UNFAIR_FILE, read_unfair_tos
from letrachica.models.training import replacing_model
from letrachica.settings import Settings


def rebuild(settings: Settings, corpus: Path, out: Path, progress: Callable[[str], object] = print) -> None:
    """Write `out/es` and `out/en`. The Spanish model reads embeddings too when `semantic` is on."""
    chilean, unfair = find_corpus(corpus), corpus / "unfair_tos" / UNFAIR_FILE
    if not chilean:
        raise BadInput(f"{corpus} does not hold the Chilean corpus (detection/ and classification/)")
    spanish, english = read_examples(chilean), read_unfair_tos(unfair)
    encoder = load_encoder(settings)
    with replacing_model(out / "es") as es, replacing_model(out / "en") as en:
        progress(f"Training the Spanish model on the built-in examples and {len(spanish):,} corpus clauses.")
        save_detector(train_spanish(spanish, encoder), es)
        progress(f"Training the English model on the built-in examples and {len(english):,} UNFAIR-ToS sentences.")
        save_detector(train_english(english), en)
