"""Articles 3 e and 16 e: all harm is compensated, and nothing is sold "as is"."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.scope import extra_cover, third_party_site
from analysis.statute.trades import Trade

CAP = Phrase(
    "(?<!sociedad de )(?<!individual de )(?:responsabilidad|indemnizacion*|compensacion*) ~25 "
    "(?:se limita*|se restring*|se reduc*|(?:limitad|acotad|restringid)[oa]s? (?:en (?:todo caso|todos los casos) "
    "|[a-z]+mente )?al?|no (?:podra |sera )?(?:ser )?(?:exced"
    "|super|sobrepas)*|no ~1 mas alla"
    "|(?:ningun caso|nunca) ~2 "
    "(?:exced|super)*|tope) ~12 (?:montos?|valor*|precio|pagad*|sumas?|importe|cantidad|\\$|uf|pesos|dolares"
    "|comision|reembolso|devolucion|costo|cambio|reposicion|tarifa|danos directos|seguros|abonad*|repetir)",
    "ningun caso ~3 responsabilidad ~70 (?:exced|super|sobrepas|sera mayor)*",
    "(?:indemniz|devolver|pagar|cubrir|respond|compens)* ~8 (?:solo )?hasta (?:por |un maximo de )?~3 (?:veces|monto"
    "|equivalente|\\$|uf)",
    "(?:responsabilidad|compensacion|indemnizacion) (?:total |acumulada )?maxima|maxima responsabilidad",
    "(?:monto maximo|limite|tope) de ~1 responsabilidad ~6 (?:es|sera|asciende)",
    "(?:indemnizacion|compensacion) ~6 (?:no|nunca|ningun caso) (?:sera|podra ser) (?:mayor|superior) (?:al?|que)",
    "(?:no|nunca|ningun (?:caso|evento)) ~3 (?:pagar|indemnizar)(?:a|emos) (?:~2 (?:mayor|superior) al?|mas (?:que"
    "|del?)) ~2 (?:precio|valor|monto|pagado)",
    "limit* (?:su|nuestra) responsabilidad|respond* <only> hasta|<only> respond* hasta",
    "(?:(?:unica|sola) (?:obligacion|responsabilidad) ~5 (?:sera|es|consist*)|obligacion ~4 se (?:agota|limita"
    "|reduc)*) ~3 "
    "(?:reposicion|devolucion|devolver|reembols*|reempla*|repar*|repetir*)",
    "lo (?:maximo|mas) que ~2 (?:pagar|indemniz|devolver|responder)*|como (?:tope|maximo) ~2 veces",
)
ONLY_GRAVE_FAULT = Phrase(
    "(?:<only> (?:sera |es )?respon*|respon* <only>) ~30 (?:dolo(?! ~2 (?:culpa|negligencia)(?! grave))|dolos[oa]"
    "|(?:culpa|negligencia) grave)"
)
SOLE_REMEDY = Phrase(
    "unic[oa] (?:y (?:exclusiv[oa]|total) )?(?:recurso|remedio|compensacion|reparacion|indemnizacion)",
    "(?:unicamente|solo) la (?:responsabilidad|obligacion) de (?:reembols|devol|restitu)*",
)
AS_IS = Phrase(
    "(?:proporcion|enajen|ofrec|entreg|prest|prove|vend|suministr|brind|disposicion)* ~12 "
    "(?:tal cual|tal (?:y )?como (?:esta|estan|se encuentra*)|como (?:esta|estan)|en (?:el|su) estado actual"
    "|en el estado en "
    "que)(?! (?:fue|fueron|se (?:ofrec|descri|anunci|public|muestr)*|aparec*|figura*|lo|(?:establecid|indicad|dispuest"
    "|previst|senalad|descrit|publicad)*) )",
    "sin ~2 garantias? ~4 (?:ningun tipo|ninguna (?:clase|especie)|expresas?|implicitas?)",
    "no (?:se )?(?:otorg|ofrec|da|brind|entreg|conced|hac)* (?:ningun* (?:tipo de )?garantia*|garantias? (?:alguna|de "
    "ningun*)) ~12 (?:expresas?|implicitas?|sitio|portal|plataforma|web|contenidos?|funcionamiento|informacion)",
    "sin ningun tipo de garantia|(?:ni ~3 ni|no) ~4 garantias? ~6 (?:exactitud|idoneidad|disponibilidad|integridad)",
    "(?:renuncia|rechaza|excluy|nieg)* ~4 garantias ~4 (?:expresas|implicitas)",
)
NO_PROMISE = Phrase(
    "no (?:se |podemos |puede |se puede )?(?:garantiz|asegur)* ~22 (?:calidad|ininterrumpid*|interrupcion*"
    "|(?:libres?|exent*) de|sin errores"
    "|confiables?|fiables?|corregi*|expectativas|exactitud|precision|veracidad|continuidad|disponibilidad "
    "(?:continua|permanente))",
)
NO_COMPENSATION = Phrase(
    "sin ~5 (?:derecho|lugar) a ~3 (?:indemniza*|compensacion*|resarcimiento)",
    "(?:no|ni) (?:podra*|puede*) (?:exigir|reclamar|pedir|demandar) ~2 (?:indemniza*|compensacion*|perjuicios)",
)
HARM = Phrase("<harm>|obligacion|reclam*|extraviad*|responsab*|indemniz*")
FITNESS = Phrase(
    "calidad|errores|defectos|confiables?|fiables?|corregi*|virus|(?:exactitud|veracidad|precision) ~8 informacion"
)
ON_SCREEN = Phrase("monitor*|pantallas?|colores")
SAVING = Phrase(
    "ningun caso ~16 (?:limitad|restringid|acotad)[oa]",
    "(?:nada|no) ~5 (?:excluy|limita)* ~3 responsabilidad|<keeps_rights>",
)
OTHER_REGIME = Phrase(
    "<second_hand>|montreal|varsovia|codigo aeronautico|responsabilidad (?:total )?del? <consumer>|(?:total"
    "|totalidad) del (?:dano|perjuicio)|(?:suma|monto|capital) asegurad*|<consumer> (?:no|nunca) pagara"
)
HEDGES = Phrase(
    "<answers>|<consumer_acts>|garantia legal|no ~2 (?:limitad[oa]s? al (?:monto|valor|precio)|tope)"
    "|sin (?:tope|limite)|al menos|como minimo",
)


def check(passage: Passage) -> Answer:
    if grave := passage.says(ONLY_GRAVE_FAULT):
        return Breach("civil-liability.grave-fault-only", grave, BROAD)
    cap, as_is = passage.says(HARM) and passage.affirms(CAP), passage.says(AS_IS)
    remedy, nothing = passage.says(SOLE_REMEDY), passage.says(NO_COMPENSATION)
    no_promise = passage.says(NO_PROMISE)
    if not (cap or as_is or no_promise or remedy or nothing):
        return None
    if passage.is_about(OTHER_REGIME) or passage.says(SAVING):
        return LAWFUL
    if passage.clause_says(SAVING):
        # A nod to the statute elsewhere softens a cap, but leaves it standing.
        return Breach("liability-limit.cap", cap, ARGUABLE) if cap else LAWFUL
    if cap:
        # Insurers sell a capped cover, and the law itself caps what an airline pays.
        capped_trade = passage.in_trade(Trade.INSURANCE) or Trade.FLIGHTS in passage.context.trades
        return Breach(
            "liability-limit.cap", cap, SUGGESTIVE if capped_trade else PLAIN if " respons" in cap[0] else BROAD
        )
    if as_is:
        return Breach("liability-limit.as-is", as_is)
    if no_promise and not passage.says(ON_SCREEN):
        return Breach("liability-limit.as-is", no_promise, ARGUABLE if passage.says(FITNESS) else SUGGESTIVE)
    if remedy:
        return Breach("civil-liability.no-remedy", remedy, ARGUABLE)
    return Breach("liability-limit.general", nothing, SUGGESTIVE) if nothing else None


RULE = Rule(
    check,
    cues=(
        "respons obligacion respond indemniza compensacion resarci tal como estado garanti asegur recurso "
        "remedio perjuicios pagar devolver cubrir compens tope",
        "no sin ningun nunca limit tope maxim unic sola solo hasta exclusiv renunci rechaz excluy nieg tal esta agota "
        "ni restring reduc acotad",
    ),
    clears=("liability-limit", "civil-liability"),
    unless=(third_party_site, extra_cover),
    hedges=HEDGES,
)
