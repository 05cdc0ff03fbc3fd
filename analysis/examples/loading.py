"""Reads the topic files of the knowledge base."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from domain.errors import BadInput
from domain.findings import LabelledClause
from domain.taxonomy import category

SOURCE = "model-written"
_FAIR = "fair"


def builtin_examples(language: str = "es") -> list[LabelledClause]:
    """Return the examples in a fixed order, or none for a language that has none. `merchant` holds the group key."""
    return list(_load(language))


@cache
def _load(language: str) -> tuple[LabelledClause, ...]:
    folders = {entry.name: entry for entry in files("analysis.examples").iterdir() if entry.is_dir()}
    if language not in folders:
        return ()
    topics = sorted((file for file in folders[language].iterdir() if file.name.endswith(".toml")), key=str)
    return tuple(example for topic in topics for example in read_topic(topic))


def read_topic(file: Traversable) -> list[LabelledClause]:
    """The examples of one topic file. Raises BadInput, naming the file, if an edit broke it."""
    topic = file.name.removesuffix(".toml")
    try:
        groups = tomllib.loads(file.read_text("utf-8-sig"))
        return [example for name, group in groups.items() for example in _read_group(f"{topic}/{name}", group)]
    except UnicodeDecodeError:
        raise BadInput(f"{file.name}: save the file as UTF-8") from None
    except (tomllib.TOMLDecodeError, BadInput) as error:
        raise BadInput(f"{file.name}: {error}") from None


def _read_group(key: str, group: object) -> Iterator[LabelledClause]:
    if not isinstance(group, dict):
        raise BadInput(f"{key} must stand under a [group] heading")
    for label, block in group.items():
        if not isinstance(block, str):
            raise BadInput(f"{label} in {key} must be a text with one clause per line")
        slugs = () if label.lower() == _FAIR else tuple(category(name).slug for name in label.split("+"))
        for line in block.splitlines():
            if text := line.strip():
                yield LabelledClause(text, slugs, merchant=key, source=SOURCE)
