"""The reader: a small fine-tuned encoder that reads a sentence with its heading and lead-in. It needs no torch."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from domain.text import clean

NETWORK = "reader.onnx"
TOKENIZER = "reader-tokenizer.json"
HEADING_WORDS = 10
LEAD_IN_WORDS = 25
WINDOW_WORDS = 90  # a longer sentence is read in windows that overlap by a third, and the worst counts
MOST_TOKENS = 256  # only a run of figures or symbols brings a window to this


@dataclass(frozen=True, slots=True)
class Opinion:
    """Logits, which the combiner calibrates."""

    abusive: float
    categories: dict[str, float]


def reader_inputs(text: str, heading: str = "", lead_in: str = "") -> tuple[str, ...]:
    """What the network is shown of a sentence: one text, or several for a long one."""
    before = [" ".join(heading.split()[:HEADING_WORDS]), " ".join(lead_in.split()[-LEAD_IN_WORDS:])]
    words, stride = text.split(), WINDOW_WORDS * 2 // 3
    starts = range(0, max(len(words) - WINDOW_WORDS, 0) + stride, stride)
    windows = (" ".join(words[start : start + WINDOW_WORDS]) for start in starts)
    return tuple(clean(" | ".join(filter(None, [*before, window]))).lower() for window in windows)


class Reader:
    """Loads its network on first use, since many texts leave no doubt for it to settle."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, inputs: tuple[str, ...]) -> Opinion:
        """`inputs` are one sentence's, from `reader_inputs`."""
        session, tokenizer, categories = self._loaded
        # One text at a time: int8 scales follow the batch, and a verdict must depend on its text alone.
        ids = (np.array([tokenizer.encode(text).ids], np.int64) for text in inputs)
        abusive, *others = np.max([session.run(None, {"ids": each})[0][0] for each in ids], axis=0).round(2).tolist()
        return Opinion(abusive, dict(zip(categories, others, strict=True)))

    @cached_property
    def _loaded(self) -> tuple[Any, Any, list[str]]:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a sentence is too little work to share
        session = onnxruntime.InferenceSession(self.folder / NETWORK, options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
        tokenizer.enable_truncation(MOST_TOKENS)
        return session, tokenizer, json.loads(session.get_modelmeta().custom_metadata_map["categories"])
