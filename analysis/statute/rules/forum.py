"""Articles 50 A and 50 H: the consumer chooses between their own court and the provider's."""

import re

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule
from domain.law_dates import CHOICE_OF_COURT

_CITY = (
    "santiago|valparaiso|vina del mar|concepcion|antofagasta|temuco|la serena|coquimbo|rancagua|talca|chillan|iquique"
    "|arica|copiapo|calama|valdivia|osorno|puerto montt|puerto varas|punta arenas|coyhaique|curico|los angeles"
    "|providencia|la capital|las condes|vitacura|nunoa|region metropolitana"
    "|(?:ciudad|comuna|provincia|condado|region|distrito judicial) del?(?! (?:l[ao]s? )?(?:<consumer>|residencia|su "
    "|tu ))"
    "|(?:dicha|esa|esta|misma) (?:ciudad|comuna)"
)
_COURT = (
    "(?:tribunal*|juzgados?|cortes|corte (?:suprema|de apelaciones)|jueces|juez|jurisdiccion|justicia|litigar"
    "|demandad[oa]|estrados)"
)
NAMED_PLACE = Phrase(
    f"{_COURT} ~12 (?:{_CITY})",
    f"(?:fij|constitu|establec)* ~3 domicilio ~8 (?:{_CITY}) ~20 (?:{_COURT}|competencia)",
    f"{_COURT} ~5 (?:domicilio|sede|casa matriz) ~1 (?:de la|del) <seller>",
    f"{_COURT} ~4 (?:del|al) domicilio (?:social |legal |principal )?de(?! (?:la |los |cada )?(?:<consumer>|est[ea]"
    f"|partes))",
    f"{_COURT} ~9 (?:casa matriz|sede (?:principal|central|social))|{_COURT} ~4 nuestr[oa] (?:domicilio|comuna|ciudad)",
    f"{_COURT} ~8 (?:a la que pertenece|(?:donde|en que) ~4 (?:tiene|tenga|tenemos) ~1 (?:sede|oficinas|domicilio))",
    f"{_COURT} ~5 (?:especificamente|en particular|con asiento|con sede) (?:(?:l[oa]s|aquellos) de|en)(?! chile"
    f"| el pais)",
    f"(?:demandas?|juicios?|litigios?|pleitos?) ~3 (?:<must>|<only>) ~3 (?:en ~1 (?:{_CITY})|donde)",
)
WAIVES_OWN_COURT = Phrase(
    "(?<!sin )(?<!admisible la )prorrog* ~3 competencia",
    "(?<!sin )renunci* (?!a ningun|del <consumer> a ningun)~8 (?:fueros?|otra jurisdiccion)",
)
COURT_OF = Phrase(
    "(?:tribunal*|juzgados?|justicia|jueces) (?:(?:ordinari*|competentes?|civiles|de justicia|de policia local) "
    "){0,3}de "
    "(?!chile|justicia|policia|la |l[oa]s |letras|garantia|familia|defensa|primera|contratacion|cuentas"
    "|etica|acuerdo|conformidad|su |tu )[a-z]+"
)
AGREED_DOMICILE = Phrase(f"partes (?:fij|constitu)* ~3 domicilio ~6 (?:{_CITY})")
ABROAD = Phrase(f"(?<!su )(?<!tu )(?<!cualquier )(?<!otra ){_COURT} ~12 <abroad>")
CHOICE_KEPT = Phrase(
    "domicilio (?:del|de el|de la|de los) <consumer>|(?:su|tu) (?:propi[oa] )?(?:domicilio|comuna) o|o (?:al |el )?del "
    "<consumer>",
    "(?:juzgado|tribunal)* ~7 (?:su|tu) (?:propi[oa] )?(?:domicilio|comuna|residencia)(?! en)",
    "(?:o|salvo|a menos|tambien|sin perjuicio) ~14 (?:su|tu) (?:propi[oa] )?(?:domicilio|comuna|residencia|ciudad)"
    "|el suyo|el tuyo",
    "(?:eleccion|opcion) del? (?:<consumer>|este)|a (?:su|tu) eleccion|<consumer> ~3 (?:elija|elegir|escoja|prefiera)"
    "|50 [ah]",
    "(?:no es admisible|prohib*) ~2 prorroga|(?:puede*|podra*) ~5 tribunales chilenos|cualquier otro "
    "(?:tribunal|juzgado) competente",
)
OR_ANOTHER = Phrase(
    "o (?:bien )?(?:a |al |ante |en |de )?(?:los|el|aquellos|cualquier otr[oa]) (?:del?|que|donde|ciudad|comuna"
    "|tribunal)"
)
OTHER_BUSINESS = Phrase("despachamos|repart*|cobertura|inscrit*|sii|orden judicial")
# A court that asks for data, or to which a crime is reported, hears no claim of the consumer's.
OTHER_ERRAND = Phrase(
    "(?:datos|informacion|antecedentes) ~14 (?:requier|requer|orden|solicit|exij)*|denunciaremos|nos querellaremos"
)
DISPUTE = Phrase("controvers*|disput*|conflict*|litig*|pleito*|demand*|dificultad*|reclam*|somet*|competen*")
AGENT = Phrase("representantes?|representacion|notificaciones|50 [cd]")
SUBMITS = Phrase("somet*|prorrog*|competen*|renunci*|resuel*|resol*|<only>")
LAWSUIT = Phrase("jurisdiccion*|fuero*|juicios?|accion*|diferencias?|contiendas?|conoc*|acud*|ventil*|rig*|regi[rd]*")
GENERAL_SAVING = Phrase("<keeps_rights>|(?:salvo|sin perjuicio) ~14 (?:consumidor*|19[.]?496)")
CHOICE_WAIVED = Phrase("prescindencia|(?<!sin )renunci*|cualquiera (?:que )?sea|sin importar|independiente*")
NOT_WAIVED = Phrase(
    "sin (?:que ~3 )?renunci*|no ~2 renunci*|no (?:se )?(?:prorrog|somet)*",
    "no (?:(?:esta|queda)* obligad[oa] a|(?:tiene|tendra)s? que) (?:demandar|litigar|acudir|recurrir)",
)
CHILEAN_COURTS = Phrase(f"{_COURT} ~6 (?:chile*|competentes?|policia local|de justicia)")
HEDGES = Phrase(
    "(?:podra*|puede*) ~2 (?:acudir|recurrir|demandar|optar|elegir|denunciar|presentar|interponer|reclamar)",
    "(?<!aun )(?<!incluso )(?:si|cuando) ~4 (?:domicili|resid|viv)*|eleccion|prefier*|elij*|<seller> (?:renuncia|se "
    "somete)",
)


