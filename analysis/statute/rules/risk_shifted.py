"""Article 16 g: risks that the consumer does not control are not theirs to bear."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.scope import consumers_fault, third_party_site

IN_TRANSIT = Phrase(
    "<carrier_firm> ~8 responsabilidad ~4 (?:termina|cesa|finaliza|concluye|acaba)*",
    "<harm> ~14 reclam* ~5 directamente ~5 <carrier>",
    "(?:viaj|despach|envi|transport)* ~6 (?:riesgo|bajo (?:la )?(?:exclusiva )?responsabilidad) "
    "(?:exclusiv[oa] )?(?:del? (?:la )?<consumer>)",
    "riesgos? ~14 (?:pasa|traspas|transfier|transmit|transfer)* ~14 (?:transportista|courier|transporte|bodegas?)",
    "responsabilidad ~5 (?:termina|cesa|finaliza|concluye|acaba|llega hasta)* ~10 (?:<carrier_firm>|transporte|bodega)",
    "(?:<carrier_firm>|transporte) ~12 (?:riesgos?|<harm>) ~8 (?:<consumer_pays>|del <consumer>)",
    "(?:<harm>|<delay>) ~16 (?:responsabilidad|cargo|cuenta) ~4 <carrier_firm>",
    "(?:<harm>|<delay>) ~16 (?:<must>|directamente) ~2 (?:reclam|gestion|resol|dirig)* ~4 <carrier_firm>",
    "<carrier_firm> ~2 (?:pierd|extravi|dan|romp)[ae]n? ~12 <must> (?:reclam*|verlo|arreglarlo) ~1 (?:a|con) ellos",
    "(?:<delay> ~4 <carrier_firm>|<carrier_firm> ~2 (?:pierd|extravi)*) ~5 no (?:es|son) (?:problema|asunto) nuestro",
    "<carrier_firm> ~3 (?:unic|exclusiv)* responsables?|(?:exclusiva responsabilidad|responsabilidad exclusiva) ~2 "
    "<carrier_firm>",
    "(?:entregad|despachad|enviad)* ~12 responsabilidad ~3 (?:es|sera|pasa*|recae*|queda*|corresponde*) ~5 "
    "(?:transport*|<carrier_firm>|<consumer>)",
)
CONSUMERS_CHOICE = Phrase(
    "<keeps_rights>|(?:respond|asum|gestion|repon|repondr|reclam)*mos|nos (?:hacemos|haremos) cargo|nuestr[oa] cargo",
    "(?:momento en que|cuando|una vez que|desde que) (?:l[oa]s? )?recib*|(?:le|te) entreg[au]*|direccion|datos"
    "|(?:elegid|contratad|designad|escogid)* "
    "por (?:el )?(?:propio )?(?:<consumer>|ti)",
)
OWN_RISK = Phrase(
    "(?:bajo|a|por) (?:su|tu) (?:propi[oa] |exclusiv[oa] |enter[oa] |sol[oa] |cuenta y ){1,3}riesgo",
    "(?:asum|acept)* ~2 (?:todos los riesgos|todo (?:el )?riesgo)|(?:exclusiva )?cuenta y riesgo del <consumer>",
    "asum* la totalidad del riesgo",
)
FORCE_MAJEURE = Phrase(
    "<force_majeure> ~25 (?:<no_refund>|(?:seguir|continuar)* pagando|<consumer_pays>(?<!por pagar))",
    "<no_refund> ~14 <force_majeure>|<consumer> ~2 asum* ~10 <force_majeure>",
    "<force_majeure> ~22 no (?:existira|habra|tendra|dara) derecho ~9 (?:devolucion*|<refund>)",
)
BEARS_HARM = Phrase(
    "(?:<consumer>|tu) ~2 (?:asum|soport|absorb|carg)* ~5 (?:cualquier|todo|toda|todos los) (?:<harm>|costo derivado)",
    "(?:responsabilidad|cargo|cuenta) (?:exclusiva )?del <consumer> ~2 cualquier <harm>",
    "(?:cualquier|todo|toda) ~3 (?:<harm>|fraude|estafa) ~9 (?:(?:exclusiva responsabilidad|cargo|cuenta) del "
    "<consumer>"
    "|corre* por (?:su|tu) cuenta)",
    "<harm> ~9 l[oa]s? (?:asume|soporta|absorbe)s? (?:tu|usted|el <consumer>)",
)
THE_SERVICE = Phrase("sitio|portal|plataforma|servicios?|aplicacion|instalaciones|web|contenido|espectaculo|evento")
ONCE_RECEIVED = Phrase("(?:desde|una vez|a partir de|despues de) ~3 (?:recib*|recepcion)")
REFUNDED = Phrase("(?<!no )(?:reembolso|devolucion) (?:total|integr[oa]|complet[oa])")
UNAUTHORISED = Phrase(
    "responsable ~25 (?:autorizad[oa]s? o no|(?:con o sin|aun sin|incluso sin) "
    "(?:su |tu )?(?:autorizacion|consentimiento|conocimiento)|(?:aun|incluso|aunque) ~7 "
    "(?:robo|hurto|fraud*|terceros?|clonacion))",
)
HEDGES = Phrase(
    "<answers>|<consumer_acts>|(?:hasta|cuando|una vez) ~5 (?:recib|recep|manos|domicilio)*|sin costo|repon*"
    "|devolveremos",
)


def check(passage: Passage) -> Answer:
    if (match := passage.says(IN_TRANSIT)) and not passage.says(CONSUMERS_CHOICE):
        return Breach("external-risk.transit", match, BROAD)
    if (match := passage.refuses(FORCE_MAJEURE)) and not passage.says(REFUNDED):
        return Breach("external-risk.force-majeure", match, ARGUABLE)
    if match := passage.says(UNAUTHORISED):
        return Breach("external-risk.unauthorised-use", match, ARGUABLE)
    if passage.says(ONCE_RECEIVED):
        return None
    if match := passage.affirms(BEARS_HARM):
        return Breach("liability-limit.general", match, ARGUABLE)
    match = passage.affirms(OWN_RISK)
    if not match:
        return None
    if passage.says(THE_SERVICE):
        return Breach("liability-limit.as-is", match, ARGUABLE)
    return Breach("external-risk.general", match, SUGGESTIVE)


RULE = Rule(
    check,
    cues=(
        "riesgo asum soport absorb cualquier huelga respons fuerza fortuito transport courier climatic pandemia "
        "catastrofe terremoto starken "
        "chilexpress correos paqueteria empresa",
        "tercero riesgo transport courier bodega correos autoriza consentimiento conocimiento aun incluso reembols "
        "devol "
        "devuel restitu reintegr pagando cargo cuenta asum reclam entregad despachad enviad bajo starken chilexpress "
        "express paqueteria envio despacho reparto mensajeria logistic delivery soport absorb respons derecho",
    ),
    clears=("external-risk",),
    unless=(third_party_site, consumers_fault),
    hedges=HEDGES,
)
