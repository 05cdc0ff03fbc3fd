"""Fine-tune a Hugging Face encoder with one sigmoid for each category. A fair clause has them all at zero."""

import json
import random
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from analysis.classifiers.finetuned import FORMAT, MANIFEST, checksum, is_finetuned, logits, on_best_device
from analysis.semantic import pretrained, require
from domain.errors import BadInput
from domain.findings import LabelledClause

# The paper's 50 epochs of batches of 32 need a GPU. These take more and larger steps, to finish on a CPU.
EPOCHS = 6
BATCH = 8
ENCODER_RATE = 5e-5
HEAD_RATE = 2e-3  # the head starts from nothing
WARM_UP = 0.1  # share of the steps
MAX_TOKENS = 256  # holds most clauses whole, at under half the cost of 512
SORTED_BATCHES = 8  # rows are sorted by length within this many batches, which saves padding and keeps them mixed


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
    _train(network, tokenizer, rows, slugs, epochs, random.Random(seed), progress)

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
    # The vocabulary is most of a multilingual model's weights, and a few clauses cannot improve it.
    network.get_input_embeddings().requires_grad_(False)
    return on_best_device(network), tokenizer


def _train(
    network: Any,
    tokenizer: Any,
    rows: Sequence[LabelledClause],
    slugs: Sequence[str],
    epochs: int,
    chance: random.Random,
    progress: Callable[[str], object],
) -> None:
    import torch
    from transformers import get_linear_schedule_with_warmup

    def targets(some: Sequence[LabelledClause]) -> Any:
        return torch.tensor([[float(slug in row.categories) for slug in slugs] for row in some], device=network.device)

    # Rare categories would otherwise never reach the threshold in so few epochs.
    positives = targets(rows).sum(0)
    loss_of = torch.nn.BCEWithLogitsLoss(pos_weight=((len(rows) - positives) / positives).sqrt().clamp(min=1))
    encoder = {id(weights) for weights in network.base_model.parameters()}
    trained = [weights for weights in network.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW(
        [
            {"params": [weights for weights in trained if id(weights) in encoder], "lr": ENCODER_RATE},
            {"params": [weights for weights in trained if id(weights) not in encoder], "lr": HEAD_RATE},
        ]
    )
    plan = [_batches(rows, chance) for _ in range(epochs)]
    steps = sum(map(len, plan))
    schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP * steps), steps)
    network.train()
    for epoch, batches in enumerate(plan, 1):
        total = 0.0
        for batch in batches:
            loss = loss_of(logits(network, tokenizer, [row.text for row in batch]), targets(batch))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            total += loss.item()
        progress(f"epoch {epoch} of {epochs}: loss {total / len(batches):.3f}")


def _batches(rows: Sequence[LabelledClause], chance: random.Random) -> list[list[LabelledClause]]:
    shuffled = chance.sample(rows, len(rows))
    batches = []
    for start in range(0, len(shuffled), BATCH * SORTED_BATCHES):
        run = sorted(shuffled[start : start + BATCH * SORTED_BATCHES], key=lambda row: len(row.text))
        batches += [run[first : first + BATCH] for first in range(0, len(run), BATCH)]
    return chance.sample(batches, len(batches))
