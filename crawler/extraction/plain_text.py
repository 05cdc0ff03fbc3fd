"""Plain text to blocks, joining the lines that were only wrapped."""

import re
from collections.abc import Sequence

from crawler.extraction.blocks import Block
from crawler.extraction.limits import MAX_LINES, check_limit
from domain.text import clean, split_number

_RULE = re.compile(r"([-=_*~─═] ?){3,}")
_WRAP_WIDTHS = range(45, 141)  # where editors, e-mail programs and printed pages wrap
_A_PRINTED_LINE = 70  # characters, at least
_FULL_LINE = 0.85  # of the width; in proportional type a full line varies this much


def text_blocks(text: str) -> list[Block]:
    raw_lines = text.splitlines()
    check_limit(len(raw_lines), MAX_LINES, "lines")
    lines = [clean(line) for line in raw_lines]
    width = _wrap_width(lines)
    paragraphs: list[tuple[list[str], bool]] = []
    underlined, previous = set(), ""
    for line in lines:
        if _RULE.fullmatch(line):
            if previous:
                underlined.add(len(paragraphs) - 1)
            line = ""
        elif line and previous and _was_wrapped(previous, line, width):
            paragraphs[-1][0].append(line)
        elif line:
            paragraphs.append(([line], bool(previous)))
        previous = line
    return [
        Block(" ".join(parts), emphasised=position in underlined, continues=continues)
        for position, (parts, continues) in enumerate(paragraphs)
    ]


def runs_on(line: str, following: str) -> bool:
    """Whether a sentence plainly goes on across a line break."""
    return line[-1] not in ".:;!?" and following[0].islower() and not split_number(following)[0]


def is_wrapped(line: Block, following: Block | None) -> bool:
    """Whether a block is one printed line of a paragraph, as in text pasted from a PDF."""
    if following is None or line.marker or line.level or line.emphasised or line.is_link or following.marker:
        return False
    return len(line.text) > _A_PRINTED_LINE and runs_on(line.text, following.text)


def _wrap_width(lines: Sequence[str]) -> int | None:
    """Return the width that the text was wrapped to, if many long lines stop in mid-sentence."""
    lengths = sorted(len(line) for line in lines if line)
    if not lengths or (width := lengths[int(0.9 * (len(lengths) - 1))]) not in _WRAP_WIDTHS:
        return None
    full = [line for line in lines if len(line) >= _FULL_LINE * width]
    return width if 2 * sum(line[-1] not in ".:;" for line in full) > len(full) else None


def _was_wrapped(line: str, following: str, width: int | None) -> bool:
    if width is None or len(line) + 1 + len(following.partition(" ")[0]) < _FULL_LINE * width:
        return runs_on(line, following) and not line.isupper() and "@" not in following.partition(" ")[0]
    if line.isupper() and not following.isupper() and not following[0].islower():
        return False
    # After "el artículo", a line that opens with "3." goes on with the sentence.
    return not (split_number(following)[0] and (line[-1] in ".:;," or line.endswith((" y", " o", " and", " or"))))
