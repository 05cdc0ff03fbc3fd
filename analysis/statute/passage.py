"""A sentence as the rules read it, with its clause, heading and date around it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate

from analysis.statute.context import LONGEST_LEAD_IN, Context
from analysis.statute.phrases import Phrase, folded_word, spaced
from analysis.statute.trades import ANY_SERVICE, WORDS, Trade
from domain.documents import Clause
from domain.text import sentences

# Past this many characters a "sentence" is unpunctuated text, whose far ends have nothing to do with each other.
LONGEST_SENTENCE = 2_000
# A rule looks this many sentences to each side for an exception, which keeps a huge clause linear in time.
REACH = 8
# Each item is read again with its clause, so their number is bounded; no real list comes near this.
MOST_INLINE_ITEMS = 20
# Lines of at most this many characters may be bare items, which only their heading explains.
LONGEST_BARE_ITEM = 160
# A sentence that opens with "ningún" denies a verb that stands within this many words.
NEGATED_SUBJECT_REACH = 8

_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE}}}(?!\S)|\S{{1,{LONGEST_SENTENCE}}}", re.DOTALL)
_NEGATION = Phrase("no", "ni", "nunca", "jamas", "tampoco", "ningun*", "nada", "sin que")

_NEGATIONS = {"no", "sin", "ni"}
_CONDITION = Phrase("si|cuando|caso|aunque|mientras|de(?= $)")
_NO_SUBJECT = Phrase("(?<=^ )ningun[oa]?(?! (?:caso|motivo|concepto))")
_DENYING_HEADING = Phrase("(?:no|sin|excluid*) ~4 (?:garantia|cambio|devoluci|reembols|retract|respons|respond)*")
_INLINE_ITEM = re.compile(r"[^;\s][^;]*")
_NEGATED_MODAL = Phrase("no (?:se |le |te )?(?:pued|podr|podem|deb|es|sera)*(?= (?:[a-z]+ )?$)")


@dataclass(slots=True)
class Passage:
    text: str  # verbatim
    lead_in: str  # the line that introduces it, if it is an item of a list
    words: str  # of the lead-in and the text
    previous: str  # the words of the sentence before
    following: str  # and of the two after
    clause: str
    heading: str
    context: Context
    inline: bool = False  # an item within the sentence before it

    @property
    def as_of(self) -> date:
        return self.context.as_of

    @property
    def own_words(self) -> str:
        """Return the folded words without those of the lead-in."""
        return self.words[len(spaced(self.lead_in)) - 1 :] if self.lead_in else self.words

    @property
    def introduces(self) -> bool:
        return self.text.endswith(":")

    def in_trade(self, trade: Trade) -> bool:
        """Whether the merchant is in this trade, or the clause or its heading speaks of it."""
        return trade in self.context.trades or self.clause_says(WORDS[trade]) or self.heading_says(WORDS[trade])

    def is_of_services(self) -> bool:
        """Whether what is sold here is a service: by the sentence's words, else the clause's, else the merchant's."""
        services = WORDS[Trade.SERVICES] if Trade.GOODS in self.context.trades else ANY_SERVICE
        for words in (self.words, self.clause + self.heading[1:]):
            if WORDS[Trade.GOODS].search(words):
                return False
            if services.search(words) or WORDS[Trade.SERVICES].search(words):
                return True
        return Trade.SERVICES in self.context.trades

    def says(self, phrase: Phrase) -> re.Match[str] | None:
        """Return the phrase's first match.

        In a list item, a match in its own words is preferred to one in the lead-in.
        """
        if not phrase.possible(self.words) & phrase.bits:  # nine times in ten, and it saves a call
            return None
        match = phrase.search(self.words)
        if match and self.lead_in and match.end() <= (start := len(self.words) - len(self.own_words)):
            return phrase.search(self.words, start) or match
        return match

    def affirms(self, phrase: Phrase) -> re.Match[str] | None:
        """Return the phrase's first match that is not negated."""
        match = phrase.search(self.words)
        while match and negated(match):
            match = phrase.search(self.words, match.end())
        return match

    def refuses(self, phrase: Phrase) -> re.Match[str] | None:
        """As `says`, for a negative phrase.

        A "no" in a condition does not count, as in "si no llega, lo devolvemos".
        """
        match = self.says(phrase)
        if not match or not self._is_stranded(match):
            return match
        return next((each for each in phrase.finditer(self.words) if not self._is_stranded(each)), None)

    def _is_stranded(self, match: re.Match[str]) -> bool:
        """Whether the match's last negation lies in a condition that ends before the match does."""
        words = self.quote(match).lower().split()
        last = max((place for place, word in enumerate(words) if word in _NEGATIONS), default=None)
        if last is None or not any(word.endswith(",") for word in words[last:-1]):
            return False
        condition = " ".join([*self.written_before(match), *words[:last]]).rpartition(",")[2]
        return bool(_CONDITION.search(spaced(condition)))

    def is_about(self, phrase: Phrase) -> bool:
        """Whether the sentence, the one before it or the heading names the subject."""
        return bool(phrase.search(self.words) or phrase.search(self.previous) or phrase.search(self.heading))

    def clause_says(self, phrase: Phrase) -> bool:
        return bool(phrase.search(self.clause))

    def heading_says(self, phrase: Phrase) -> bool:
        return bool(phrase.search(self.heading))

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
    return _NEGATION.precedes(match, 2) or _NEGATED_MODAL.precedes(match, 4) or _has_negated_subject(match)


def _has_negated_subject(match: re.Match[str]) -> bool:
    """Whether the subject is negated, as in "Ningún gasto de envío corre por cuenta del cliente"."""
    return bool(_NO_SUBJECT.search(match.string)) and match.string.count(" ", 0, match.start()) < NEGATED_SUBJECT_REACH


def passages(clause: Clause, context: Context) -> list[Passage]:
    """The clause's sentences, in order. The first of each line after a lead-in is an item of its list."""
    lines = clause.text.split("\n")
    texts = [(text, not place) for line in lines for place, text in enumerate(_pieces(line))]
    own = [spaced(text) for text, _ in texts]
    # Only the nearest heading: an outer one may be a title that names every subject at once.
    title = clause.heading[-1][-LONGEST_LEAD_IN:] if clause.heading else ""
    heading = spaced(title)
    bare = max(map(len, lines)) <= LONGEST_BARE_ITEM
    lead_in = context.lead_in or (title if bare and _DENYING_HEADING.search(heading) else "")
    found = []
    for index, (text, opens_line) in enumerate(texts):
        if not index or len(texts) > REACH:
            around = "".join(own[max(0, index - REACH) : index + REACH + 1]).replace("  ", " ")
        previous = own[index - 1] if index else " "
        following = "".join(own[index + 1 : index + 3]).replace("  ", " ") or " "
        introduces = text.endswith(":")
        lead = lead_in if opens_line and not (introduces and text[0].isupper()) else ""
        words = spaced(lead)[:-1] + own[index] if lead else own[index]
        found.append(Passage(text, lead, words, previous, following, around, heading, context))
        if ";" in text:
            found += _inline_items(found[-1])
        if introduces:
            lead_in = text[-LONGEST_LEAD_IN:]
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
        replace(whole, text=item, lead_in=lead_in, words=lead_words + spaced(item), inline=True)
        for item in map(str.rstrip, _INLINE_ITEM.findall(rest))
    ]


def _pieces(line: str) -> list[str]:
    if len(line) <= LONGEST_SENTENCE:
        return sentences(line)
    whole = sentences(line)
    return [piece for each in whole for piece in ([each] if len(each) <= LONGEST_SENTENCE else _PIECE.findall(each))]
