"""Whom and when a sentence binds: the checks that all rules share.

`excuse` holds for every rule and for the models. A rule lists in `unless` those of the other checks that answer it.
"""

import re

from analysis.statute.context import for_another_country
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase, spaced

# "Si resides en México, ..." says whom a sentence is for within this many words of its start.
OPENING_WORDS = 14

# A help page asks in the consumer's voice, and only its answer binds. A long run of text before it may be a term.
_QUESTION = re.compile(r"(?:[^¿?]{0,60}¿[^?]{1,300}|[^¿?]{1,120})\?\W{0,3}")
_ELSEWHERE = Phrase("<country>|fuera de chile|extranjero")
_ADDRESSES = Phrase(
    "(?<=^ )(?:[^ ]{1,3} ){0,2}(?:si|para|solo|respecto|tratandose|en (?:el )?caso|l[oa]s (?:<consumer>|compras)"
    "|quienes|if|for)"
)
_TITLES_A_SECTION = Phrase("(?<=^ )~7 aplicables? (?:en|para) (?:l[oa]s? )?<country>(?= $)")
_BUSINESS_DUTY = Phrase(
    "(?:los|cada|todo) (?:vendedor|seller)* (?:<must>|no (?:podra|puede)n?)|prohib* a (?:los|todo) (?:vendedor"
    "|seller)*",
    "(?:(?:los|cada|todo) (?:vendedor|proveedor|comercio|distribuidor|repartidor|anunciante|contratista|seller"
    "|mayorista|revendedor)*|el (?:distribuidor|repartidor|anunciante|contratista|seller|usuario vendedor|comercio "
    "a[a-z]+do)) ~12 "
    "(?:indemniz*|indemnes?|defender*|somet*|renuncian?|(?:otorga|concede)n? ~4 licencia|pagaran? ~2 "
    "(?:comision|multa))",
    "(?:conflictos?|controversias?|disputas?|contratos?) con (?:nuestros|los|sus) (?:proveedores|vendedores"
    "|distribuidores)",
    "<may> ~3 (?:<change>|suspender|bloquear|excluir|sancionar|cobrar|retener|descontar) ~8 (?:a|de|para) (?:los|sus"
    "|cualquier) (?:vendedor|seller)*",
    # "El vendedor" is often the merchant itself, but not where it is bound towards a platform.
    "el vendedor ~6 (?:indemniz*|indemnes?|defender*|somet*|renuncia*|pagara|libera*) ~12 (?:a|al|con|ante|contra) "
    "(?:la |el )?(?:plataforma|marketplace|portal)",
    "(?:que|quienes) no (?:son|sean|tengan la calidad de) consumidores|entre (?:empresas|comerciantes)"
    "|(?:empresas|quienes|personas) que compren para (?:revender|su giro)",
    "(?:caso de que|si|cuando) (?:el|un|los) (?:distribuidor|repartidor|anunciante|seller|vendedores)* incumpl*",
)
_A_CONSUMER = Phrase(
    "(?<!no son )(?<!no sean )(?<!calidad de )(?:client|usuari|consumidor|comprador|usted)*(?! vendedor)"
)
_THEIR_CLAIMS = Phrase("(?:reclam|demanda|denuncia|accion)* (?:de|del|de los|de un) <consumer>")
_PAST_LAW = Phrase(
    "(?:anterior*|antes|previ[oa]s?|hasta|con anterioridad) ~6 (?:marzo (?:de |del )?2022|24 03 2022|21[.]?398"
    "|entrada en (?:vigencia|vigor)|ley pro ?consumidor|reforma)",
    "(?:antes|anteriormente) ~4 (?:era|eran|duraba)|(?:era|eran|duraba) de (?:3|tres)|de (?:3|tres) (?:meses )?a "
    "(?:6|seis)",
)
_NEVER = "(?:no|nunca|jamas|tampoco|ningun (?:caso|momento)|ninguna circunstancia)"
_VOID = "(?:nul[oa]s?|no produc* (?:ningun )?efecto*|por no escrit[oa]s?|sin valor|abusivas?|inexistentes?)"
# The sentence names a fault in order to rule it out: "nothing here ...", "such clauses are void", "we never ...".
_RULES_OUT = Phrase(
    "(?<=^ )(?:[^ ]{1,4} )?(?:nada (?:de lo(?! anunciad| publicitad)|en est*|de est*)|ninguna (?:disposicion|clausula"
    "|estipulacion|parte"
    "|condicion) de|nothing in)",
    f"{_VOID} ~7 (?:clausulas?|estipulacion*|pactos?) (?:que|por|en|segun)",
    f"(?:clausulas?|estipulacion*|declaracion del proveedor|pacto|letreros?|avisos?) (?:que|en) ~30 {_VOID}",
    "(?:ley|legislacion|normativa) ~4 (?:prohibe|impide|no permite) (?:que|al?|l[oa]s|[a-z]+r)",
    "(?:no ~1 oponibles?|inoponibles?) al <consumer>",
    "no es (?:cierto|efectivo|verdad) que",
    f"{_NEVER} (?:te |le |se te |se le )(?:obligar|obliga|exig|forzar|impon|ped|dir)*",
    f"{_NEVER} (?:nos |se )?(?:limit|exim|exoner|exclu|deslig|reserv)(?:amos|imos|aremos|iremos)",
    f"{_NEVER} (?:modificar|cambiar|alterar|subir|aumentar)emos ~4 (?:<terms>|<price>)",
    f"{_NEVER} (?:anular|cancelar|rechazar|negar|suspender)emos (?:tu|su|una?|ningun*|la garantia)",
    # The statute's own list of void clauses, quoted an item at a time.
    "(?<=^ )(?:[a-h] )?(?:otorguen|establezcan|pongan de cargo|inviertan|contengan|incluyan espacios|limiten)",
    "(?:se prohiben?|quedan? prohibid[oa]s) (?:los|las) (?:mandatos|clausulas|ventas)|(?:los|el) proveedor* ~6 no "
    "(?:podra|puede)*",
)
# What follows these may bring the fault back.
_EXCEPTS = Phrase(
    "ser ~1 respons*", "pero|salvo|excepto|a menos|sin embargo|no obstante|(?:no|ni) ~2 (?:<refund>|respon*)"
)
_IS_A_DENIAL = Phrase("(?<=^ )(?:no|ni|sin|nunca|tampoco|ningun*|\\d+)")
_GOVERNING_NEGATION = Phrase(
    "(?:no|nunca|jamas|tampoco|nadie|ningun (?:caso|momento)|(?<=^ )ni)(?: (?:se|le|les|te|nos|lo|es|son|sera|seran"
    "|estan?|estas"
    "|estara|queda|quedan|quedara|podra|podras|puede|puedes|podemos|debe|debera|deberas|obligad[oa]s?|obliga|autoriza"
    "|faculta"
    "|permite|implica|significa|tendras?|tienes?|que|a)){0,4}(?= $)",
    "<seller> renuncia a(?= $)",
)
_EVEN_IF = Phrase("aunque|incluso|aun (?:cuando|si|por|con)|ni siquiera|con o sin")
_VOIDS = Phrase(_VOID)

