"""The one fine-tuning loop, for the shipped reader and for `train --finetune`. It needs torch."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from domain.files import replacing

HEAD_RATE = 2e-3  # the head starts from nothing
WARM_UP = 0.1  # share of the steps
SORTED_BATCHES = 8  # rows are sorted by length within this many batches, which saves padding and keeps them mixed
SAVE_EVERY = 100  # steps: a few minutes on a CPU
_LAYER = re.compile(r"\.layers?\.(\d+)\.")

Row = tuple[str, Sequence[float]]  # a text, and the target of each output


@dataclass(frozen=True, slots=True)
class Recipe:
    rate: float  # of the top layer
    batch: int
    layer_decay: float = 1.0  # each layer learns at this share of the rate of the one above
    head_rate: float = HEAD_RATE
    seed: int = 0


def tune(
    network: Any,
    loss_of: Callable[[Sequence[str], Any], Any],
    epochs: Sequence[Sequence[Row]],
    recipe: Recipe,
    *,
    checkpoint: Path | None = None,
    progress: Callable[[str], object] = lambda message: None,
) -> None:
    """Train a network that has a `base_model`, in place. With a `checkpoint`, an interrupted run goes on from it."""
    import torch
    from transformers import get_linear_schedule_with_warmup

    # The vocabulary is most of a multilingual model's weights, and a few clauses cannot improve it.
    network.base_model.get_input_embeddings().requires_grad_(False)
    groups = _groups(network, recipe)
    optimiser = torch.optim.AdamW(groups, fused=True)
    chance = random.Random(recipe.seed)
    plan = [(epoch, batch) for epoch, rows in enumerate(epochs, 1) for batch in _batches(rows, recipe.batch, chance)]
    schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP * len(plan)), len(plan))
    parts = {"network": network, "optimiser": optimiser, "schedule": schedule}
    if checkpoint and checkpoint.exists():
        for name, state in torch.load(checkpoint, weights_only=True).items():
            parts[name].load_state_dict(state)
    network.train()
    losses = []
    for step in range(schedule.last_epoch, len(plan)):
        epoch, batch = plan[step]
        torch.manual_seed(recipe.seed + step)  # so that a resumed run draws the same dropout
        targets = torch.tensor([targets for _, targets in batch], device=network.base_model.device)
        loss = loss_of([text for text, _ in batch], targets)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([weights for group in groups for weights in group["params"]], 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if ends_epoch := step + 1 == len(plan) or plan[step + 1][0] != epoch:
            progress(f"epoch {epoch} of {len(epochs)}: loss {sum(losses) / len(losses):.3f}")
            losses = []
        if checkpoint and (ends_epoch or (step + 1) % SAVE_EVERY == 0):
            with replacing(checkpoint) as draft, draft.open("wb") as file:
                torch.save({name: part.state_dict() for name, part in parts.items()}, file)
    network.eval()


def _groups(network: Any, recipe: Recipe) -> list[dict[str, Any]]:
    encoder = {id(weights) for weights in network.base_model.parameters()}
    trained = [(name, weights) for name, weights in network.named_parameters() if weights.requires_grad]
    layers = {name: int(found[1]) if (found := _LAYER.search(name)) else 0 for name, _ in trained}
    by_rate: dict[float, list[Any]] = {}
    for name, weights in trained:
        rate = recipe.rate * recipe.layer_decay ** (max(layers.values()) - layers[name])
        by_rate.setdefault(rate if id(weights) in encoder else recipe.head_rate, []).append(weights)
    return [{"params": weights, "lr": rate} for rate, weights in by_rate.items()]


def _batches(rows: Sequence[Row], size: int, chance: random.Random) -> list[list[Row]]:
    shuffled = chance.sample(rows, len(rows))
    batches = []
    for start in range(0, len(shuffled), size * SORTED_BATCHES):
        run = sorted(shuffled[start : start + size * SORTED_BATCHES], key=lambda row: len(row[0]))
        batches += [run[first : first + size] for first in range(0, len(run), size)]
    return chance.sample(batches, len(batches))
