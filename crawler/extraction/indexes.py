"""Tables of contents: runs of lines that repeat the document's headings, or link to places in the same page."""

import re
from itertools import groupby

from crawler.extraction.blocks import BULLET, Block
from domain.text import without_number

_INDEX = re.compile(r"[ií]ndice|conten|this (?:page|article)|esta página|inhalt", re.I)
_LEADS_TO_AN_INDEX = re.compile(r"\b(?:index|jump|ir a|secciones|sections|sumario|navega\w+|navigat\w+|links)\b", re.I)
_SHORTEST_INDEX = 3  # entries
_LONGEST_ENTRY = 140  # characters
_LONGEST_CAPTION = 30


def names_an_index(text: str) -> bool:
    return _INDEX.search(text) is not None


def without_index(blocks: list[Block]) -> list[Block]:
    keys = [
        without_number(block.text).lower().rstrip(".:") if len(block.text) < _LONGEST_ENTRY else "" for block in blocks
    ]
    headings = {key: n for n, key in enumerate(keys) if key and _heads_a_text(blocks, n)}

    def is_entry(n: int) -> bool:
        block, twin = blocks[n], headings.get(keys[n], n)
        if block.is_link or (keys[n] and block.linked >= len(keys[n])):
            return twin != n or not block.leads_away
        return twin > n or (twin < n and not block.level)

    def is_an_index_in_a_line(block: Block) -> bool:
        if not block.is_link or block.leads_away or len(block.text) < _LONGEST_CAPTION:
            return False
        return sum(map(block.text.lower().__contains__, headings)) >= _SHORTEST_INDEX

    kept: list[Block] = []
    for repeats, group in groupby(range(len(blocks)), is_entry):
        run = list(group)
        if not repeats or len({keys[n] for n in run}) < _SHORTEST_INDEX:
            kept += [blocks[n] for n in run if not (repeats and is_an_index_in_a_line(blocks[n]))]
        elif kept and _is_its_caption(kept[-1].text):
            kept.pop()
    return kept


def _heads_a_text(blocks: list[Block], n: int) -> bool:
    """Whether a block is a heading with text under it. Under an entry of an index there is only another entry."""
    block = blocks[n]
    if block.is_link or block.is_row:
        return False
    if block.level:
        return True
    following = blocks[n + 1 : n + 3]
    if block.emphasised:
        return any(not other.emphasised or other.prose for other in following)
    return not (block.prose or block.marker == BULLET) and any(other.prose for other in following[:1])


def _is_its_caption(text: str) -> bool:
    return len(text) < _LONGEST_CAPTION and (names_an_index(text) or _LEADS_TO_AN_INDEX.search(text) is not None)
