"""A sentence as the rules read it, with its clause, heading and date around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from analysis.statute.phrases import Phrase, folded_word, spaced
from domain.documents import Clause
from domain.text import sentences

# Past this many characters a "sentence" is unpunctuated text, whose far ends have nothing to do with each other.
LONGEST_SENTENCE = 2_000
# A rule looks this many sentences to each side for an exception, which keeps a huge clause linear in time.
REACH = 8

_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE}}}(?!\S)|\S{{1,{LONGEST_SENTENCE}}}", re.DOTALL)
_WRITTEN_WORD = re.compile(r"\S+")
_NEGATION = Phrase("no", "ni", "nunca", "jamas", "tampoco", "ningun*", "nada", "sin que")

_NEGATED_MODAL = Phrase("no (?:se |le |te )?(?:pued|podr|deb|es|sera)*(?= (?:[a-z]+ )?$)")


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
        return any(map(phrase.pattern.search, (self.words, self.previous, self.heading)))

    def clause_says(self, phrase: Phrase) -> bool:
        return bool(phrase.pattern.search(self.clause))

    def heading_says(self, phrase: Phrase) -> bool:
        return bool(phrase.pattern.search(self.heading))

    def written_before(self, match: re.Match[str]) -> list[str]:
        """The words before a match, with their capitals and punctuation."""
        return [word[0] for offset, word in self._written(f"{self.lead_in} {self.text}", 0) if offset < match.start()]

    def quote(self, match: re.Match[str]) -> str:
        """The matched words as the clause writes them."""
        start = len(spaced(self.lead_in)) - 1
        words = [word for offset, word in self._written(self.text, start) if match.start() <= offset < match.end()]
        return self.text[words[0].start() : words[-1].end()].strip(".,;:") if words else ""

    @staticmethod
    def _written(text: str, offset: int) -> Iterator[tuple[int, re.Match[str]]]:
        for word in _WRITTEN_WORD.finditer(text):
            yield offset, word
            offset += len(folded_word(word[0]))


def negated(match: re.Match[str]) -> bool:
    return _NEGATION.precedes(match, 2) or _NEGATED_MODAL.precedes(match, 4)


def passages(clause: Clause, as_of: date) -> list[Passage]:
    texts = [piece for sentence in sentences(clause.text) for piece in _pieces(sentence)]
    own = [spaced(text) for text in texts]
    # Only the nearest headings: the outermost is the document's title, which names every subject at once.
    heading = spaced(" ".join(clause.heading[-2:]).rpartition("›")[2][-LONGEST_SENTENCE:])
    found, lead_in, lead_words = [], "", " "
    for index, text in enumerate(texts):
        around = "".join(words[:-1] for words in own[max(0, index - REACH) : index + REACH + 1]) + " "
        previous = own[index - 1] if index else " "
        found.append(Passage(text, lead_in, lead_words[:-1] + own[index], previous, around, heading, as_of))
        if text.endswith(":"):
            lead_in, lead_words = text, own[index]
    return found


def _pieces(sentence: str) -> list[str]:
    return [sentence] if len(sentence) <= LONGEST_SENTENCE else _PIECE.findall(sentence)
