"""Articles 3 and 16 h: arbitration or mediation only by agreement, once the dispute has arisen."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, LAWFUL, PLAIN, Answer, Breach, Rule
from analysis.statute.trades import Trade
from domain.law_dates import PRO_CONSUMER_ACT

_ARBITRATION = "(?:arbitraje*|arbitros?|arbitral*|arbitrador*)"
IMPOSED = Phrase(
    f"(?:somet|resuel|resolv|dirim|conoc|decid|sujet|solucion|zanj|fallad|design|acept)* ~14 {_ARBITRATION}",
    f"(?:{_ARBITRATION}|mediacion) ~2 (?:obligatori*|vinculante|forzos*)",
    f"(?:<must>|obligad*) ~8 (?:{_ARBITRATION}|mediacion)",
    f"{_ARBITRATION} ~8 (?:resolvera|conocera|fallara|sin ulterior recurso|unica instancia)",
)
VOLUNTARY = Phrase(
    "voluntari*|una vez (?:surgid|producid|ocurrid)*|despues de surgid*",
    "si ~5 (?:desea|acuerda|quiere|prefiere|acepta)*|opcional*|voluntad expresa",
    "cuando surja|(?:podra|podran|puede|pueden|puedes|podras) ~8 (?:somet*|acordar|optar|recurrir|acudir|solicitar)",
    "no (?:esta*|queda*) obligad*|(?<=^ )(?:surgid|producid)a la",
)
COURTS_OPEN = Phrase("<keeps_rights>|(?:derecho|siempre|sin perjuicio) ~8 (?:acudir|recurrir) ~4 <court>")
COMPULSORY = Phrase("obligatori*|renunci*|forzos*|exclusiva*")
HEDGES = Phrase(
    "(?:podra*|puede*) ~2 (?:acudir|recurrir|demandar|optar|elegir|rechazar|recusar)|gratuit*|(?:solo|unicamente) si",
)


def check(passage: Passage) -> Answer:
    if passage.clause_says(VOLUNTARY) and not passage.affirms(COMPULSORY):
        return LAWFUL
    match = passage.affirms(IMPOSED)
    if not match:
        return None
    # Article 543 of the Código de Comercio sends insurance disputes to an arbitrator.
    doubtful = passage.clause_says(COURTS_OPEN) or passage.in_trade(Trade.INSURANCE)
    return Breach("access-to-justice.arbitration", match, ARGUABLE if doubtful else PLAIN)


RULE = Rule(
    check,
    cues=("arbitraj arbitro arbitral arbitrador mediacion",),
    clears=("access-to-justice", "internal-dispute", "forum-choice", "rights-obstacle"),
    since=PRO_CONSUMER_ACT,
    hedges=HEDGES,
)
