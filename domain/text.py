"""The normal form in which texts are compared and cached, and their sentences."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from domain.documents import Clause

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
_QUOTES = re.compile('["«»“”„‘’‚‹›`]')
_DASHES = re.compile("[‐‑‒–—―−]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”»)]?\s+(?=[¿¡\"“«(]?[A-ZÁÉÍÓÚÑ])|\n+")
_ABBREVIATION = re.compile(r"(?:\b(?:arts?|av|avda|dr|ej|inc|ltda?|n[°º]|nro|núm|sra?|uds?|[a-z]|\d{1,2}))\.$", re.I)


def clean(text: str) -> str:
    """The same words, composed, with single spaces and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def normal_form(text: str) -> str:
    """Equal for texts that differ only in case, spacing, quotes, dashes or Unicode form."""
    lowered = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower())
    return " ".join(_DASHES.sub("-", _QUOTES.sub("'", lowered)).split())


def fold(text: str) -> str:
    """Lower case without accents, for matching words however they were typed."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", normal_form(text)))


def normal_hash(text: str) -> str:
    return hashlib.sha256(normal_form(text).encode()).hexdigest()


def wording_hash(clauses: Iterable[Clause]) -> str:
    """Equal for documents with the same words in the same order, however they are cut or numbered."""
    return normal_hash(" ".join(clause.text for clause in clauses))


def sentences(text: str) -> list[str]:
    """The text's sentences, each one a verbatim slice of it."""
    found, start = [], 0
    for gap in _SENTENCE_END.finditer(text):
        if "\n" in gap[0] or not _ABBREVIATION.search(text, max(start, gap.start() - 8), gap.start()):
            found.append(text[start : gap.end()].strip())
            start = gap.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]
