"""The Hugging Face models that tests use. Run this module to cache them."""

import re
from importlib.util import find_spec
from pathlib import Path

from domain.text import fold
from tests.support.needs import need

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

# The repositories also hold the same weights in other formats.
FILES = {"allow_patterns": ["*.json", "*.txt", "*.model", "model.safetensors"], "ignore_patterns": ["onnx/*", "runs/*"]}


def need_semantic():
    need(find_spec("sentence_transformers") and find_spec("faiss"), "the semantic extra is not installed")


def cached_model(name):
    """The model's folder."""
    need_semantic()
    folder = _folder(name)
    need(folder, f"{name} is not cached; run .ci/models")
    return folder


def tiny_encoder(folder, texts):
    """A randomly initialised BERT that knows the words of these texts and trains in a moment."""
    need_semantic()
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({word for text in texts for word in re.findall(r"\w+", fold(text))})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer(vocab={token: place for place, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    torch.set_num_threads(1)  # for so little work, threads only wait for each other
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokens), max_position_embeddings=64, initializer_range=0.2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


def _folder(name):
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(name, file) for file in ("config.json", "tokenizer.json", "model.safetensors")]
    return Path(paths[0]).parent if all(isinstance(path, str) for path in paths) else None


if __name__ == "__main__":
    from huggingface_hub import snapshot_download

    for model in (ENCODER, RERANKER, LANGUAGE_MODEL):
        print(model, _folder(model) or snapshot_download(model, **FILES))
