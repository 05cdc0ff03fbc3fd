"""Whose time a period is: "te lo cambiamos en 48 horas" binds the seller, "avísanos en 48 horas" the consumer."""

import re
from enum import Enum, auto

from analysis.statute.phrases import Phrase, words_after, words_before
from analysis.statute.quantities import Period

# The word that governs a period stands at most this far before it.
REACH = 30


class Role(Enum):
    COVER = auto()  # how long the guarantee lasts
    LIMIT = auto()  # the consumer's time to act
    SERVICE = auto()  # the seller's time to act, or no deadline at all
    UNKNOWN = auto()


_NOT_VERBS = "reclamos|mismos|proximos|ultimos|maximos|minimos|tramos|gramos|extremos|insumos|consumos|prestamos"
_GRANTS = "(?:acept|admit|d|ofrec|otorg|cubr|garantiz|recib|atend|ped|solicit|recomend|reserv|pod|podr|brind|consider)"
_GOVERNOR = Phrase(
    "(?P<cover>(?<!solicitud de )(?<!por )(?<!con )(?<!en )(?<!tramite de )(?<!gestion de )(?:<guarantee>|cobertura)"
    "|con garantia|garantiza(?:mos|n|d[oa]s?)?|respond(?:e|emos) por|cubr(?:e|en|imos)|cubiert[oa]s?|vigencia|duracion"
    "|dura)",
    "(?P<limit>(?:inform|report|notific|avis|reclam|contact|solicit|present|denunci|ejerc|devolv|cambi|escrib|comunic"
    "|comuniqu|retract|arrepent|desist|ped|opt|exig)(?:ar|er|ir)(?:nos|se|l[oa]s?|noslo)?"
    "|(?:inform|report|avis|contact|escrib|comunic|comuniqu|notific)(?:anos|enos|ate|ese|es|[ae]l[oa])"
    "|(?:dar|de) aviso|report[ae]"
    "|(?:ser|sean?) (?:informad|reportad|notificad|reclamad|solicitad|ejercid|presentad|devuelt)*|reclamos?"
    "|reclamacion*|se (?:present|inform|report|solicit)[ae]|hacer (?:efectiva|valida|valer|uso)"
    "|plazo para (?:realizar|efectuar|hacer) (?:el|un|la|una) (?:cambio(?: o devolucion)?|devolucion(?! del? ))"
    "|deb(?:e|es|era|eras) (?:hacerl[oa]|hacerse|efectuarse|formularse)"
    "|(?<!tu )(?<!su )(?<!la )(?:tien|tendr|dispon|dispondr|cuent|contar)(?:e|es|en|a|as"
    "|an)(?! (?:respuesta|solucion))|tenes"
    "|(?:acept|admit|recib|atend)(?:amos|imos|emos|aremos)|se (?:acept|admit|recib)(?:an?|en?|aran?|iran?)|vence"
    "|caduca|expira)",
    "(?P<service>llegan?|llegaran?|demor*|tard(?:a|an|ar*)|tom(?:a|ar|ara)|respuesta|respond*|contest*|reponen?"
    "|se suspende(?:ra)?|se extiende|se extendera|se prorroga(?:ra)?|se (?:comunicara|guardara)|depositad*|extenderse"
    "|verse|disponible|comienza"
    "|empieza|dej(?:a|e|ar)|esper(?:a|e|ar)|resol(?:ver*|ucion)|resuel*"
    "|(?:contact|llam|avis|inform|envi|respond|devolv|entreg|reembols)[ae]rte|diagnostic*|evalu*|reflej*|proces(?:a|an"
    "|ar*|ad*)|gestionar*|abon*|estimad*|aproximad*|horarios?|lunes"
    "|anticipacion|(?:esta|estara|quedara)n? list[oa]s?"
    "|se (?:realiz|efectu|hac|har|entreg|envi|despach|emit|fabric|elabor|confeccion|liber|devuelv|reembols)*"
    "(?! (?:solo |los )?(?:cambios|devoluciones))|se (?:obliga|compromete) a|recibiras?|pasara|buscar*|retir(?:ar*|o|e)"
    "|(?:sera|seran) (?:enviad|entregad|reparad|reembolsad|despachad|repuest|reemplazad|contactad|transferid|restituid"
    "|reintegrad|liberad|revisad|analizad|devuelt)*|(?:plazo|tiempo)s? ~2 (?:reparacion|entrega|reembolso|despacho"
    "|reposicion"
    "|revision|atencion|respuesta|evaluacion)(?: (?:de|en|por|para)(?: la)? garantias?)?"
    "|plazo para (?:responder|resolver) ~2 reclam*"
    "|(?:reembols|repar|despach|envi|contact|devolv|entreg|repondr|inform|coordin|reemplaz|revis)(?:ara|aran|era|a)"
    "|devolucion del? (?:[st]u )?dinero|entidad bancaria|prioridad|reembolso al|transferencia)",
    f"(?P<we>(?!(?:{_NOT_VERBS}) |{_GRANTS}[a-z]?[aei]?r?[aei]mos )[a-z]+[aei]mos)",
)
_ELAPSED = Phrase(
    "(?:primer[oa]s|despues de(?: l[oa]s)?|pasad[oa]s?(?: l[oa]s)?|transcurrid[oa]s?(?: l[oa]s)?(?: mas de)?)(?= $)"
)
_OF_COVER = Phrase("(?<=^ )(?:corridos )?de (?:garantia|cobertura)")
_FOR_THE_SELLER = Phrase(
    "(?<=^ )~3 para (?:(?:informar|avisar|responder|enviar|devolver|entregar|dar|pedir)(?:te|le)|responder|evaluar"
    "|revisar"
    "|reparar|resolver|emitir|entregar|reembolsar|despachar"
    "|pronunciar*|diagnosticar|dar (?:una )?(?:respuesta|solucion)|retirar*)",
    "(?<=^ )~3 (?:desde|siguientes|posteriores|despues|partir|luego|tras|contar|a) ~7 (?:solicitud|aviso|ingreso"
    "|reclamo"
    "|presentacion|aprobacion|recibamos|confirmamos|servicio tecnico|bodega|taller)",
    "(?<=^ )~2 (?:de anticipacion|de antelacion|antes|sin que|del dia)",
)
_FOR_THE_CONSUMER = Phrase(
    "(?<=^ )~9 para ~2 (?:reclam|inform|report|cambi|devol|solicit|avis|notific|hacer|ejerc|present|contact|retract"
    "|arrepent|comunic|pedir|acerc|dar aviso|elegir|optar)*"
)
_FOR_SOMETHING_ELSE = Phrase(
    "(?<=^ )~10 para (?:recoger|contestar|poner|pagar|coordinar|gestionar|realizar la (?:revision|reparacion)"
    "|(?:su|la) (?:evaluacion|revision))",
    "(?<=^ )~1 (?:te|le) [a-z]+mos",
)
_SELLER_MUST = Phrase(
    "(?<!a )(?<!de )(?<!en )(?<!con )(?<!por )(?:el|la) (?:<seller>|servicio tecnico) "
    "(?:debe|debera|dispone|dispondra|cuenta con un plazo|contara|tiene un plazo|tendra)(?: [^ ]+){0,9}(?= $)",
    "(?:gestion|resolv|respond|contact|tramit)[ae]remos(?: (?!si |siempre |solo |cuando )[^ ]+){0,9}(?= $)",
)
_HANDLES_CLAIMS = Phrase(
    "(?<!se )(?<!solo )(?:proces|resolv|respond|contest|tramit|gestion|revis|analiz)[ae]ran? ~2 (?:reclam*|solicitud*)"
    "(?: (?!que |si |siempre |solo |cuando |[a-z]+[ai]d[oa]s )[^ ]+){0,9}(?= $)"
)
# "Aunque hayan pasado 10 días, puedes reclamar" names a period in order to set it aside.
_SET_ASIDE = Phrase(
    "(?:aunque|aun|incluso) ~3 (?:pasad*|transcurrid*|vencid*|despues de|pasen)(?: (?:l[oa]s|es[oa]s|dich[oa]s"
    "|mas de))?"
    "(?= $)",
    "(?:no (?:se limita|(?:esta|queda) limitad[oa]) a|ya no (?:son|es de|dura)|no (?:son|es de|dura) solo)(?= $)",
)
# Once the claim is made, a period is for sending the goods back, and no longer for claiming.
_ALREADY_CLAIMED = Phrase(
    "(?:comunicad|ejercid|aprobad|aceptad|autorizad|notificad)[oa] (?:el|la|[st]u) (?:retracto|derecho|solicitud|cambio"
    "|devolucion|garantia|reclamo)"
)
# The guarantee is named only to say which repair or which paper the period belongs to.
_OF_AN_ERRAND = Phrase(
    "(?:reparacion|revision|evaluacion|diagnostico|tramite) (?:(?:en|por|de|de la) garantia )?(?:dura|dure|exced*"
    "|super[ae])(?: [^ ]+){0,3}(?= $)",
    "(?:etiqueta|codigo|guia|presupuesto|cotizacion) (?:de|para) ~7 (?:vigencia|validez|dura|vence)"
    "(?: [^ ]+){0,2}(?= $)",
)
_OPENING_HOURS = Phrase(
    "(?:atienden?|atendemos|funciona|disponibles?) (?:(?!dentro |en |hasta |durante |de )[a-z]+ ){0,3}las(?= $)"
)
_FROM_THE_SALE = Phrase(
    "(?<=^ )~3 (?:desde|siguientes?|posteriores|despues|partir|de|tras|luego|contar) ~7 "
    "(?:compra*|recep*|recib*|entrega*|boleta|factura|pago)"
)


