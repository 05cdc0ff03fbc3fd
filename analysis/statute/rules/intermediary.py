"""Article 43: an intermediary of services answers directly to the consumer."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule

ROLE = Phrase(
    "intermediari*|intermediacion|mandatari[oa]",
    "(?:<only>|mer[oa]|simple) ~4 (?:conecta*|(?:pone* en|de) contacto|vitrina|canal de venta|agente|facilita*)",
)
DISOWNS = Phrase(
    "<not_liable>|(?:(?:exclusiva|unica) responsabilidad|responsabilidad (?:exclusiva|unica))(?! del <consumer>)",
    "(?<!usuario es el )(?<!cliente es el )(?<!eres el )(?:unic|exclusiv)* responsables?",
    "(?:reclam*|accion*) ~7 (?:directamente|<only>) (?:al?|ante|contra|con)",
)
_SUPPLIER = "(?:organizador*|productora*|prestador*|aerolinea*|linea aerea|hotel|anfitrion|restaurante?)"
SENT_ELSEWHERE = Phrase(
    f"responsabilidad ~6 (?:devolucion*|<refund>|cumplimiento) ~5 (?:es|sera|corresponde*|recae*) ~5 {_SUPPLIER}",
    f"(?:devolucion*|<refund>|reclam*) ~9 (?:responsabilidad|<must> ~2 (?:dirig|exig|solicit)*) ~4 {_SUPPLIER}",
)
ANSWERS = Phrase("(?<!no )respond* directamente|articulo 43|<keeps_rights>")


def check(passage: Passage) -> Answer:
    if (match := passage.says(SENT_ELSEWHERE)) and not passage.clause_says(ANSWERS):
        return Breach("intermediary.general", match, ARGUABLE)
    if not passage.clause_says(ROLE):
        return None
    if passage.clause_says(ANSWERS):
        return LAWFUL
    match = passage.says(DISOWNS)
    return Breach("intermediary.only-intermediary", match, BROAD) if match else None


RULE = Rule(check, cues=("respons respond reclam reembols devolucion",), clears=("intermediary", "liability-limit"))
