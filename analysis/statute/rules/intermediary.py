"""Article 43: an intermediary of services answers directly to the consumer."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import LAWFUL, Answer, Breach, Rule

ROLE = Phrase(
    "intermediari*|intermediacion|mandatari[oa]|(?:<only>|mer[oa]|simple) ~4 (?:conecta*|pone* en contacto|vitrina|canal de venta|agente|facilita*)"
)
DISOWNS = Phrase(
    "<not_liable>|(?:exclusiva|unica) responsabilidad|responsabilidad (?:exclusiva|unica)|(?:unic|exclusiv)* responsables?",
    "(?:reclam*|accion*) ~7 (?:directamente|<only>) (?:al?|ante|contra|con)",
)
ANSWERS = Phrase("(?<!no )respond* directamente|articulo 43|<keeps_rights>")


def check(passage: Passage) -> Answer:
    if not passage.clause_says(ROLE):
        return None
    if passage.clause_says(ANSWERS):
        return LAWFUL
    match = passage.says(DISOWNS)
    return Breach("intermediary.only-intermediary", match) if match else None


RULE = Rule(check, cues=("respons respond reclam",), clears=("intermediary", "liability-limit"))
