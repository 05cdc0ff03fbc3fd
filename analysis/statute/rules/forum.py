"""Articles 50 A and 50 H: the consumer chooses between their own court and the provider's."""

import re

from analysis.statute.dates import CHOICE_OF_COURT
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import LAWFUL, SUGGESTIVE, Answer, Breach, Rule

_CITY = (
    "santiago|valparaiso|vina del mar|concepcion|antofagasta|temuco|la serena|coquimbo|rancagua|talca|chillan|iquique"
    "|arica|copiapo|calama|valdivia|osorno|puerto montt|puerto varas|punta arenas|coyhaique|curico|los angeles"
    "|providencia"
    "|la capital|las condes|vitacura|nunoa|region metropolitana|(?:ciudad|comuna|provincia|condado|region) del?"
    "|(?:dicha|esa|esta|misma) (?:ciudad|comuna)"
)
_COURT = (
    "(?:tribunal*|juzgados?|cortes|corte (?:suprema|de apelaciones)|jueces|juez|jurisdiccion|justicia|litigar"
    "|demandad[oa])"
)
NAMED_PLACE = Phrase(
    f"{_COURT} ~12 (?:{_CITY})",
    f"(?:fij|constitu|establec)* ~3 domicilio ~8 (?:{_CITY}) ~16 (?:{_COURT}|competencia)",
    f"{_COURT} ~5 (?:domicilio|sede|casa matriz) ~1 (?:de la|del) <seller>",
    f"{_COURT} del domicilio de(?! (?:la |los |cada )?(?:<consumer>|est[ea]))",
    f"{_COURT} ~9 (?:casa matriz|sede principal)|{_COURT} ~4 nuestro domicilio",
    f"{_COURT} ~5 (?:especificamente|en particular|con asiento|con sede) (?:(?:l[oa]s|aquellos) de|en)(?! "
    "chile| el pais)",
    f"(?:demandas?|juicios?|litigios?) ~2 (?:<must>|<only>) ~3 en ~1 (?:{_CITY})",
    "prorrog* ~3 competencia|renunci* ~6 (?:fuero|otra jurisdiccion)",
)
COURT_OF = Phrase(
    "(?:tribunal*|juzgados?|justicia) (?:(?:ordinari*|competentes?|civiles|de justicia|de policia local) ){0,3}de "
    "(?!chile|justicia|policia|la |l[oa]s |letras|garantia|familia|defensa|primera|contratacion|cuentas"
    "|etica|acuerdo|conformidad|su |tu )[a-z]+"
)
AGREED_DOMICILE = Phrase(f"partes (?:fij|constitu)* ~3 domicilio ~6 (?:{_CITY})")
ABROAD = Phrase(f"{_COURT} ~12 <abroad>")
CHOICE_KEPT = Phrase(
    "domicilio (?:del|de el|de la|de los) <consumer>|(?:su|tu) (?:propi[oa] )?(?:domicilio|comuna) o",
    "(?:juzgado|tribunal)* ~7 (?:su|tu) (?:propi[oa] )?(?:domicilio|comuna)(?! en)",
    "eleccion del <consumer>|a (?:su|tu) eleccion|<consumer> ~3 (?:elija|elegir|escoja)|50 [ah]",
    "(?:no es admisible|prohib*) ~2 prorroga|(?:puede*|podra*) ~5 tribunales chilenos|<keeps_rights>",
)
CHOICE_WAIVED = Phrase("prescindencia|renunci*|cualquiera sea|sin importar|independiente*|con exclusion")
CHILEAN_COURTS = Phrase(f"{_COURT} ~6 (?:chile*|competentes?|policia local|de justicia)")


def check(passage: Passage) -> Answer:
    abroad = passage.says(ABROAD)
    match = abroad or passage.affirms(NAMED_PLACE) or _court_of_a_town(passage)
    if not match and (domicile := passage.says(AGREED_DOMICILE)):
        return Breach("forum-choice.named-place", domicile, SUGGESTIVE)
    if not match:
        return LAWFUL if passage.says(CHILEAN_COURTS) else None
    if passage.clause_says(CHOICE_KEPT) and not passage.says(CHOICE_WAIVED):
        return LAWFUL
    return Breach("forum-choice.abroad" if abroad else "forum-choice.named-place", match)


def _court_of_a_town(passage: Passage) -> re.Match[str] | None:
    """No list holds every town, but its name takes a capital."""
    towns = (match for match in COURT_OF.finditer(passage.words) if passage.quote(match).rpartition(" ")[2].istitle())
    return next(towns, None)


RULE = Rule(
    check,
    cues=("tribunal juzgado corte juez jueces juicio jurisdiccion competencia fuero justicia litig demanda domicilio",),
    clears=("forum-choice", "court-jurisdiction", "foreign-law", "access-to-justice"),
    since=CHOICE_OF_COURT,
)
