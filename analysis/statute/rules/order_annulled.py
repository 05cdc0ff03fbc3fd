"""Articles 12 and 18, and Decreto 6, article 12: the advertised price and a concluded sale bind."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule
from domain.law_dates import E_COMMERCE_DECREE

ANNULS = Phrase(
    "(?:anul|cancel)* ~3 (?:<goods>|envio|despacho)",
    "(?:anul|cancel|rechaz|revoc|revers|resolv|rescind|invalid)* ~7 <order>|<order> ~8 (?:anul|cancel|rechaz|revers)*",
    "(?:dej*|qued*) sin efecto|(?:qued*|sera*|es) nul[oa]s?|(?:reversa|anulacion|cancelacion) del? (?:pago|cobro"
    "|cargo)|cancelarl[oa]s?|anularl[oa]s?|derecho (?:de|a) no (?:despachar|entregar|vender)",
    "no (?:\\w+ ){0,2}(?:obligad*|respet*|honr*)",
    "cobr* ~2 (?:diferencia|(?:precio|valor) (?:correcto|real))|pagar la diferencia",
    "no (?:se )?(?:sera|seran) respetad*",
    "(?:liberad|eximid|exent)* de ~3 (?:entregar*|despachar*|vender*|cumplir*)",
    "no ~2 (?:consider|reconoc|valid|proces)* ~3 (?:<order>|valid[oa]s?)|<order> ~4 (?:no (?:es|seran?) "
    "valid*|invalid*)",
    "no (?:nos )?(?:obligan?|vinculan?)|no (?:es|son|sera|seran) vinculantes?",
)
PRICE_ERROR = Phrase(
    "informacion ~14 (?:inexacta|erronea|incorrecta)",
    "(?:error*|equivoc*|fallas?|inconsistencias?) ~7 "
    "(?:precios?|valor*|publica*|tipografic*|digitacion|tipeo|sistemas?|informatic*)",
    "(?:precios?|valor*) ~5 (?:error*|errone*|errad*|incorrect*|equivocad*|irrisori*|mal)",
    "precios? (?:correcto|real)* ~9 (?:mas alto|superior|mayor)",
    "mal ~1 precios?",
)
NO_STOCK = Phrase(
    "(?:falta|quiebres?|sin|no|agot*|problemas?|error*|insuficien*|inexistencia|diferencias?) ~5 "
    "(?:stock|inventario|existencias|disponibilidad|disponibles?)",
    "agotad*|agote|indisponibilidad|stock insuficiente",
)
CONSUMER_DECIDES = Phrase(
    "(?<!sin )(?<!tendra )(?<!tiene )derecho a exigir (?:el cumplimiento|la entrega)",
    "(?:<consumer>|puedes|podras) ~4 (?:eleg*|elig*|opt*|decid*|escog*)",
    "(?:puedes|podras|<consumer> (?:podra|puede)) ~3 (?:anul|cancel)*",
    "a (?:su|tu) eleccion|eleccion del <consumer>|prefier*|(?:ofrec|dar)* ~4 (?:opcion*|alternativas?)",
    "(?:elija|elijas|decida|decidas)",
)
HONOURED = Phrase(
    "(?<!no )(?<!no se )(?:respet|honr)(?:a|ara|amos|aremos)|(?:no|nunca|jamas) (?:se )?(?:anul|cancel)*",
    "(?:antes|previo) (?:de|a|al|del) ~2 (?:pag*|cobr*|confirm*)",
)
IN_THAT_CASE = Phrase(
    "(?<=^ )(?:en (?:tal|es[et]e?|dicho|estos|esos) (?:casos?|evento|situacion)|de ser asi|(?:si|cuando) "
    "(?:esto|eso|ello) (?:ocurr|suced|pas)*)"
)
LISTS_CAUSES = Phrase("<may> ~4 (?:anular|cancelar|dejar sin efecto) ~3 <order> ~30 siguientes")
UNPAID = Phrase(
    "impag*|(?:pago|transferencia) no (?!hub|hay|exist|cont|ten)[a-z]+|no ~3 (?:pago|pagad*|transferencia)|pago ~2 "
    "rechazad*"
)
NEVER_PAID = Phrase("<order> ~2 (?:no (?:se |sean? )?(?:pagad|pagu)*|impag*|sin pag*)")
BUYERS_ERROR = Phrase("(?:datos|informacion|direccion) ~4 (?:<consumer>|ingresad*|proporcionad*|entregad*)")
NOT_BINDING = Phrase(
    "precios? ~10 (?:son|es|seran|meramente|solo|caracter) (?:\\w+ )?(?:referencial*|no vinculantes?|informativos? y "
    "no)",
    "(?:cobrar*|prevalec*|regira|aplicara) ~3 precio ~4 (?:al momento del? (?:la )?(?:despacho|entrega|facturacion)"
    "|en caja|del sistema)",
    "precio (?:definitivo|final|a (?:pagar|cobrar)) ~4 vigente ~4 (?:despacho|entrega|facturacion)",
    "(?:publicidad|folletos?|catalogos?|ofertas|anunciado|fichas?|maquetas?|precios publicados) ~9 "
    "(?:no (?:nos )?(?:obliga|vincula|compromete)*"
    "|no (?:es|son|sera|seran) vinculantes?|no forman? parte del contrato|no constituyen? (?:una )?oferta)",
    "(?:plazos|fechas?|tiempos) ~12 (?:referencial*|estima*|sugerid*) ~9 "
    "(?:no ~4 (?:obliga*|derecho a (?:anular|reclam*)))",
)
CONVERTED = Phrase("en (?:dolares|euros|pesos|otras? monedas?|moneda extranjera)")
SUBSTITUTES = Phrase(
    "(?:<may> ~3 (?:sustituir*|reemplazar*|cambiar*|enviar*)|(?:sustitu|reemplaz|envi|despach|entreg)(?:ira|ara|iremos"
    "|aremos))"
    " ~9 (?:otr[oa]s?|uno|<goods>) ~4 (?:similar*|equivalente*|otra marca|de igual valor)"
)
FAULTY = Phrase("<fault>|<guarantee>|canal*")
ASKS_FIRST = Phrase("<with_consent>|(?<!sin )(?:consult|contact|pregunt)*|si ~3 (?:acept|autori[zc])*")
EXCEPT_ERRORS = Phrase(
    "respet* ~3 precios? ~40 (?:salvo|excepto|excepcion|a menos) ~7 (?:error*|errone*|mal|equivocad*)"
)
EVEN_CONFIRMED = Phrase(
    "(?:rechazar|anular|cancelar|desistirse de) ~7 <order> ~4 (?:despues|luego|incluso|aun|aunque) ~7 (?:confirma*"
    "|pagad*|cobrad*)",
    "(?:rechazar|anular|cancelar) ~7 <order> ya (?:confirmad|pagad|cobrad|aprobad|aceptad)*",
    "confirmacion ~6 no (?:obliga|vincula|constituye (?:la |una )?aceptacion)",
)
FOR_CAUSE = Phrase("<for_cause>|<consumer> (?:podra|puede)|puedes|podras")
HEDGES = Phrase(
    "(?:antes|previo) (?:de|a|al|del) ~2 (?:pag|cobr|confirm|acept)*|aun no|todavia no|si ~3 (?:lo )?(?:pide|solicita"
    "|prefiere|acepta|desea)s?",
)


def check(passage: Passage) -> Answer:
    if (match := passage.says(NOT_BINDING)) and not CONVERTED.search(match[0] + " "):
        return Breach("offer-not-binding.advertising", match, ARGUABLE)
    if (match := passage.affirms(SUBSTITUTES)) and not passage.is_about(FAULTY):
        asked = passage.clause_says(CONSUMER_DECIDES) or passage.clause_says(ASKS_FIRST)
        return LAWFUL if asked else Breach("offer-not-binding.substitution", match, ARGUABLE)
    if match := passage.says(EXCEPT_ERRORS):
        return Breach("offer-not-binding.price-error", match, BROAD)
    if (match := passage.affirms(EVEN_CONFIRMED)) and not passage.says(FOR_CAUSE):
        return Breach("offer-not-binding.general", match, ARGUABLE)
    words = passage.previous if passage.says(IN_THAT_CASE) else passage.words
    error = None if BUYERS_ERROR.search(words) else PRICE_ERROR.search(words)
    cause = error or NO_STOCK.search(words)
    if not cause:
        return LAWFUL if passage.says(NEVER_PAID) and passage.says(ANNULS) else None
    if passage.says(HONOURED) or passage.says(UNPAID) or passage.clause_says(CONSUMER_DECIDES):
        return LAWFUL
    match = passage.says(ANNULS) or (cause if words is passage.words and passage.clause_says(LISTS_CAUSES) else None)
    if not match:
        return None
    if error:
        return Breach("offer-not-binding.price-error", match)
    # Before the decree only the general duty of article 12 applied.
    if passage.as_of < E_COMMERCE_DECREE:
        return Breach("offer-not-binding.general", match, ARGUABLE)
    return Breach("offer-not-binding.no-stock", match, BROAD)


RULE = Rule(
    check,
    cues=(
        "error errone equivoc inconsist incorrect irrisori inexact anul cancel falla precio stock inventario "
        "existencia disponib agot indisponib publicidad folleto catalogo ofertas anunciado ficha maqueta referencial "
        "oferta promocion estima sugerid igual similar equivalente marca confirma pagad cobrad aprobad",
    ),
    clears=("offer-not-binding", "provider-errors", "unilateral-termination", "refusal-to-sell"),
    hedges=HEDGES,
)
