"""A sentence as the rules read it, with its clause, heading and date around it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate

from analysis.statute.phrases import Phrase, folded_word, spaced
from domain.documents import HEADING_SEPARATOR, Clause
from domain.text import sentences

# Past this many characters a "sentence" is unpunctuated text, whose far ends have nothing to do with each other.
LONGEST_SENTENCE = 2_000
# A rule looks this many sentences to each side for an exception, which keeps a huge clause linear in time.
REACH = 8
# Each item of a list is read again with this much of the line that introduces it.
LONGEST_LEAD_IN = 400
# Each item is read again with its clause, so their number is bounded; no real list comes near this.
MOST_INLINE_ITEMS = 20
# A clause of at most this many characters may be a bare item, which only its heading explains.
LONGEST_BARE_ITEM = 120

_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE}}}(?!\S)|\S{{1,{LONGEST_SENTENCE}}}", re.DOTALL)
_NEGATION = Phrase("no", "ni", "nunca", "jamas", "tampoco", "ningun*", "nada", "sin que")

_DENYING_HEADING = Phrase("(?:no|sin|excluid*) ~4 (?:garantia|cambio|devoluci|reembols|retract|respons|respond)*")
_INLINE_ITEM = re.compile(r"[^;\s][^;]*")
_NEGATED_MODAL = Phrase("no (?:se |le |te )?(?:pued|podr|podem|deb|es|sera)*(?= (?:[a-z]+ )?$)")


@dataclass(slots=True)
class Passage:
    text: str  # verbatim
    lead_in: str  # the line that introduces it, if it is an item of a list
    words: str  # of the lead-in and the text
    previous: str  # the words of the sentence before
    clause: str
    heading: str
    as_of: date

    def says(self, phrase: Phrase) -> re.Match[str] | None:
        return phrase.pattern.search(self.words)

    def affirms(self, phrase: Phrase) -> re.Match[str] | None:
        """As `says`, skipping what is negated."""
        return next((match for match in phrase.finditer(self.words) if not negated(match)), None)

    def is_about(self, phrase: Phrase) -> bool:
        """Whether the sentence, the one before it or the heading names the subject."""
        search = phrase.pattern.search
        return bool(search(self.words) or search(self.previous) or search(self.heading))

    def clause_says(self, phrase: Phrase) -> bool:
        return bool(phrase.pattern.search(self.clause))

    def heading_says(self, phrase: Phrase) -> bool:
        return bool(phrase.pattern.search(self.heading))

    def written_before(self, match: re.Match[str]) -> list[str]:
        """The words before a match, with their capitals and punctuation."""
        written = f"{self.lead_in} {self.text}".split()
        return written[: bisect_left(_offsets(written, 0), match.start())]

    def quote(self, match: re.Match[str]) -> str:
        """The matched words as the sentence writes them; empty if they all lie in the lead-in."""
        offsets = _offsets(self.text.split(), len(spaced(self.lead_in)) - 1)
        first, end = max(0, bisect_right(offsets, match.start()) - 1), bisect_left(offsets, match.end())
        if end <= first:
            return ""
        rest = self.text.split(None, first)[-1]
        after = rest.split(None, end - first)[end - first :]
        return rest.removesuffix("".join(after)).strip().strip(".,;:")


def _offsets(written: list[str], start: int) -> list[int]:
    """Where each written word begins in the folded text."""
    return list(accumulate(map(len, map(folded_word, written)), initial=start))


def negated(match: re.Match[str]) -> bool:
    return _NEGATION.precedes(match, 2) or _NEGATED_MODAL.precedes(match, 4)


def passages(clause: Clause, as_of: date) -> list[Passage]:
    texts = [piece for sentence in sentences(clause.text) for piece in _pieces(sentence)]
    own = [spaced(text) for text in texts]
    # Only the nearest heading: an outer one may be a title that names every subject at once.
    heading = spaced(clause.heading_path.rpartition(HEADING_SEPARATOR)[2][-LONGEST_SENTENCE:])
    found, lead_in, lead_words = [], "", " "
    if len(clause.text) <= LONGEST_BARE_ITEM and _DENYING_HEADING.search(heading):
        lead_in = heading.strip()[-LONGEST_LEAD_IN:]
        lead_words = spaced(lead_in)
    for index, text in enumerate(texts):
        around = "".join(own[max(0, index - REACH) : index + REACH + 1]).replace("  ", " ")
        previous = own[index - 1] if index else " "
        found.append(Passage(text, lead_in, lead_words[:-1] + own[index], previous, around, heading, as_of))
        found += _inline_items(found[-1])
        if text.endswith(":"):
            lead_in = text[-LONGEST_LEAD_IN:]
            lead_words = spaced(lead_in)
    return found


def _inline_items(whole: Passage) -> list[Passage]:
    """The items of "lead-in: a; b; c", each read apart, so that a fair one does not excuse the rest."""
    lead_in, _, rest = whole.text.partition(": ")
    # "Plazo: 5 días; Costo: gratis" is a table, which has no lead-in.
    if not 0 < rest.count(";") < MOST_INLINE_ITEMS or ";" in lead_in or ": " in rest:
        return []
    lead_in = lead_in[-LONGEST_LEAD_IN:]
    lead_words = spaced(lead_in)[:-1]
    return [
        replace(whole, text=item, lead_in=lead_in, words=lead_words + spaced(item))
        for item in map(str.rstrip, _INLINE_ITEM.findall(rest))
    ]


def _pieces(sentence: str) -> list[str]:
    return [sentence] if len(sentence) <= LONGEST_SENTENCE else _PIECE.findall(sentence)
