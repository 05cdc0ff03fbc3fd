"""Fine-tune a Hugging Face encoder with one sigmoid for each category. A fair clause has them all at zero."""

import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from analysis.classifiers.finetuned import FORMAT, MANIFEST, checksum, is_finetuned, logits, on_best_device
from analysis.semantic import pretrained, require
from detector.tuning import Recipe, Row, tune
from domain.errors import BadInput
from domain.findings import LabelledClause

# The paper's 50 epochs of batches of 32 need a GPU. These take more and larger steps, to finish on a CPU.
EPOCHS = 6
BATCH = 8
RATE = 5e-5
MAX_TOKENS = 256  # holds most clauses whole, at under half the cost of 512


def finetune(
    rows: Sequence[LabelledClause],
    *,
    base: str,
    out: Path,
    epochs: int | None = None,
    seed: int = 0,
    progress: Callable[[str], object] = lambda message: None,
) -> None:
    """Write the model to `out`. An earlier one there is replaced only when the new one is complete."""
    epochs = EPOCHS if epochs is None else epochs
    slugs = sorted({slug for row in rows for slug in row.categories})
    if not slugs:
        raise BadInput("fine-tuning needs at least one clause with a category")
    if epochs < 1:
        raise BadInput("fine-tuning needs at least one epoch")
    if out.exists() and not is_finetuned(out) and any(out.iterdir()):
        raise BadInput(f"{out} holds other files; choose an empty folder")
    out.parent.mkdir(parents=True, exist_ok=True)

    require("torch", "fine-tuning").manual_seed(seed)
    network, tokenizer = _load(base, slugs)
    taught: list[Row] = [(row.text, [float(slug in row.categories) for slug in slugs]) for row in rows]
    recipe = Recipe(RATE, BATCH, seed=seed)
    tune(network, _loss(network, tokenizer, taught), [taught] * epochs, recipe, progress=progress)

    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        made = Path(scratch) / "model"
        network.save_pretrained(made)
        tokenizer.save_pretrained(made)
        manifest = {"format": FORMAT, "base": base, "epochs": epochs, "seed": seed, "checksum": checksum(made)}
        (made / MANIFEST).write_text(json.dumps(manifest, indent=2), "utf-8")
        if out.exists():
            shutil.rmtree(out)
        made.rename(out)


def _load(base: str, slugs: Sequence[str]) -> tuple[Any, Any]:
    transformers = require("transformers", "fine-tuning")
    network = pretrained(
        transformers.AutoModelForSequenceClassification.from_pretrained,
        base,
        num_labels=len(slugs),
        id2label=dict(enumerate(slugs)),
        label2id={slug: place for place, slug in enumerate(slugs)},
        ignore_mismatched_sizes=True,  # the base may carry a head for another task
        dtype="float32",
    )
    tokenizer = pretrained(transformers.AutoTokenizer.from_pretrained, base)
    if tokenizer.pad_token is None:
        raise BadInput(f"{base} is not a text encoder: its tokenizer cannot pad")
    # RoBERTa keeps two of its positions for itself.
    positions = getattr(network.config, "max_position_embeddings", 0) - 2
    tokenizer.model_max_length = min(MAX_TOKENS, positions) if positions > 0 else MAX_TOKENS
    return on_best_device(network), tokenizer


def _loss(network: Any, tokenizer: Any, rows: Sequence[Row]) -> Callable[[Sequence[str], Any], Any]:
    import torch

    # Rare categories would otherwise never reach the threshold in so few epochs.
    positives = torch.tensor([targets for _, targets in rows], device=network.device).sum(0)
    loss = torch.nn.BCEWithLogitsLoss(pos_weight=((len(rows) - positives) / positives).sqrt().clamp(min=1))
    return lambda texts, targets: loss(logits(network, tokenizer, texts), targets)
