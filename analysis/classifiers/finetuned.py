"""A fine-tuned Hugging Face encoder, as in the 2025 paper. It judges every clause, with no detector before it."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from analysis.classifiers import Case, Label
from analysis.semantic import pretrained, require
from domain.errors import DamagedModel
from domain.text import clean

MANIFEST = "finetuned.json"
FORMAT = 1
BATCH = 8  # on a CPU, larger batches only add padding
THRESHOLD = 0.5  # on each category's sigmoid, as in the paper


def is_finetuned(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


class FinetunedModel:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] != FORMAT:
                raise DamagedModel(f"the model in {folder} was made by another release; train it again")
            if manifest["checksum"] != checksum(folder):
                raise DamagedModel(f"the files of the model in {folder} are missing or altered; train it again")
        except (OSError, ValueError, KeyError, TypeError):
            raise DamagedModel(f"{folder / MANIFEST} cannot be read; train the model again") from None
        self.version = f"finetuned-{manifest['checksum'][:16]}"

    def classify(self, cases: Sequence[Case]) -> list[list[Label]]:
        if not cases:
            return []
        chances = predict(*self._loaded, [case.text for case in cases])
        return [choose(row, case.assume_abusive) for row, case in zip(chances, cases, strict=True)]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        transformers = require("transformers", "a fine-tuned encoder")
        network = pretrained(transformers.AutoModelForSequenceClassification.from_pretrained, str(self._folder))
        return on_best_device(network), pretrained(transformers.AutoTokenizer.from_pretrained, str(self._folder))


def predict(network: Any, tokenizer: Any, texts: Sequence[str]) -> list[dict[str, float]]:
    """Each category's chance, for each text."""
    import torch

    network.eval()
    order = sorted(range(len(texts)), key=lambda place: len(texts[place]))
    chances = {}
    with torch.inference_mode():
        for start in range(0, len(order), BATCH):
            places = order[start : start + BATCH]
            rows = logits(network, tokenizer, [texts[place] for place in places]).sigmoid().tolist()
            for place, row in zip(places, rows, strict=True):
                # Rounded, since padding moves the last digits and a verdict must depend on its text alone.
                chances[place] = {network.config.id2label[column]: round(value, 3) for column, value in enumerate(row)}
    return [chances[place] for place in range(len(texts))]


def logits(network: Any, tokenizer: Any, texts: Sequence[str]) -> Any:
    """Return each text's logits. A long text is read in pieces, and each category takes its highest."""
    import torch

    tokens = tokenizer(
        [clean(text) for text in texts],
        padding=True,
        truncation=True,
        return_overflowing_tokens=True,
        return_tensors="pt",
    )
    owners = tokens.pop("overflow_to_sample_mapping").to(network.device)
    pieces = network(**tokens.to(network.device)).logits
    return torch.stack([pieces[owners == place].amax(0) for place in range(len(texts))])


def choose(chances: dict[str, float], assume_abusive: bool) -> list[Label]:
    ranked = sorted((Label(slug, chance) for slug, chance in chances.items()), key=lambda label: -label.confidence)
    return [label for label in ranked if label.confidence >= THRESHOLD] or ranked[: int(assume_abusive)]


def on_best_device(network: Any) -> Any:
    import torch

    return network.to("cuda" if torch.cuda.is_available() else "cpu")


def checksum(folder: Path) -> str:
    """Return a hash of the folder's files, except the manifest and hidden files."""
    whole = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.is_file() and path.name != MANIFEST and not path.name.startswith("."):
            with path.open("rb") as file:
                whole.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()
