"""Código Civil, article 16, in English terms: Chile's law is no foreign law."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import LAWFUL, Answer, Breach, Rule

CHILEAN = Phrase("laws? ~4 chile|chilean (?:law|laws|legislation)")
FOREIGN = Phrase("governed ~8 laws? of (?:the )?(?:state of [a-z]+|england|<country>)")


def check(passage: Passage) -> Answer:
    if passage.says(CHILEAN):
        return LAWFUL
    match = passage.affirms(FOREIGN)
    return Breach("foreign-law.general", match) if match else None


RULE = Rule(check, cues=("law legislation",), clears=("foreign-law",), language="en")
