"""Article 16 g: risks that the consumer does not control are not theirs to bear."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, SUGGESTIVE, Answer, Breach, Rule

IN_TRANSIT = Phrase(
    "(?:viaj|despach|envi|transport)* ~6 (?:riesgo|bajo (?:la )?(?:exclusiva )?responsabilidad) "
    "(?:exclusiv[oa] )?(?:del? (?:la )?<consumer>)",
    "riesgos? ~8 (?:pasa|traspas|transfier|transmit)* ~12 (?:transportista|courier|transporte|bodegas?)",
    "(?:nuestra )?responsabilidad ~5 (?:termina|cesa|finaliza|concluye|llega hasta)* ~10 "
    "(?:transportista|courier|transporte|bodega|correos)",
    "(?:transportista|courier|transporte) ~12 (?:riesgos?|<harm>) ~8 (?:<consumer_pays>|del <consumer>)",
    "(?:entregad|despachad|enviad)* ~12 responsabilidad (?:es|sera|pasa a ser|recae) ~5 "
    "(?:transport*|courier|<consumer>)",
    "<harm> ~14 reclam* ~5 directamente ~5 <carrier>",
)
CONSUMERS_CHOICE = Phrase(
    "direccion|datos|(?:elegid|contratad|designad|escogid)* por (?:el )?(?:propio )?(?:<consumer>|ti)"
)
OWN_RISK = Phrase(
    "bajo (?:el )?exclusivo riesgo",
    "(?:bajo|a|por) (?:su|tu) (?:propi[oa] |exclusiv[oa] |enter[oa] |sol[oa] |cuenta y ){1,3}riesgo",
    "asum* ~2 (?:todos los riesgos|todo (?:el )?riesgo)",
)
FORCE_MAJEURE = Phrase(
    "<force_majeure> ~25 (?:(?:no|sin) ~5 <refund>|(?:seguir|continuar)* pagando|<consumer_pays>)",
    "(?:no|sin) ~4 <refund> ~14 <force_majeure>|<consumer> ~2 asum* ~10 <force_majeure>",
)
UNAUTHORISED = Phrase(
    "responsable ~25 (?:autorizad[oa]s? o no|(?:con o sin|aun sin|incluso sin) "
    "(?:su |tu )?(?:autorizacion|consentimiento|conocimiento)|(?:aun|incluso|aunque) ~7 "
    "(?:robo|hurto|fraud*|terceros?|clonacion))"
)


def check(passage: Passage) -> Answer:
    if (match := passage.says(IN_TRANSIT)) and not passage.says(CONSUMERS_CHOICE):
        return Breach("external-risk.transit", match, BROAD)
    if match := passage.says(FORCE_MAJEURE):
        return Breach("external-risk.force-majeure", match, ARGUABLE)
    if match := passage.says(UNAUTHORISED):
        return Breach("external-risk.unauthorised-use", match, ARGUABLE)
    match = passage.says(OWN_RISK)
    return Breach("external-risk.general", match, SUGGESTIVE) if match else None


RULE = Rule(
    check,
    cues=(
        "riesgo huelga respons fuerza fortuito transport courier climatic pandemia catastrofe terremoto",
        "riesgo transport courier bodega correos autoriza consentimiento conocimiento aun incluso reembols devol "
        "devuel restitu reintegr pagando cargo cuenta asum reclam entregad despachad enviad bajo",
    ),
)