def check(passage: Passage) -> Answer:
    abroad = passage.says(ABROAD)
    place = abroad or passage.affirms(NAMED_PLACE) or _court_of_a_town(passage)
    waived = not passage.says(NOT_WAIVED) and passage.says(CHOICE_WAIVED)
    match = place or (None if passage.says(NOT_WAIVED) else passage.affirms(WAIVES_OWN_COURT))
    if not match and (domicile := passage.says(AGREED_DOMICILE)):
        return Breach("forum-choice.named-place", domicile, SUGGESTIVE)
    if not match:
        return LAWFUL if passage.says(CHILEAN_COURTS) else None
    if not waived and (passage.clause_says(CHOICE_KEPT) or passage.says(NOT_WAIVED) or OR_ANOTHER.follows(match, 9)):
        return LAWFUL
    if passage.says(OTHER_ERRAND) and not passage.says(DISPUTE):
        return LAWFUL
    if (passage.says(OTHER_BUSINESS) and not passage.says(DISPUTE)) or _only_names_an_agent(passage):
        return None
    # Courts and a town may meet in a sentence that sends nobody there.
    in_passing = not (passage.is_about(DISPUTE) or passage.says(SUBMITS) or passage.is_about(LAWSUIT))
    grade = ARGUABLE if in_passing or passage.clause_says(GENERAL_SAVING) else PLAIN if place else BROAD
    return Breach("forum-choice.abroad" if abroad else "forum-choice.named-place", match, grade)


def _only_names_an_agent(passage: Passage) -> bool:
    """Whether it says who answers for the seller in court, and at what address, as article 50 C asks."""
    return bool(passage.says(AGENT)) and not passage.says(SUBMITS)


def _court_of_a_town(passage: Passage) -> re.Match[str] | None:
    """Match the courts of a town, recognised by its capital letter since no list holds them all."""
    towns = (match for match in COURT_OF.finditer(passage.words) if passage.quote(match).rpartition(" ")[2].istitle())
    return next(towns, None)


RULE = Rule(
    check,
    cues=(
        "tribunal juzgado corte juez jueces juicio jurisdiccion competencia fuero justicia litig demanda domicilio "
        "pleito estrados",
    ),
    clears=("forum-choice", "foreign-law"),
    since=CHOICE_OF_COURT,
    hedges=HEDGES,
)
