"""Article 16 g: the consumer is not the provider's insurer."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import BROAD, LAWFUL, Answer, Breach, Rule

HOLDS_HARMLESS = Phrase(
    "(?:manten|mantendr|mantien|dej|sac)* ~8 (?:indemnes?|incolume|libres? de (?:tod[oa] |cualquier )?(?:dano|reclam"
    "|perjuicio)*|a salvo (?:al?|de (?:tod|cualquier)*))",
    "indemnizar* ~2 (?:defender*|eximir|liberar)|(?:defender*|eximir|liberar) ~2 indemnizar*"
    "|indemnizarnos|(?:acept|deb|compromet|oblig)* ~2 defendernos|nos indemnizaras?",
    "(?:<consumer> ~4 |aceptas |te comprometes a |deberas )(?:indemnizar*|resarcir*|defender*) ~25 "
    "(?:cualquier|todo|toda|todos|honorarios)",
    "<consumer> ~4 (?:pag|asum|reembols|cubr|solvent|respond)* ~10 "
    "(?:gastos legales|(?:honorarios|gastos) de (?:los |sus )?abogados?|costas (?:judiciales|procesales|personales))",
)
OF_THE_CONSUMER = Phrase(
    "(?:indemnes?|indemnizar*|a salvo) (?:al|a los|a la|a sus) <consumer>|(?:manten|mantendr)* (?:al <consumer>"
    "|a usted) indemne",
    "derecho a ~2 indemniz*|te (?:indemnizar|mantendr)*",
)
COSTS = Phrase("abogad*|honorarios|costas")
HEDGES = Phrase(
    "sentencia|tribunal|dolo|culpa|<consumer_acts>",
)


def check(passage: Passage) -> Answer:
    if passage.says(OF_THE_CONSUMER):
        return LAWFUL
    match = passage.affirms(HOLDS_HARMLESS)
    if not match:
        return None
    return Breach("indemnity.legal-costs" if passage.says(COSTS) else "indemnity.general", match, BROAD)


RULE = Rule(
    check,
    cues=("indemn defend resarc abogad honorario costas libre salvo incolume",),
    clears=("indemnity",),
    hedges=HEDGES,
)
