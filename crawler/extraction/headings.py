"""Which blocks are headings, and how they rank."""

import re

from crawler.extraction.blocks import Block
from domain.text import split_number

_LONGEST_HEADING = 130  # characters
_MOST_WORDS_WITH_A_FULL_STOP = 7  # "3. Derecho a retracto." is a heading; more words make a sentence
_MOST_WORDS_UNMARKED = 8
_UNDECLARED = 7  # ranks below h6
_VERB = re.compile(
    r"\b(?:es|son|están?|serán?|tienen?|pueden?|podrán?|deben?|deberán?|aplican?|hay|acept(?:an?|as|amos)|incluyen?"
    r"|se \w+[aeá]n?|no \w+mos|is|are|will|shall|may|must|cannot|do not|does not|ist|sind|wird)\b",
    re.I,
)
_SUBORDINATE = re.compile(r"\b(?:qu[eé]|c[oó]mo|cu[aá]ndo|qui[eé]n|d[oó]nde|si|what|how|when|who|that|if)\b", re.I)
_DENIAL = re.compile(r"\b(?:sin|ni|no|s[oó]lo|[uú]nicamente|prohibid[oa]s?|ventas? final(?:es)?|finals? sale)\b", re.I)
_PERIOD = re.compile(r"\d (?:d[ií]as?|horas?|mes|meses|days?|hours?|months?)\b", re.I)
# "Productos sin retracto" heads their description, while "Productos en oferta sin cambio" is the rule itself.
_CASES = re.compile(
    r"(?:productos|art[ií]culos|servicios|casos|situaciones|exc\w+|usos?|conductas|actividades)\b", re.I
)
_ON_SALE = re.compile(r"oferta|liquidaci|outlet|descuento|rebaja|promoci", re.I)
_DATUM = re.compile(r"[@$%]|(?<![\d.])\d{4}|: .*\d")


def is_statement(words: str) -> bool:
    """Whether a line says something, as "No se aceptan cambios" does and "Productos que no tienen cambio" does not."""
    if words.endswith("?"):
        return False
    return bool(_DATUM.search(words) or (_VERB.search(words) and not _SUBORDINATE.search(words)))


def heading_rank(block: Block, following: Block | None) -> int | None:
    """Return a heading's rank, lower for an outer one, or None for text. A sentence is text, however it is set."""
    if len(block.text) > _LONGEST_HEADING or block.is_row or following is None:
        return None
    number, words = split_number(block.text)
    number = number or block.marker
    count, ending = words.count(" ") + 1, words[-1:]
    if not any(map(str.isalpha, words)) or ending in ",;。；" or is_statement(words):
        return None
    if ending in ".!" and count > _MOST_WORDS_WITH_A_FULL_STOP:
        return None
    if block.level:
        return block.level
    numbered = number[:1].isalnum()
    if not numbered and ending not in ":?" and following.prose and not following.marker and _is_a_notice(words):
        return None
    if words[0].islower() or (ending == ":" and count > _MOST_WORDS_UNMARKED) or (": " in words and not numbered):
        return None
    if block.emphasised or (words.isupper() and len(words) > 3):
        if number and not numbered and following.marker == block.marker and following.depth == block.depth:
            return None
    elif not _stands_alone(block, following, number, count, ending):
        return None
    return _UNDECLARED + _depth(number, words) + (0 if numbered else block.depth)


def _is_a_notice(words: str) -> bool:
    """Whether a line without a verb sets a rule, as a sign in a shop does: "SIN DERECHO A CAMBIO"."""
    limits = _DENIAL.search(words) or (words.isupper() and _PERIOD.search(words))
    names_cases = _CASES.match(words) and not _ON_SALE.search(words)
    return bool(limits) and " " in words and not names_cases and not _SUBORDINATE.search(words)


def _stands_alone(block: Block, following: Block, number: str, count: int, ending: str) -> bool:
    """Whether a short line in ordinary type heads the paragraph after it, and is no item of a list."""
    if count > _MOST_WORDS_UNMARKED * (2 if number or ending == "?" else 1) or ending == ":" or block.is_link:
        return False
    next_number = split_number(following.text)[0] or following.marker
    if number[:1].isalnum():
        if next_number and following.depth == block.depth:
            return next_number.startswith(number.rstrip(".-) ") + ".") and next_number != number
        return following.depth >= block.depth and (ending != "." or (number[0].isdigit() and bool(following.prose)))
    return not (number or block.depth or ending == ".") and bool(following.prose)


def _depth(number: str, words: str) -> int:
    if not number[:1].isalnum() and not number.startswith("("):
        return 1 if words.isupper() else 4
    if number[0].isdigit():
        return min(len(re.findall(r"\d+", number)), 3)
    return 0 if re.match(r"[IVX]+\b|(?i:t[ií]tulo|cap[ií]tulo)", number) else 1 if len(number) > 5 else 4
