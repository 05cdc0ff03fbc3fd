"""Blocks to clauses: paragraph-sized, each under its headings, with no word lost."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from crawler.extraction.blocks import BULLET, Block
from crawler.extraction.headings import heading_rank
from crawler.extraction.plain_text import is_wrapped, runs_on
from domain.documents import Clause
from domain.text import sentences, split_bare_number, split_number

LONGEST_CLAUSE = 2000  # characters; about what a reader takes in as one provision
_NAMED_NUMBER = re.compile(r"[^\W\d]{5}|§")  # "Artículo 3" and "TERCERO" are run-in headings
_BADGE = re.compile(r"(\d{1,2})([A-ZÁÉÍÓÚ¿][^\W\d]{2}.*)?$")
_SKIPPED = 2  # numbers in a series; the first often goes with the labels above the text
_LONE_NUMBER = re.compile(r"0\d|\d{1,2}(?:\.\d{1,2})+\.?")


@dataclass(slots=True)
class _Draft:
    lines: list[str]
    heading: tuple[str, ...]
    number: str
    last: Block
    list_depth: int | None  # of the sentence that introduces a list, while that list may go on
    length: int


def clauses_from(blocks: Sequence[Block]) -> list[Clause]:
    blocks = _rejoined(blocks)
    ranks = _ranks(blocks)
    drafts: list[_Draft] = []
    path: list[tuple[int, str]] = []
    current: _Draft | None = None
    for block, rank in zip(blocks, ranks, strict=True):
        if rank is not None:
            path = [*(step for step in path if step[0] < rank), (rank, _line(block))]
            current = None
        elif current and _goes_with(current, block) and current.length + len(block.text) < LONGEST_CLAUSE:
            current.lines.append(_line(block))
            current.length += len(current.lines[-1]) + 1
            current.last = block
        else:
            number, text = split_number(block.text)
            number, text = (number or block.marker, text) if text else (block.marker, block.text)
            depth = block.depth if text.endswith(":") else None
            heading = tuple(title for _, title in path)
            if _NAMED_NUMBER.match(number):
                heading, number = (*heading, number.rstrip(" .:–—-")), ""
            current = _Draft([text], heading, number if _counts(number) else "", block, depth, len(text))
            drafts.append(current)
    return [
        Clause(text, draft.heading, "" if position else draft.number)
        for draft in drafts
        for position, text in enumerate(cut("\n".join(draft.lines)))
    ]


def cut(text: str) -> Iterator[str]:
    """Yield an overlong text in pieces, cut at sentences; failing that at semicolons, and then between words."""
    if len(text) <= LONGEST_CLAUSE:
        yield text
        return
    start = end = 0
    for sentence in sentences(text):
        following = text.index(sentence, end) + len(sentence)
        if following - start > LONGEST_CLAUSE and end > start:
            yield text[start:end].strip()
            start = end
        while following - start > LONGEST_CLAUSE:
            limit = start + LONGEST_CLAUSE
            gaps = (text.rfind(gap, start + LONGEST_CLAUSE // 2, limit) + 1 for gap in ("; ", ", ", " "))
            end = next(filter(None, gaps), limit)
            yield text[start:end].strip()
            start = end
        end = following
    yield text[start:].strip()


def _ranks(blocks: Sequence[Block]) -> list[int | None]:
    """Return each block's rank as a heading, or None. A heading with nothing under it counts as text."""
    ranks: list[int | None] = []
    following, next_rank = None, None
    for block in reversed(blocks):
        rank = heading_rank(block, following)
        if rank is not None and next_rank is not None and next_rank <= rank:
            rank = next_rank - 1 if next_rank == rank and not block.level else None
        ranks.append(rank)
        following, next_rank = block, rank
    return ranks[::-1]


def _rejoined(blocks: Sequence[Block]) -> list[Block]:
    """Put back together a sentence broken across lines, and a number set apart from its text."""
    joined: list[Block] = []
    for block in _with_badges_as_numbers(blocks):
        last = joined[-1] if joined else None
        stands_out = bool(block.level or block.emphasised)
        if stands_out and not block.marker and (bare := split_bare_number(block.text))[0]:
            block = replace(block, marker=f"{bare[0]}.", text=bare[1])
        if last and (stands_out or block.prose) and not block.is_row and _is_only_a_number(last.text):
            joined[-1] = replace(
                block, marker=f"{last.text}." if last.text[-1].isdigit() else last.text, continues=last.continues
            )
        elif last and _is_broken_off(last, block):
            joined[-1] = replace(last, text=f"{last.text} {block.text}", emphasised=False)
        else:
            joined.append(block)
    return joined


def _with_badges_as_numbers(blocks: Sequence[Block]) -> list[Block]:
    """Turn figures beside headings into their numbers, if they count up. Any other figure is a quantity."""
    marked, badges = list(blocks), {}
    for n, (block, following) in enumerate(pairwise(blocks)):
        badge = _BADGE.match(block.text) if block.text[0].isdigit() else None
        heading = block if badge and badge[2] else following
        if badge and (heading.level or heading.emphasised):
            badges[n] = badge
    numbers = [int(badge[1]) for badge in badges.values()]
    if len(numbers) > 1 and numbers[-1] <= len(numbers) + _SKIPPED and all(a < b for a, b in pairwise(numbers)):
        for n, badge in badges.items():
            marked[n] = replace(blocks[n], text=f"{badge[1]}. {badge[2] or ''}".strip())
    return marked


def _is_only_a_number(text: str) -> bool:
    return bool(_LONE_NUMBER.fullmatch(text)) or not split_number(text)[1]


def _is_broken_off(last: Block, block: Block) -> bool:
    if last.level or block.level or block.marker or last.is_row or block.is_row or len(last.text) > LONGEST_CLAUSE:
        return False
    may_run_on = block.continues or last.prose or is_wrapped(last, block)
    return bool(may_run_on) and last.emphasised == block.emphasised and runs_on(last.text, block.text)


def _goes_with(draft: _Draft, block: Block) -> bool:
    """Whether a block continues a clause, as an item of its list, a row of its table or a line of an address."""
    last = draft.last
    if block.is_row and last.is_row:
        return True
    if draft.list_depth is not None:
        number = split_number(block.text)[0]
        is_subclause = number[:1].isdigit() and "." in number.rstrip(".-)")
        if block.depth > draft.list_depth or (number and not is_subclause and not _follows(draft, number)):
            return True
        unmarked_item = len(draft.lines) == 1 or block.text[0].islower() or not (block.prose or last.depth)
        if not number and not block.marker and unmarked_item:
            return True
    return block.continues and not block.prose and not last.prose and not split_number(block.text)[0]


def _follows(draft: _Draft, number: str) -> bool:
    """Whether a number is of the introducing sentence's own series, and so ends its list."""
    return bool(draft.number) and re.sub(r"\d+", "0", number) == re.sub(r"\d+", "0", draft.number)


def _counts(number: str) -> bool:
    return any(map(str.isalnum, number))


def _line(block: Block) -> str:
    if (
        not block.marker
        or split_number(block.text)[0]
        or (block.marker == BULLET and (block.level or block.emphasised))
    ):
        return block.text
    return f"{block.marker} {block.text}"
