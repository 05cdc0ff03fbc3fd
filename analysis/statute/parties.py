"""Whose power a sentence grants: "podrá cancelar" is abusive for the seller and a right for the consumer."""

import re

from analysis.statute.passage import Passage, negated
from analysis.statute.phrases import Phrase, folded_word

# A subject stands at most this many words before its verb.
SUBJECT_REACH = 14

_CONSUMER = Phrase("<consumer>", "tu", "ud", "quien*")
_EITHER_PARTY = Phrase("(?:cualquiera de las|ambas|las|cada una de las) partes|cada parte")
_SELLER = Phrase("<seller>", "cl", "com", "spa", "ltda")
_SPEAKS_FOR_ITSELF = Phrase("*mos", "nos")
_RESERVES = Phrase("se reserva*|es posible")
_PREPOSITION = Phrase("(?:a|de|por|para|con|contra|ante) (?:el|la|los|las|un|una|sus?|cualquier)", "al", "del", "a")
# These take a capital at the start of a sentence without being anybody's name.
_OPENER = Phrase(
    "si|en|tambien|ademas|asimismo|para|por|con|sin|una?|el|la|los|las|al|de|ante|cuando|como|tras|luego|dentro|desde",
    "est[aeo]s?|sus?|solo|siempre|no|se|recuerd*|*mente|durante|despues|antes|mientras|a|y|o|aunque|todo*|toda*",
)


def sellers_power(passage: Passage, power: Phrase) -> re.Match[str] | None:
    """The first match of `power`, which begins at a verb such as "podrá", whose subject is the seller."""
    return next((m for m in power.finditer(passage.words) if not negated(m) and is_sellers(passage, m)), None)


def is_sellers(passage: Passage, verb: re.Match[str]) -> bool:
    opening = " ".join(["", *verb[0].split()[:2], ""])
    if _SPEAKS_FOR_ITSELF.search(opening):
        return True
    party = _subject(passage, verb)
    return party == "seller" or (party is None and bool(_RESERVES.search(opening)))


def is_consumers(passage: Passage, verb: re.Match[str]) -> bool:
    return _subject(passage, verb) == "consumer"


def _subject(passage: Passage, verb: re.Match[str]) -> str | None:
    written = passage.written_before(verb)[-SUBJECT_REACH:]
    if _EITHER_PARTY.precedes(verb, SUBJECT_REACH):
        return "consumer"
    for index in reversed(range(len(written))):
        word = " " + folded_word(written[index])
        if _CONSUMER.search(word):
            if not _PREPOSITION.search(" " + "".join(map(folded_word, written[max(0, index - 2) : index]))):
                return "consumer"
        elif _SELLER.search(word) or (
            not written[index].islower() and word[1:2].isalpha() and not _OPENER.search(word)
        ):
            return "seller"
    return None
