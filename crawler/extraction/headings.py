"""Which blocks are headings, and how they rank."""

import re

from crawler.extraction.blocks import Block
from domain.text import split_number

_LONGEST_HEADING = 130  # characters
_MOST_WORDS_WITH_A_FULL_STOP = 7  # "3. Derecho a retracto." is a heading; more words make a sentence
_MOST_WORDS_UNMARKED = 8
_UNDECLARED = 7  # ranks below h6
_STATES_SOMETHING = re.compile(
    r"\b(?:no|se|es|son|será|serán|tiene|tienen|puede|pueden|podrán?|debe|deben|deberán?|aplica|hay|acepta\w*|incluyen?"
    r"|is|are|will|shall|may|must|not|ist|sind|nicht|wird)\b|[@$%]|\d{3}|: \S",
    re.I,
)


def heading_rank(block: Block, following: Block | None) -> int | None:
    """A lower rank is an outer heading; None is text. What reads as a sentence is text, however it is set."""
    if len(block.text) > _LONGEST_HEADING or block.is_row or following is None:
        return None
    number, words = split_number(block.text)
    number = number or block.marker
    count, ending = words.count(" ") + 1, words[-1:]
    if not any(map(str.isalpha, words)) or ending in ",;":
        return None
    states = ending != "?" and _STATES_SOMETHING.search(words) is not None
    if ending in ".!" and (count > _MOST_WORDS_WITH_A_FULL_STOP or states):
        return None
    if block.level:
        return None if states and count > 2 * _MOST_WORDS_UNMARKED else block.level
    if states or words[0].islower() or (ending == ":" and count > _MOST_WORDS_UNMARKED):
        return None
    numbered = number[:1].isalnum()
    if block.emphasised or (words.isupper() and len(words) > 3):
        if number and not numbered and following.marker == block.marker and following.depth == block.depth:
            return None
    elif not _stands_alone(block, following, number, count, ending):
        return None
    return _UNDECLARED + _depth(number, words) + block.depth


def _stands_alone(block: Block, following: Block, number: str, count: int, ending: str) -> bool:
    """A short line in ordinary type heads the paragraph after it, unless it is an item of a list."""
    if count > _MOST_WORDS_UNMARKED or ending == ":" or block.is_link:
        return False
    next_number = split_number(following.text)[0] or following.marker
    if number[:1].isalnum():
        if next_number and following.depth == block.depth:
            return next_number.startswith(number.rstrip(".-) ") + ".") and next_number != number
        return following.depth >= block.depth and bool(following.prose) and (ending != "." or number[0].isdigit())
    return not (number or block.depth or block.continues or ending == ".") and bool(following.prose)


def _depth(number: str, words: str) -> int:
    if not number[:1].isalnum() and not number.startswith("("):
        return 1 if words.isupper() else 4
    if number[0].isdigit():
        return min(len(re.findall(r"\d+", number)), 3)
    return 0 if re.match(r"[IVX]+\b|(?i:t[ií]tulo|cap[ií]tulo)", number) else 1 if len(number) > 5 else 4