_WHO = "(?:(?:el|la|los|las|un) (?:propi[oa]s? )?(?:<consumer>|duen[oa]|destinatario|ganador)|usted|ud|tu|ti)"
_OWN_DOING = Phrase(
    "(?:direccion|datos) (?:indicad|ingresad|entregad|proporcionad)* ~5 (?:inexact|errone|incorrect|incomplet)*",
    "<misuse>|ausencia de (?:quien|persona|moradores)|desatend*",
    "(?:conducta|actuar|acto|hecho|culpa|dolo|conexion|dispositivo|navegador)s? ~4 del <consumer>",
    f"(?:que|porque|si|cuando|mientras) (?:l[eoa]s? )?(?:haya )?(?:caus|provoqu|provoc|ocasion)* {_WHO}",
    f"(?:que|porque|si|cuando|mientras) {_WHO} (?:mism[oa] )?(?:no (?!pued|sepa|este (?:conforme|de acuerdo))[a-z]+"
    "|(?:se )?(?:caus|provoqu|provoc|ocasion|borr|instal|almacen|indic|ingres|entreg|compart|gener|dej|olvid|contrat"
    "|obteng|comet|encarg)(?:e|en|es|o|a)|hayas? (?!sufrido|sido|pagado|podido|comprado|adquirido)[a-z]+)",
    "(?:usted|tu) mism[oa]|(?:del|el|los|al) propi[oa]s? <consumer>|(?:(?<!uso )(?<!materiales )(?<!acceso )por parte"
    f"|por (?:culpa|hecho|causa)) (?:del|de) (?:{_WHO}|<consumer>)",
    "(?:datos?|direccion*|informacion|domicilio|correo|medidas?|tallas?) ~6 "
    "(?:errone*|incorrect*|incomplet*|equivocad*|mal|fals*|inexact*) ~6 (?:<consumer>|ingres*|proporcion*|entreg*"
    "|indic*)",
    "(?:direccion*|datos) ~2 (?:errone*|incorrect*|incomplet*|equivocad*|mal|fals*|no actualizad*|desactualizad*)",
    "(?:error*|omision*|atrasos?|retrasos?|ausencia|descuidos?) ~3 (?:del|por el) <consumer>",
    "error* ~6 (?:direccion|domicilio|correo|e mail|email|telefono)|(?:derivad|debid)* ~1 informacion (?:inexacta"
    "|falsa|incorrecta|erronea)|contrariar",
    "error* en ~1 (?:informacion|datos) (?:suministrad|proporcionad|ingresad|indicad)[oa]s?(?! (?:en|por|a traves) )",
    "(?:ingres|proporcion|entreg|indic|digit)* ~4 (?:errone*|incorrect*|equivocad*|mal)",
    "(?:clave|contrasena)s? ~8 (?:compart|divulg|revel|entreg)*|(?:compart|divulg|revel|entreg)* ~2 "
    "(?:clave|contrasena)s?",
    "(?:certeza|veracidad|falsedad|autenticidad) ~5 (?:datos|documentos|informacion proporcionada)",
    "datos (?:personales )?(?:ingresad|provist|proporcionad|suministrad)*|no observancia",
    "incumplimiento (?:de (?:[st]us?|esta) (?:obligacion*|deber*)|del <consumer>)",
    "no (?:proteg|resguard|segui|sigu)* ~2 (?:clave|contrasena|instrucciones|indicaciones|tratamiento)",
    "en (?:contra|contravencion) (?:de|a) (?:las?|sus?) (?:instruc|indica|dosis|ficha|advert|recomend)*",
    "fines ilicitos|estado de ebriedad|<consumer> ~3 se (?:nego|niega|niegue|rehus*) a recibir",
    "(?:personas|terceros|tecnicos|instaladores) (?:que (?:el|ella|usted|tu) ~2 contrat*|contratad[oa]s por el "
    "<consumer>)",
    "no (?:presentarse|asistir|retirar)|inasistencia|direccion ~6 no (?:existe|corresponde|es correcta)",
    "(?:no ~1 (?:tien|llev|port|cuent|contar)*|falta de|incapacidad) ~6 (?:documentos|documentacion|visas?|pasaporte"
    "|boleto)",
    "(?:documentos|documentacion|visas?|pasaportes?) ~3 (?:que falt*|faltantes?|vencid*|incomplet*)"
    "|(?:falta|vencimiento|carecer) ~4 (?:documentos|documentacion|visas?|pasaportes?)|(?:rechazo|denegacion) ~6 visa*",
    "(?:si|cuando|porque) te (?:equivoc|confund)*|(?:si|cuando) ~4 no (?:cabe|caben|cupiera|cupiese)",
    "(?:si|cuando) el <consumer> (?:cambi|modific|modifiqu)[ae] (?:la|su) (?:direccion|fecha)",
    "por (?:no )?(?:meter|lavar|mojar|planchar|secar|regar|exponer|golpear|forzar|guardar|dejar)l[oa]s?",
    # The consumer's own carrier, and not one picked from those that the seller offers.
    "(?:tu|<consumer> (?:usa|utiliza|contrata|envia|retira)* ~1 su) propio (?:flete*|transport*|courier)",
    "(?:transport*|courier|flete) (?:distint|diferente|ajen)* (?:al?|del?) ~2 (?:nuestr|ofrecid)*",
    "no ~2 (?:nadie|moradores|quien reciba)|<consumer> no (?:se encuentr|est)*|(?:si|cuando) (?:el|la) [a-z]+ no "
    "responde",
)
# "Fallas no causadas por mal uso" are the seller's.
_OTHER_THAN = Phrase(
    "(?:no (?:sean? |se )?(?:causad|provocad|ocasionad|atribuible|imputable|deb|deriv|origin|producto)*|salvo|excepto"
    "|distint[oa]s?)(?: (?:por|de|del|a|al|en caso de))?(?: un| el)?(?= $)|uso o(?= $)"
)
# On goods these show misuse. On a car left at the car wash, they are the harm itself.
_MARKS = Phrase("golpes?|ray(?:adura|on)*|humedad|liquidos|caidas?|intervencion*")
_OF_GOODS = Phrase("<goods>|<guarantee>")
_SELLERS_DOING = Phrase(
    "(?:aunque|aun (?:cuando|si|por|con|tratandose)|incluso (?:si|cuando|por)|ni siquiera) ~9 "
    "(?:nuestr[oa]s?|nosotros|<seller>|culpa|negligen*|bien|correct*|de fabrica|fallad*|del sistema)",
    "(?:si|que|cuando|(?:error|falla|caida|culpa|negligencia|imprecision|causad|derivad|originad)* ~2 (?:de|por|en)) "
    "(?:nuestr[oa]s?|sus? propi[oa]s?|su(?= personal)) (?:propi[oa]s? )?(?:sistemas?|personal|emplead*|tecnicos?"
    "|servidor*"
    "|repartidor*|sitio)|nuestr[oa]s? (?:error*|culpa|negligencia)|(?:error*|culpa|negligencia|falla) "
    "(?:\\w+ )?nuestr[oa]s?",
)
_OVER = (
    "(?:(?:venc|transcurr|cumpl|conclu|extingu)id[oa]s?|(?:expir|pas|termin|finaliz)ad[oa]s?|despues|luego"
    "|al (?:termino|vencer|expirar|terminar|finalizar)|(?:que|cuando) (?:expire|venza|termine|finalice))"
)
_NO_FAULT_FOUND = Phrase(
    "(?:si|cuando|caso) ~12 no (?:se )?(?:present|tien|teng|exist|hay|detect|constat|verific|comprueb|comprob|encuentr"
    "|acredit|confirm)* (?:l[ao]s? |el |una? |ningun[a]? |dicha |tal )?<fault>",
    "(?:si|cuando|caso) ~9 <fault> no (?:es|son|sea|fuere|corresponde a una falla) (?:de (?:fabrica*|origen)"
    "|efectiv[oa])",
    "(?:si|cuando|caso) ~12 (?:funciona|opera)n? (?:bien|correctamente|normalmente|con normalidad)",
    f"(?:fuera del?|{_OVER}) (?:(?:el|la|los|su|tu|de|del|plazo|periodo|vigencia) ){{0,5}}garantia legal",
    f"{_OVER} ~3 (?:(?:6|seis) meses|sexto mes|180 dias)|(?:partir|desde) ~1 (?:septimo mes|mes 7)",
    "garantia legal (?:ya )?(?:ha |haya |esta |este )?(?:vencid[oa]|expirad[oa]|terminad[oa]|vencio|expiro)",
)
_LEGAL_RIGHTS = Phrase("garantia legal|la legal|retract*|19[.]?496")
_GIFT = Phrase(
    "(?<=^ )(?:el|los) (?:cupon*|tickets? de (?:cambio|regalo) no)",
    "premios?|obsequios?|ganador*|muestras? gratis|<goods> de regalo|regalos? promocional*",
)
_A_PURCHASE = Phrase("ofertas?|liquidacion*|descuentos?|comprad[oa]s?|<fault>")
_NO_CASH = Phrase("(?:<refund>|devol*|devuel*) ~2 en efectivo")
_PAID_BACK = Phrase("mism[oa] (?:medio|tarjeta|cuenta|forma de pago)|reversa*|(?:por|via|mediante) transferencia")
_CREDIT = Phrase("<store_credit>")
_OTHER_SITES = Phrase(
    "(?<!de )enlaces?|links?|hiper(?:vinculo|enlace|texto)s?",
    "(?:sitios?|paginas?|webs?) ~2 (?:de terceros|extern[oa]s|enlazad*|vinculad*|ajen[oa]s)"
    "|otr[oa]s (?:sitios|paginas)",
    "(?:es[oa]s|dich[oa]s|tales) (?:sitios|paginas)",
)
_OWN_SITE_TOO = Phrase(
    "(?:ni|o|y) ~3 (?:l[oa]s nuestr[oa]s|propio (?:sitio|servicio))|(?:uso|usar) ~2 (?:nuestro|este) sitio"
)
_OPTION = Phrase(
    "si (?:(?:el|la) <consumer> |usted )?(?:asi )?(?:lo )?(?:prefier|dese|quier)[ae]s?(?! (?:cancel|termin|devol|anul"
    "|cambi|reclam|hacer|ejerc|dar)*)",
    "ojala|idealmente|de preferencia|para agilizar|(?:recomend|suger)[ai]mos|se (?:recomienda|sugiere)",
    "opcional*|voluntariamente|es voluntari[oa]|a (?:tu|su) eleccion|a (?:eleccion|opcion) del <consumer>",
)


