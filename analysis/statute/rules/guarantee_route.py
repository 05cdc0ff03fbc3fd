"""Article 21: the claim goes to the seller, free of charge and as conveniently as the purchase."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule
from analysis.statute.rules.guarantee_period import BOTH
from analysis.statute.scope import consumers_fault, extra_cover, no_fault_found, optional

FAULTY = Phrase("<fault>|<guarantee>|al servicio tecnico")
TO_THE_MAKER = Phrase(
    "(?:fabricante|marca) y no (?:a|con|ante)|deriv* (?:a los|al) <consumer>",
    "(?:<must>|<only>|directamente) ~6 (?:dirig|contact|acud|comunic|reclam|gestion|tramit|recurr|solicit|hacerse"
    "|hacer|exig|entender|llev|ped)* ~7 (?:fabricantes?|importador*|marca|servicio tecnico (?:autorizado|oficial"
    "|del fabricante|de la marca))",
    "(?:dirijase|dirigete|contacte|contacta|acuda|acude|comuniquese|comunicate) ~5 (?:fabricantes?|importador*|marca)",
    "(?<![ae]mos )(?<!otorgada )(?<!respaldada )(?:directamente|<only>) (?:con|ante|al|a|por|en) "
    "(?:el |la |los |las |cada |su )?(?:fabricantes?|importador*|marcas?|servicios? tecnicos?)",
    "(?:responsabilidad|cargo) (?:exclusiv[oa] |directa )?(?:del|de la|de cada|de los) "
    "(?:fabricantes?|marcas?|importador*)",
    "<guarantee> ~5 (?:responsabilidad|cargo) (?:exclusiv[oa] )?del servicio tecnico",
    "<guarantee> ~6 (?:gestion|tramit|efectiv|resuel|atiend|atend)* ~2 (?:con|ante|en|por) ~4 "
    "(?:fabricantes?|importador*|marcas?)",
    "<guarantee> ~3 directo con (?:la marca|el fabricante)",
    "(?:unic|exclusiv)* responsables? (?:al|es el|sera el) fabricante",
    "<guarantee> ~9 (?:depende|supeditad[oa]|a discrecion) ~8 (?:fabricantes?|marcas?|proveedor)",
)
ALSO_THE_SELLER = Phrase(
    "<keeps_rights>|tambien|ademas|indistinta*|si (?:lo )?prefier*|alternativa*|opcional*|a (?:su|tu) eleccion",
    "garantia (?:extendida|adicional|voluntaria|del fabricante|de la marca)",
    "(?:despues|pasad*|transcurrid*|vencid*|posterior*|luego) ~5 (?:6|seis|garantia legal)",
    "(?:no|sin) ~3 (?:necesi*|tendra*|derivar*)",
)
MAY = Phrase("(?<!no )(?:puede|podra)[sn]?")
OR = Phrase("o")
ONLY = Phrase("<only>|<must>")
OUT_OF_COVER = Phrase("fuera del? ~3 garantia|garantia ~2 (?:venci|expir)*|(?:vencid|expirad)* ~3 garantia")
COSTS = Phrase(
    "(?:<freight>|revision|diagnostico|evaluacion|visita tecnica|mano de obra|repuestos|piezas|informe) ~16 "
    "<consumer_pays>",
    "<consumer_pays> ~8 (?:<freight>|revision|diagnostico|mano de obra)",
    "(?:envi(?:ar*|ad*)|hacer llegar|remit*|despach(?:ar*|ad*)) ~9 (?:a|por) (?:su|tu) (?:propi[oa] "
    ")?(?:cost[oa]|cargo|cuenta)",
    "<guarantee> no (?:cubre|incluye) ~5 <freight>",
)
ONE_PLACE = Phrase(
    "(?:<must>|<only>) ~3 (?:llev|present|entreg|acud|concurr|dirig|hace|ejerc)* ~7 (?:casa matriz|bodega central"
    "|oficina central)"
)
OTHER_WAYS = Phrase("o (?:en|a|bien|solicit*|envi*)|retir*|cualquier(?:a de)?")
SENDING_BACK = Phrase(
    "<fault>|tecnico|devol*|cambi*|repar*|revision|diagnostico|(?:por|de|en|para|la|las|o|y|a) "
    "(?:la |las )?<guarantee>|hacer llegar"
)
SELLER_PAYS = Phrase(
    "sin (?:ningun )?(?:costo|cargo)|gratis|gratuit*|(?:nuestr[oa]|de la <seller>) (?:cargo|cuenta|costo)",
    "(?:cargo|cuenta) (?:nuestr[oa]|de la <seller>|del <seller>)",
    "<seller> (?:asum|cubr|pag)*|(?:asum|cubr|pag)*mos|(?:asumid|cubiert|pagad)* por (?:nosotros|la <seller>)"
    "|reembols* ~4 <freight>|l[oa]s? (?:reembols|devolv|reintegr)*mos",
)
NO_FAULT = Phrase(
    "diferencia|informacion del|<change_of_mind>|<misuse>|no ~5 (?:<fault>|<guarantee>|cubiert*)|fuera de ~2 garantia"
    "|salvo|excepto|a menos",
    "garantia ~2 (?:venci|expir|termin|no aprobad|rechazad)*|(?:vencid|expir|terminad)* ~5 garantia"
    "|no (?:aplica|procede|corresponde)",
)
HEDGES = Phrase(
    "nosotros|reembols*|sin costo|gratis|no (?:tiene|presenta|existe|hay)|(?:despues|pasados) ~3 (?:6|seis)",
)


def check(passage: Passage) -> Answer:
    if not passage.is_about(FAULTY):
        return None
    if match := passage.affirms(TO_THE_MAKER):
        offered = MAY.precedes(match, 25 if OR.precedes(match, 2) else 5) and not passage.says(ONLY)
        lawful = offered or passage.clause_says(ALSO_THE_SELLER) or passage.says(OUT_OF_COVER)
        return LAWFUL if lawful else Breach("legal-guarantee.manufacturer", match, BROAD)
    if (match := passage.affirms(ONE_PLACE)) and passage.says(FAULTY) and not passage.clause_says(OTHER_WAYS):
        return Breach("legal-guarantee.place", match, ARGUABLE)
    if match := passage.affirms(COSTS):
        named = passage.says(FAULTY)
        no_fault = passage.says(NO_FAULT) and not passage.says(BOTH)
        if no_fault or passage.clause_says(SELLER_PAYS) or (not named and passage.is_about(NO_FAULT)):
            return LAWFUL
        if not passage.is_about(SENDING_BACK):
            return None
        return Breach("legal-guarantee.freight", match, BROAD if named else ARGUABLE)
    return None


RULE = Rule(
    check,
    cues=(
        "fabricante importador marca tecnic envio despacho flete traslado transporte retiro courier reenvio "
        "encomienda revision diagnostico evaluacion obra envia llegar remit despacha deriva proveedor matriz central "
        "repuestos piezas informe",
    ),
    clears=("legal-guarantee",),
    unless=(consumers_fault, no_fault_found, optional, extra_cover),
    hedges=HEDGES,
)
