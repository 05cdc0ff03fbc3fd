"""Código Civil, article 16: a contract performed in Chile follows Chilean law."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import LAWFUL, Answer, Breach, Rule

_LAW = "(?:ley|leyes|legislacion|derecho|normativa|normas(?! de (?:seguridad|calidad))|ordenamiento)"
GOVERNED = Phrase("rig(?:e|en)|regi(?:r*|d*)|somet*|sujet*|interpret*|aplica*|gobern*|regul*")
FOREIGN = Phrase(
    f"{_LAW} ~10 <abroad>|{_LAW} ~2 del estado de(?! chile)|{_LAW} del pais ~8 (?:sede|matriz|constituid*)"
)
CHILEAN = Phrase(f"{_LAW} ~6 chile*|19[.]?496")
DISPLACED = Phrase("exclu[iys](?!iv)*|renunci*|no ~3 aplica*")
OTHER_SUBJECT = Phrase(
    "(?:local|nacional)* (?:y|o|e) (?:extranjer|internacional)*|servidores|importad*|fabricad*"
    "|impuestos?|exportacion*|sanciones|aduan*|derechos? de autor",
    "propiedad intelectual|migra*|visas?|(?:cumplir|acatar|respetar) ~3 (?:leyes|legislacion|normativa)",
)


def check(passage: Passage) -> Answer:
    if not passage.says(GOVERNED):
        return None
    match = passage.says(FOREIGN)
    if passage.says(CHILEAN) and not (match and passage.says(DISPLACED)):
        return LAWFUL
    return Breach("foreign-law.general", match) if match and not passage.says(OTHER_SUBJECT) else None


RULE = Rule(
    check,
    cues=("ley legislacion derecho norma ordenamiento", "rig regi somet sujet interpret aplica gobern regul"),
    clears=("foreign-law",),
)