def excuse(passage: Passage) -> str:
    """Return why the sentence takes nothing from a consumer in Chile today, or ""."""
    if passage.context.addressee:
        return passage.context.addressee
    if _QUESTION.fullmatch(passage.text):
        return "question"
    if passage.says(_ELSEWHERE) and (passage.says(_ADDRESSES) or passage.says(_TITLES_A_SECTION)):
        opening = spaced(" ".join(f"{passage.lead_in} {passage.text}".partition(",")[0].split()[:OPENING_WORDS]))
        if for_another_country(opening) and " chile" not in passage.words.replace(" fuera de chile", ""):
            return "other-country"
    if passage.says(_BUSINESS_DUTY) and not _A_CONSUMER.search(_THEIR_CLAIMS.removed_from(passage.words)):
        return "business"
    if " meses " in passage.words and passage.says(_PAST_LAW):
        return "past-law"
    return "ruled-out" if rules_out(passage) else ""


def rules_out(passage: Passage) -> bool:
    match = _RULES_OUT.search(passage.words)
    if match and _VOIDS.search(match[0] + " "):
        return True
    return bool(match and not _EXCEPTS.search(passage.words[match.end() :]))


def denies(match: re.Match[str]) -> bool:
    """Whether a negation governs the words at fault, as in "no está obligado a mantener indemne"."""
    return not _IS_A_DENIAL.search(match[0] + " ") and _GOVERNING_NEGATION.precedes(match, 6)


