"""Código Civil, article 16: a contract performed in Chile follows Chilean law."""

import re

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import LAWFUL, Answer, Breach, Rule

_LAW = "(?:ley|leyes|legislacion|derecho|normativa|normas(?! de (?:seguridad|calidad))|ordenamiento)"
GOVERNED = Phrase("rig(?:e|en)|regi(?:r*|d*)|somet*|sujet*|interpret*|aplica*|gobern*|regul*|resuel*|resolv*")
FOREIGN = Phrase(f"{_LAW} ~10 <abroad>|{_LAW} ~2 del estado de(?! chile)")
LAWS_OF = Phrase(
    "(?:rig|regi)* ~3 por las leyes (?:de la republica de|del reino de|de) "
    "(?!l[ao]s? |proteccion|defensa|consum|propiedad|comercio|transito|datos|nuestr|su |est[ea] )[a-z]+"
)
CHILEAN = Phrase(f"{_LAW} ~6 chile*|19[.]?496")
DISPLACED = Phrase("(?:exclu[iys](?!iv)*|renunci*|no ~3 aplica*) ~6 (?:chile*|19[.]?496)|chile* ~2 no ~2 aplica*")
INSTEAD = Phrase("sino|chile*|mas que|otra|distinta")
OTHER_SUBJECT = Phrase(
    "(?:local|nacional)* (?:y|o|e) (?:extranjer|internacional)*|servidores|importad*|fabricad*"
    "|impuestos?|exportacion*|sanciones|aduan*|derechos? de autor",
    "propiedad intelectual|prohib*|(?:empresa|sociedad|compania) (?:que se rige|constituida|organizada)|migra*|visas?"
    "|(?:cumplir|acatar|respetar|viol*|infrin*) ~3 (?:leyes|legislacion|normativa)",
)


def check(passage: Passage) -> Answer:
    if not passage.says(GOVERNED):
        return None
    if not (passage.affirms(GOVERNED) or passage.says(INSTEAD)):
        return LAWFUL
    match = passage.says(FOREIGN)
    if passage.says(CHILEAN) and not (match and passage.says(DISPLACED)):
        return LAWFUL
    match = match or _law_of_a_place(passage)
    return Breach("foreign-law.general", match) if match and not passage.says(OTHER_SUBJECT) else None


def _law_of_a_place(passage: Passage) -> re.Match[str] | None:
    """Match the laws of a place other than Chile, recognised by its capital letter since no list holds them all."""
    places = (match for match in LAWS_OF.finditer(passage.words) if passage.quote(match).rpartition(" ")[2].istitle())
    return next(places, None) if " chile" not in passage.words else None


RULE = Rule(
    check,
    cues=(
        "ley legislacion derecho norma ordenamiento",
        "rig regi somet sujet interpret aplica gobern regul resuel resolv",
    ),
    clears=("foreign-law",),
)