def role(period: Period) -> Role:
    after, before = words_after(period.match, 16), words_before(period.match, REACH)
    if _SET_ASIDE.search(before):
        return Role.SERVICE
    if _OF_COVER.search(after):
        return Role.COVER
    if _FOR_THE_SELLER.search(after) or _ALREADY_CLAIMED.search(before):
        return Role.SERVICE
    if _OF_AN_ERRAND.search(before) or _OPENING_HOURS.search(before):
        return Role.SERVICE
    if _FOR_THE_CONSUMER.search(after):
        return Role.LIMIT
    if _FOR_SOMETHING_ELSE.search(after) or _SELLER_MUST.search(before) or _HANDLES_CLAIMS.search(before):
        return Role.SERVICE
    governor = _last(before)
    if governor == "cover":
        return Role.COVER
    if _ELAPSED.search(before) or " primer" in period.match[0] or governor == "limit":
        return Role.LIMIT
    if governor == "service":
        return Role.SERVICE
    # "Lo cambiamos dentro de 30 días desde la compra" is a limit, and without that start a promise.
    if _FROM_THE_SALE.search(after):
        return Role.LIMIT
    return Role.SERVICE if governor else Role.UNKNOWN


def _last(words: str) -> str | None:
    matches: list[re.Match[str]] = list(_GOVERNOR.finditer(words))
    return matches[-1].lastgroup if matches else None