def overreaches(passage: Passage) -> bool:
    """Whether it says "even if", and so may name a lawful case only in order to go beyond it."""
    return bool(passage.says(_EVEN_IF))


def sellers_fault(passage: Passage) -> bool:
    """Whether the sentence reaches what the seller itself does wrong."""
    return bool(passage.says(_SELLERS_DOING))


def consumers_fault(passage: Passage) -> bool:
    """Whether it only draws the consequences of what the consumer does wrong."""
    causes = [match for match in _OWN_DOING.finditer(passage.words) if not _OTHER_THAN.precedes(match, 5)]
    own = any(not _MARKS.search(match[0] + " ") or passage.is_about(_OF_GOODS) for match in causes)
    return own and not sellers_fault(passage)


def no_fault_found(passage: Passage) -> bool:
    """Whether it is about goods that turn out to be sound, or whose guarantee has run out."""
    return bool(passage.says(_NO_FAULT_FOUND)) and not overreaches(passage)


def extra_cover(passage: Passage) -> bool:
    """Whether it sets the terms of a further guarantee, and leaves the legal rights out of it."""
    return passage.context.extra_cover and not passage.says(_LEGAL_RIGHTS)


def given_free(passage: Passage) -> bool:
    """Whether it is about a prize, a gift or its exchange slip, which the holder did not buy."""
    return bool(passage.says(_GIFT)) and not passage.says(_A_PURCHASE)


def same_means_of_payment(passage: Passage) -> bool:
    """Whether it refuses cash only because the money goes back the way it came."""
    return bool(passage.says(_NO_CASH)) and passage.clause_says(_PAID_BACK) and not passage.says(_CREDIT)


def third_party_site(passage: Passage) -> bool:
    """Whether it is about pages that the seller links to and does not run."""
    return passage.is_about(_OTHER_SITES) and not (passage.says(_OWN_SITE_TOO) or sellers_fault(passage))


def optional(passage: Passage) -> bool:
    """Whether the consumer may take it or leave it."""
    return bool(passage.affirms(_OPTION))
