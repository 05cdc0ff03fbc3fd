"""Which language's models should read a clause."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache

from domain.language import could_be_in, detect_language

UNDETERMINED = "und"
TELLING_WORDS = 20  # a shorter clause is too easily taken for a neighbouring language
REMEMBERED = 4096  # clauses; each is asked about twice, for the models and for the rules
_LATIN = re.compile("[a-zA-Z\u00c0-\u024f]")


@lru_cache(maxsize=REMEMBERED)
def clause_language(text: str, document: str, default: str) -> str:
    """Return the document's language, unless the clause is plainly in another. "und" means an unknown one."""
    long = not is_short(text)
    if document in (UNDETERMINED, ""):
        own = detect_language(text)
        return default if own == UNDETERMINED and not long and not _in_other_script(text) else own
    own = detect_language(text) if long else UNDETERMINED
    return document if own == UNDETERMINED and not _in_other_script(text) else own


def loose_languages(texts: Sequence[str], supported: Container[str]) -> list[str]:
    """Return each text's language. A short text takes that of most of the others if it could be in it."""
    found = [detect_language(text) for text in texts]
    named = Counter(language for language in found if language != UNDETERMINED)
    usual = next((language for language, count in named.items() if 2 * count > named.total()), UNDETERMINED)
    if usual not in supported:
        return found
    return [
        usual if own not in supported and is_short(text) and could_be_in(text, usual) else own
        for text, own in zip(texts, found, strict=True)
    ]


def is_short(text: str) -> bool:
    return len(text.split(maxsplit=TELLING_WORDS)) <= TELLING_WORDS


def _in_other_script(text: str) -> bool:
    letters = "" if text.isascii() else "".join(filter(str.isalpha, text[:200]))
    return 2 * len(_LATIN.findall(letters)) < len(letters)
