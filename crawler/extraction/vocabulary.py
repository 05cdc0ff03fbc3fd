"""The word lists of vocabulary.toml, ready for matching."""

import tomllib
import unicodedata
from collections.abc import Iterable
from importlib.resources import files

from domain.text import fold

LANGUAGES = ("es", "en", "de")
PLAIN_TITLES = ("terminos y condiciones", "terms and conditions", "terms of service")  # never a first section's
_DATA = tomllib.loads(files("crawler.extraction").joinpath("vocabulary.toml").read_text("utf-8"))
_OPENING = 600  # characters; a legal paragraph shows what it is by then
_LONGEST_LABEL = 40


def plain(text: str) -> str:
    """Return the text in lower-case ASCII: a lossier `fold`, several times as fast."""
    return unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()


def _lists(table: str) -> dict[str, tuple[str, ...]]:
    return {name: tuple(map(plain, phrases)) for name, phrases in _DATA[table].items()}


TITLES, POLICIES, SUBJECTS, TOPICS, NOTICES = map(_lists, ("titles", "policies", "subjects", "topics", "notices"))
SITE_NOTICES = {kind: tuple(map(fold, phrases)) for kind, phrases in _DATA["site_notices"].items()}  # in any script
REPORTING: list[str] = _DATA["reporting"]
_LEGAL_WORDS = frozenset(word + mark for word in _DATA["legal_words"].split() for mark in ("", ",", ".", ":", ";"))
_SELF_REFERENCES = tuple(phrase for phrase in SUBJECTS["itself"] if " " in phrase)
_FOLD_LABELS = frozenset(map(plain, _DATA["fold_labels"]))
_LABELS = frozenset(map(plain, _DATA["interface_labels"])) | _FOLD_LABELS
_CONTACT_HEADINGS = tuple(map(plain, _DATA["contact_headings"]))
_WIDGET_CAPTIONS = frozenset(map(plain, _DATA["widget_captions"]))


def mentions(plain_text: str, phrases: Iterable[str]) -> bool:
    return any(map(plain_text.__contains__, phrases))


def legal_words(text: str) -> int:
    return len(_LEGAL_WORDS.intersection(text[:_OPENING].lower().split()))


def refers_to_itself(text: str) -> bool:
    """Whether a text says "estos términos" or the like, as only the document itself does."""
    return mentions(plain(text[:_OPENING]), _SELF_REFERENCES)


def is_interface_label(text: str) -> bool:
    return len(text) < _LONGEST_LABEL and plain(text).strip(" .:?!<>") in _LABELS


def unfolds(label: str) -> bool:
    """Whether a control with this label shows the rest of a text."""
    return plain(label).strip(" .+\n\t") in _FOLD_LABELS


def opens_a_widget(text: str) -> bool:
    return len(text) < _LONGEST_LABEL and plain(text).strip(" .:?!") in _WIDGET_CAPTIONS


def heads_contact_details(text: str) -> bool:
    return len(text) < 2 * _LONGEST_LABEL and mentions(plain(text), _CONTACT_HEADINGS)


def names_a_legal_text(title: str) -> bool:
    """Whether a title names a legal text, also in a language whose legal words we do not know."""
    return mentions(title.lower(), _DATA["other_legal_titles"])


def named_kinds(title: str) -> list[str]:
    """Return the lists of `[titles]` that a title matches, in their order."""
    text = plain(title)
    return [kind for kind, phrases in TITLES.items() if mentions(text, phrases)]
