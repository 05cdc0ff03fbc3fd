"""Rules for what the statute fixes in numbers or plain words."""

import hashlib
from pathlib import Path

from analysis.rationales import RATIONALES_VERSION
from analysis.statute.merging import apply_statute

__all__ = ["RULES_VERSION", "apply_statute"]


def _version() -> str:
    """Changes with any edit to a rule or its vocabulary, so that stored findings are made again."""
    sources = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in {".py", ".toml"})
    texts = [RATIONALES_VERSION, *(path.read_text("utf-8") for path in sources)]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:8]


RULES_VERSION = _version()
