"""Removing from a body what is not the document's wording: its title, its index, controls and second copies."""

from collections import Counter

from crawler.extraction.blocks import Block
from crawler.extraction.vocabulary import is_interface_label, named_kinds
from domain.text import split_number, without_number

_LONGEST_TITLE = 120
_SHORTEST_INDEX = 3  # entries
_COPIED_SHARE = 0.4  # of the text; terms repeat a paragraph now and then, but not a whole page of them


def without_page_parts(blocks: list[Block]) -> list[Block]:
    """For a web page, whose body still holds links and labels that change with the site and not with the terms."""
    blocks = _without_index(_without_copies([block for block in blocks if not _is_control(block)]))
    start, end = 0, len(blocks)
    while end and _is_trailing(blocks[end - 1], blocks[end - 2]):
        end -= 1
    while start < end and not blocks[start].prose:
        start += 1
    if start == end:
        return [block for block in blocks if not block.is_link]
    return [block for block in blocks[:start] if not block.is_link] + blocks[start:end]


def split_title(blocks: list[Block]) -> tuple[str, list[Block]]:
    """The title is how the site files the document, not part of its wording, and a redesign often moves it."""
    opening = next((n for n, block in enumerate(blocks) if block.prose and not block.level), len(blocks))
    one_top_heading = sum(block.level == 1 for block in blocks) == 1
    titles = [
        n
        for n, block in enumerate(blocks[: min(opening, len(blocks) - 1)])
        if len(block.text) <= _LONGEST_TITLE
        and not (block.marker or split_number(block.text)[0] or block.text.endswith("."))
        and ((block.level == 1 and one_top_heading) or _is_a_name(block, n))
    ]
    if not titles:
        return "", blocks
    main = min(titles, key=lambda n: blocks[n].level or 7)
    # What stands above the title is a breadcrumb or a label, unless it gives a date.
    kept = [n >= titles[0] or any(map(str.isdigit, block.text)) for n, block in enumerate(blocks[:opening])]
    rest = [block for n, block in enumerate(blocks[:opening]) if kept[n] and n not in titles]
    return blocks[main].text, rest + blocks[opening:]


def _is_a_name(block: Block, position: int) -> bool:
    kinds = named_kinds(block.text)
    return ("terms" in kinds or (position == 0 and bool(kinds))) and ":" not in block.text


def _is_control(block: Block) -> bool:
    return (not block.level and not block.emphasised and is_interface_label(block.text)) or not any(
        map(str.isalnum, block.text)
    )


def _is_trailing(block: Block, previous: Block) -> bool:
    if block.level and not block.prose:
        return True
    if block.text.startswith(("©", "Copyright ©")) or is_interface_label(block.text):
        return True
    is_contact = "@" in block.text or block.continues or previous.text.endswith(":")
    return block.is_link and not is_contact


def _without_index(blocks: list[Block]) -> list[Block]:
    """An index is a run of links that repeat lines of the document."""
    links = [n for n, block in enumerate(blocks) if block.is_link]
    if len(links) < _SHORTEST_INDEX:
        return blocks
    lines = {without_number(block.text[:200]).lower().rstrip(".:") for block in blocks if not block.is_link}
    entries = {n for n in links if without_number(blocks[n].text).lower().rstrip(".:") in lines}
    if len(entries) < _SHORTEST_INDEX:
        return blocks
    for order in (links, links[::-1]):
        for n in order:
            if n - 1 in entries or n + 1 in entries:
                entries.add(n)
    return [block for n, block in enumerate(blocks) if n not in entries]


def _without_copies(blocks: list[Block]) -> list[Block]:
    """Page builders print the whole text once for wide screens and once for phones."""
    counts = Counter(block.text for block in blocks)
    copied = sum(len(text) * (count - 1) for text, count in counts.items())
    if copied < _COPIED_SHARE * sum(len(block.text) for block in blocks) or not any(b.prose for b in blocks):
        return blocks
    seen: Counter[str] = Counter()
    kept = []
    for block in blocks:
        seen[block.text] += 1
        if 2 * seen[block.text] <= counts[block.text] + 1:
            kept.append(block)
    return kept
