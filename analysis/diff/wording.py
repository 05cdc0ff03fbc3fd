"""What of a text counts as its wording: the words and figures, less numbering and the date of its last update."""

import re

from analysis.diff.stamps import without_stamps
from domain.text import normal_form, sentences, without_number

# The letters of a list written in one line, and a clause's number after a full stop that is not an abbreviation's.
_INLINE_NUMBER = re.compile(
    r"(?:(?<=[:;,.] )|(?<=[;,] [yo] )|(?<=[;,] or )|(?<=[;,] and ))\(?(?:[a-z]|[ivx]{2,4})\) "
    r"|(?<=[^\W\d]{5}\. )\d{1,2}(?:\.\d{1,2})*[.)]-? "
)
# Trade mark signs, and the parts of a printed address that do not change where it leads.
_DECORATION = re.compile(r"[™℠]|\bhttps?://(?:www\.)?|\bwww\.|[?&](?:utm_\w+|_g[al]|[a-z]{1,3}clid|srsltid)=[^\s&#]*")
# Punctuation counts only where it changes a value: inside a figure or an address, or as a sign.
_WORD = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*|\d+(?:[.,:/-]\d+)*|[^\W\d_]+|[%$€£<>=+≤≥✓✔✅✗✘❌]")


def statements(text: str, *, at_edge: bool = False) -> list[list[str]]:
    """Return the words of each sentence or list item. `at_edge` is for the first and last lines of a document."""
    found = []
    for line in text.split("\n"):
        for sentence in sentences(without_number(line)):
            form = _INLINE_NUMBER.sub("", normal_form(_DECORATION.sub("", sentence)))
            if words := _WORD.findall(without_stamps(form, at_edge)):
                found.append(words)
    return found
