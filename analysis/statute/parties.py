"""Whose power a sentence grants: "podrá cancelar" is abusive for the seller and a right for the consumer."""

import re

from analysis.statute.passage import Passage, negated
from analysis.statute.phrases import Phrase, folded_word

# The cues of a rule that looks for <may>.
POWER_CUES = (
    "podr pued podemos podamos pudiendo posible reserv guard facult derecho potestad libertad libre atribucion "
    "prerrogativa "
    "autorizad habilitad"
)
# A subject stands at most this many words before its verb.
SUBJECT_REACH = 14

_CONSUMER = Phrase("<consumer>", "tu", "ud", "quien*", "distribuidor*")
_EITHER_PARTY = Phrase("(?:cualquiera de las|ambas|las|cada una de las) partes|cada parte")
_SELLER = Phrase("<seller>", "cl", "com", "spa", "ltda")
_SPEAKS_FOR_ITSELF = Phrase("*mos", "nos")
_ACTS = Phrase(
    "(?<!a )(?<!de )(?<!con )(?<!contra )(?<!por )(?<!en )(?<!y )(?:la|el) "
    "<seller>(?: (?:se|acepta|ser|expresamente)){0,2}(?= $)"
)
_RESERVES = Phrase("se reserva*|es posible")
_PREPOSITION = Phrase("(?:a|de|por|para|con|contra|ante) (?:el|la|los|las|un|una|sus?|cualquier)", "al", "del", "a")
_BEFORE_AN_OBJECT = {"de", "del", "al", "con"}
_CONDITIONS = {"Si", "Cuando"}
# These take a capital at the start of a sentence without being anybody's name.
_OPENER = Phrase(
    "si|en|tambien|ademas|asimismo|para|por|con|sin|una?|el|la|los|las|al|de|ante|cuando|como|tras|luego|dentro|desde",
    "est[aeo]s?|sus?|solo|siempre|no|se|recuerd*|*mente|durante|despues|antes|mientras|a|y|o|aunque|todo*|toda*",
)


def sellers_power(passage: Passage, power: Phrase) -> re.Match[str] | None:
    """The first match of `power`, which begins at a verb such as "podrá", whose subject is the seller."""
    match = power.search(passage.words)
    while match and (negated(match) or not is_sellers(passage, match)):
        match = power.search(passage.words, match.end())
    return match


def is_sellers(passage: Passage, verb: re.Match[str]) -> bool:
    opening = " ".join(["", *verb[0].split()[:2], ""])
    if _SPEAKS_FOR_ITSELF.search(opening):
        return True
    party = _subject(passage, verb)
    return party == "seller" or (party is None and bool(_RESERVES.search(opening)))


def is_the_sellers_act(verb: re.Match[str]) -> bool:
    """Whether the seller, by that name, is the one who waives or submits."""
    return _ACTS.precedes(verb, 4)


def is_consumers(passage: Passage, verb: re.Match[str]) -> bool:
    return _subject(passage, verb) == "consumer"


def _subject(passage: Passage, verb: re.Match[str]) -> str | None:
    written = passage.written_before(verb)[-SUBJECT_REACH:]
    # In "Si elige el Plan Oro, puede cambiarlo", all that precedes the verb is a condition.
    if written and written[0] in _CONDITIONS and written[-1].endswith(",") and "," not in "".join(written[:-1]):
        return None
    if _EITHER_PARTY.precedes(verb, SUBJECT_REACH):
        return "consumer"
    for index in reversed(range(len(written))):
        word = " " + folded_word(written[index])
        if _CONSUMER.search(word):
            if not _PREPOSITION.search(" " + "".join(map(folded_word, written[max(0, index - 2) : index]))):
                return "consumer"
        elif _SELLER.search(word) or _is_a_name_that_acts(written, index):
            return "seller"
    return None


def _is_a_name_that_acts(written: list[str], index: int) -> bool:
    word = " " + folded_word(written[index])
    if written[index].islower() or not word[1:2].isalpha() or _OPENER.search(word):
        return False
    return not (index and written[index - 1] in _BEFORE_AN_OBJECT)
