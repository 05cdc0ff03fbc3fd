"""Loading what the `semantic` extra brings, with an error that says what is missing."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from domain.errors import MissingDependency


def require(module: str, purpose: str) -> Any:
    try:
        if module == "faiss":
            import_module("torch")  # each brings its own OpenMP, and on macOS only this order does not crash
        return import_module(module)
    except ImportError:
        raise MissingDependency(f"{purpose} needs the semantic extra: pip install '.[semantic]'") from None


def pretrained(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """A Hugging Face model, by name or folder. A copy on disk is used without asking the hub."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    with suppress(OSError, ValueError):
        return load(name, local_files_only=True, **options)
    try:
        return load(name, **options)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise MissingDependency(f"cannot load the model {name!r}: {cause}") from None
