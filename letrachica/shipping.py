"""Rebuild the shipped models."""

import re
from collections.abc import Callable
from pathlib import Path

from analysis.evaluation.chilean_tos import read_examples
from analysis.training.shipped import train_shipped
from detector.files import save_detector
from domain.errors import BadInput
from domain.findings import LabelledClause
from letrachica.analyzers import load_encoder
from letrachica.corpus import find_corpus
from letrachica.settings import Settings
from letrachica.tables import read_json_lines
from letrachica.training import replacing_model


def rebuild(settings: Settings, corpus: Path, out: Path, progress: Callable[[str], object] = print) -> None:
    chilean = find_corpus(corpus)
    if not chilean:
        raise BadInput(f"{corpus} does not hold the Chilean corpus")
    for language, rows in {"es": read_examples(chilean), "en": _unfair(corpus)}.items():
        with replacing_model(out / language) as folder:
            progress(f"Training {language} on {len(rows)} corpus rows and the built-in examples.")
            save_detector(train_shipped(language, rows, load_encoder(settings) if language == "es" else None), folder)


def _unfair(corpus: Path) -> list[LabelledClause]:
    slugs = {
        "a": "access-to-justice", "ch": "unilateral-change", "cr": "discretion", "j": "forum-choice",
        "law": "foreign-law", "ltd": "liability-limit", "ter": "unilateral-termination", "use": "tacit-acceptance",
    }  # fmt: skip
    return [
        LabelledClause(re.sub("-[lr][rsc]b-", " ", row["text"]), tuple(slugs[x] for x in row["labels"]), row["company"])
        for _, row in read_json_lines(corpus / "unfair_tos" / "sentences.jsonl")
    ]
