"""The reader's network, for training and export. Importing this module needs the `semantic` extra."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from tokenizers import Tokenizer

from detector.reader import MOST_TOKENS, NETWORK, TOKENIZER

LAYERS = 6  # the lower half: twice as fast to train and to run
COMMON_PIECES = 30_000  # of the base vocabulary, which is in order of frequency; the Latin ones among them are kept
CATEGORY_WEIGHT = 0.25  # of each category's loss, beside that of "abusive"
_LATIN = set("▁abcdefghijklmnopqrstuvwxyzáéíóúüñ0123456789")


class Network(torch.nn.Module):  # type: ignore[misc]
    """The mean of the tokens' states, then one output for "abusive" and one for each category."""

    def __init__(self, base: Any, tokenizer: Tokenizer, categories: Sequence[str], texts: Iterable[str]) -> None:
        """Cut a pretrained BERT down to its lower layers, and to the pieces that `texts` and common words need."""
        super().__init__()
        self.categories = list(categories)
        self.tokenizer, kept = _cut_vocabulary(tokenizer, texts)
        base.set_input_embeddings(torch.nn.Embedding.from_pretrained(base.get_input_embeddings().weight[kept]))
        base.encoder.layer, base.pooler = base.encoder.layer[:LAYERS], None
        self.base_model = base
        self.head = torch.nn.Linear(base.config.hidden_size, 1 + len(categories))
        torch.nn.init.constant_(self.head.bias[1:], -4.0)  # about the share of rows that a category has

    def forward(self, ids: Any, mask: Any = None) -> Any:
        states = self.base_model(input_ids=ids, attention_mask=mask).last_hidden_state
        pooled = states.mean(1) if mask is None else (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.head(pooled)

    def loss(self, texts: Sequence[str], targets: Any) -> Any:
        rows = [torch.tensor(each.ids[:MOST_TOKENS]) for each in self.tokenizer.encode_batch(list(texts))]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        mask = torch.nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        losses = torch.nn.functional.binary_cross_entropy_with_logits(self(ids, mask), targets, reduction="none")
        return (losses[:, 0] + CATEGORY_WEIGHT * losses[:, 1:].sum(1)).mean()

    def export(self, folder: Path) -> None:
        """Write the files that `Reader` loads, with int8 weights."""
        import onnx
        from onnxruntime.quantization import quantize_dynamic

        folder.mkdir(parents=True, exist_ok=True)
        self.eval()
        self.base_model.set_attn_implementation("eager")
        with TemporaryDirectory() as scratch:
            full = Path(scratch) / NETWORK
            ids = torch.tensor([self.tokenizer.encode("los términos y condiciones").ids])
            torch.onnx.export(self, (ids,), full, input_names=["ids"], dynamic_axes={"ids": {1: "n"}}, dynamo=False)
            # Seven bits a weight: with eight, sums overflow on processors that lack VNNI.
            quantize_dynamic(full, folder / NETWORK, per_channel=True, reduce_range=True)
        model = onnx.load(folder / NETWORK)
        onnx.helper.set_model_props(model, {"categories": json.dumps(self.categories)})
        onnx.save(model, folder / NETWORK)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)


def _cut_vocabulary(tokenizer: Tokenizer, texts: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """A smaller unigram tokenizer, and its pieces' ids in the old one. The special ones come first in both."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    saved = json.loads(tokenizer.to_str())
    pieces = saved["model"]["vocab"]
    used = {piece for encoded in tokenizer.encode_batch(list(texts)) for piece in encoded.ids}
    special = range(saved["model"]["unk_id"] + 1)
    latin = (place for place, (piece, _) in enumerate(pieces) if set(piece) <= _LATIN)
    kept = sorted({*special, *used, *(place for place in latin if place < COMMON_PIECES or len(pieces[place][0]) == 1)})
    saved["model"]["vocab"] = [pieces[place] for place in kept]
    saved["added_tokens"] = []  # so that a clause that spells "</s>" is read as those letters
    return Tokenizer.from_str(json.dumps(saved)), kept
