"""The word lists of vocabulary.toml, ready for matching."""

import tomllib
import unicodedata
from collections.abc import Iterable
from importlib.resources import files

_DATA = tomllib.loads(files("crawler.extraction").joinpath("vocabulary.toml").read_text("utf-8"))
_OPENING = 600  # characters; a legal paragraph shows what it is by then
_LONGEST_LABEL = 40


def plain(text: str) -> str:
    """Lower-case ASCII: a lossier `fold`, several times as fast."""
    return unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()


def _lists(table: str) -> dict[str, tuple[str, ...]]:
    return {name: tuple(map(plain, phrases)) for name, phrases in _DATA[table].items()}


TITLES, SUBJECTS, TOPICS, NOTICES = map(_lists, ("titles", "subjects", "topics", "notices"))
_LEGAL_WORDS = frozenset(word + mark for word in _DATA["legal_words"].split() for mark in ("", ",", ".", ":", ";"))
_LABELS = frozenset(map(plain, _DATA["interface_labels"]))


def mentions(plain_text: str, phrases: Iterable[str]) -> bool:
    return any(map(plain_text.__contains__, phrases))


def legal_words(text: str) -> int:
    return len(_LEGAL_WORDS.intersection(text[:_OPENING].lower().split()))


def is_interface_label(text: str) -> bool:
    return len(text) < _LONGEST_LABEL and plain(text).strip(" .:?!<>") in _LABELS


def named_kinds(title: str) -> list[str]:
    """The lists of `[titles]` that a title matches, in their order."""
    text = plain(title)
    return [kind for kind, phrases in TITLES.items() if mentions(text, phrases)]
