"""Articles 3 e and 16 e: all harm is compensated, and nothing is sold "as is"."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, LAWFUL, SUGGESTIVE, Answer, Breach, Rule

CAP = Phrase(
    "(?<!sociedad de )(?<!individual de )(?:responsabilidad|indemnizacion*|compensacion) ~25 "
    "(?:se limita*|limitad[oa] al?|no (?:podra |sera )?(?:ser )?(?:exced|super|sobrepas)*|(?:ningun caso|nunca) ~2 "
    "(?:exced|super)*|tope) ~12 (?:montos?|valor*|precio|pagad*|sumas?|importe|cantidad|\\$|uf|pesos|dolares"
    "|comision|reembolso|devolucion|costo|cambio|reposicion|tarifa)",
    "(?:responsabilidad|compensacion|indemnizacion) (?:total |acumulada )?maxima|maxima responsabilidad",
    "(?:monto maximo|limite|tope) de ~1 responsabilidad ~4 (?:es|sera|asciende)",
    "limit* (?:su|nuestra) responsabilidad|respond* <only> hasta|<only> respond* hasta",
    "ningun caso ~2 responsabilidad ~6 (?:sera|podra ser) (?:mayor|superior)",
    "(?:unica|sola) (?:obligacion|responsabilidad) ~5 (?:sera|es|consist*) ~3 "
    "(?:reposicion|devolucion|devolver|reembols*|reempla*|repar*)",
)
SOLE_REMEDY = Phrase("unic[oa] (?:y exclusiv[oa] )?(?:recurso|remedio|compensacion|reparacion|indemnizacion)")
AS_IS = Phrase(
    "(?:proporcion|ofrec|entreg|prest|prove|vend|suministr|brind|disposicion)* ~12 "
    "(?:tal cual|tal (?:y )?como (?:esta|estan|se encuentra*)|como esta|segun disponibilidad sin|en el estado en "
    "que)",
    "sin ~2 garantias? ~4 (?:ningun tipo|ninguna (?:clase|especie)|expresas?|implicitas?)",
    "(?:renuncia|rechaza|excluy|nieg)* ~4 garantias ~4 (?:expresas|implicitas)",
)
NO_PROMISE = Phrase(
    "no (?:se )?(?:garantiz|asegur)* ~22 (?:calidad|ininterrumpid*|interrupcion*|(?:libres?|exent*) de|sin errores"
    "|confiables?|fiables?|corregi*|expectativas)",
)
NO_COMPENSATION = Phrase(
    "(?:sin|no) ~5 (?:derecho|lugar) a ~3 (?:indemniza*|compensacion*|resarcimiento)",
)
FITNESS = Phrase("calidad|errores|defectos|confiables?|fiables?|corregi*|virus")
ON_SCREEN = Phrase("monitor*|pantallas?|colores|enlaces?|links?")
SPARED = Phrase(
    "(?:nada|no) ~5 (?:excluy|limita)* ~3 responsabilidad|<keeps_rights>|<second_hand>|montreal|codigo aeronautico",
    "responsabilidad del <consumer>",
)


def check(passage: Passage) -> Answer:
    cap, as_is = passage.says(CAP), passage.says(AS_IS)
    remedy, nothing = passage.says(SOLE_REMEDY), passage.says(NO_COMPENSATION)
    no_promise = passage.says(NO_PROMISE)
    if (cap or as_is or no_promise or remedy or nothing) and passage.clause_says(SPARED):
        return LAWFUL
    if cap:
        return Breach("liability-limit.cap", cap)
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
        "responsabilidad obligacion respond indemniza compensacion resarci tal como estado garanti asegur recurso "
        "remedio",
        "no sin ningun nunca limit tope maxim unic sola solo hasta exclusiv renunci rechaz excluy nieg tal esta",
    ),
    clears=("liability-limit", "civil-liability"),
)
