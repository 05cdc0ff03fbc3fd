"""Article 20: the consumer, not the seller, chooses between repair, replacement and a refund."""

from analysis.statute.context import Assurance
from analysis.statute.parties import sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, Answer, Breach, Rule
from analysis.statute.scope import consumers_fault, extra_cover, given_free, no_fault_found, same_means_of_payment
from domain.law_dates import PRO_CONSUMER_ACT

FAULTY = Phrase("<fault>|<guarantee>|servicio tecnico")
FAULT = Phrase("<fault>")
REFUND = Phrase("<refund>|devolucion*")
GIVES_CREDIT = Phrase(
    "(?:otorg|emit|brind|entreg|recibir|dar|cambio o)* ~3 (?:nota de credito|vale|gift ?card|saldo a favor)"
)
MONEY_BACK = Phrase("<refund>|devolucion*|dinero")
REMEDY = "(?:repar*|cambi*|reempla*|repo[ns]*|sustitu*)"
NO_REFUND = Phrase(
    "(?:no|ningun caso|nunca|ni) (?:se |le |te )?(?:hac|har|realiz|efectu|acept|ofrec|hay|hab|exist|proced|contempl"
    "|otorg|inclu|da|consider|corresponde|emit|tendr)* ~4 <refund>",
    "(?:no|ningun caso|nunca|sin) (?:se |le |te |derecho a |opcion (?:a|de) |posibilidad de |a |la |el "
    "|en )?(?:la )?<refund>",
    "<only> ~1 (?:entreg|emit|otorg|ofrec|recib|da|devol|devuel|reembols|mediante|como|en|con)* ~4 <store_credit>",
    "<only> (?:se )?(?:entreg|emit|otorg|da)* ~1 nota de credito",
    "(?:<refund>|devolucion*|se compensan?) ~4 (?:mediante|como|en forma de|a traves de|con|en) "
    "(?:una? )?<store_credit>",
    "solo ~2 cambios (?:y )?no (?:devoluciones|reembolsos)",
    "(?:no (?:contar con|haber|hay|existir)|sin) stock ~6 (?:<store_credit>|nota de credito)(?! ~8 "
    "(?:<refund>|dinero))",
    "en (?:lugar|vez) del? ~1 (?:dinero|reembolso)",
)
ONLY_EXCHANGE = Phrase(
    "(?:<only>|se limita*) (?:se |a |al |la |el |por |su |dan? |podra |derecho |cubre |da |procede |ofrecemos "
    f"|realizamos |hacemos |contempla |comprende |ofrece |un |una ){{0,5}}{REMEDY}"
)
# "Solo se cambia por falla" limits the reason, not the remedy.
ONLY_FOR_FAULTS = Phrase(
    "<only> ~3 cambi* ~3 (?:por|si|caso de|cuando|con|que|presentando) ~3 (?:<fault>|boleta|ticket|etiqueta*)"
)
SELLER_CHOOSES = Phrase(
    f"{REMEDY} ~6 segun (?:lo )?(?:determine|estime|decida|defina)(?! (?:el |la )?<consumer>)",
    "a (?:nuestr[oa]|(?:exclusiv[oa] |sol[oa] )?(?:criterio|eleccion|discrecion|juicio|opcion) "
    f"de(?! l[oa]s? <consumer>)) ~12 {REMEDY}",
    f"{REMEDY} ~14 (?:a|segun) (?:nuestr[oa] (?:\\w+ )?(?:criterio|eleccion|discrecion|juicio)"
    "|(?:criterio|eleccion|discrecion) de(?:l <seller>|(?! l[oa]s? <consumer>)))",
    f"(?:<seller>|tecnico) ~4 (?:decid|determin|defin|eleg|elig|opt|resolv|escog)* ~2 (?:si|entre|por) ~5 {REMEDY}",
    f"(?:decid|determin|defin|eleg|opt)*mos ~2 (?:si|entre|por) ~5 {REMEDY}",
    "(?:<seller>|se reserva*|nos reservamos) ~5 (?:derecho de|su (?:\\w+ )?(?:criterio|eleccion|discrecion)) ~2 "
    "(?:repar|reempla)*",
)
# Whoever decides here, if it is not the consumer; a brand's name is in no list.
DECIDES = Phrase(
    "(?:(?:decid|determin|defin|resolv)(?:e|a|era|ara|ira)|<may> (?:optar|elegir|decidir)) ~7 (?:si|entre|por) ~5 "
    f"{REMEDY} ~5 o ~4 (?:{REMEDY}|devol*|<refund>)"
)
DEDUCTS = Phrase(
    "(?:descont|descuent|deduc|rebaj)* ~5 (?:depreciacion|desgaste|tiempo de uso|\\d+ %)|menos ~5 (?:depreciacion"
    "|por (?:el )?uso)",
    "(?:descont|descuent|deduc|rebajar|restar)* ~8 (?:<freight>|comision*)",
    "(?:pero no|no asi|excluid[oa]s?|sin incluir|(?<!al )(?<!lo )(?<!a )menos (?:el|los)) ~5 <freight>",
)
MAKER_FIRST = Phrase(
    "(?:agotar*|hacer (?:efectiva|valer)) ~8 (?:poliza|garantia) ~16 antes de ~5 (?:ejercer|pedir|solicitar|optar"
    "|exigir)",
    "<must> ~4 (?:primero|previamente|en primer lugar) ~4 garantia (?:del fabricante|de la marca|voluntaria)",
    "antes de ejercer ~16 (?:agotar*|hacer (?:efectiva|valer))|<must> ~12 agotar (?:las posibilidades|es[ae] poliza"
    "|la garantia)",
)
# How the money goes back is no denial of it.
MEANS_OF_PAYMENT = Phrase("en (?:efectivo|tiendas?|dinero efectivo)|cuentas? de (?:terceros|otr*)|mismo medio")
CONSUMER_HAS_A_SAY = Phrase("<consumer>|tu|puedes|podras|su eleccion")
OTHER_COVER = Phrase("<keeps_rights>|garantia (?:extendida|adicional|voluntaria|comercial)")
REPAIR_FIRST = Phrase(
    "(?:primero|primera instancia|primer lugar|primera opcion|siempre(?! intent| busc| procur| trat)) ~5 "
    "(?:repar(?:ar*|ad*|acion)|reponer)",
    "repar* ~2 (?:primero|en primera instancia)",
    "(?:si|caso de|cuando|caso que) ~5 no ~4 (?:repar*|arregl*) ~14 (?:cambi*|reempla*|devol*|reembols*|repo[ns]*)",
    "(?:cambi*|reempla*|devol*|reembols*) ~10 (?:si|cuando|caso de) ~8 no ~4 (?:repar*|arregl*)",
    "(?:tras|despues de|luego de) ~3 (?:reparaciones|intentos|ingresos)|(?:segunda|tercera) (?:reparacion|falla)",
    "(?:<refund> ~6 <only>|<only> ~3 <refund>) ~10 (?:stock|existencias?|reemplaz*|reponer*|repar*)",
    "<only> ~6 (?:stock|reponer*) ~8 <refund>",
    "repar* ~6 antes de ~6 (?:cambi*|reempla*|devol*|reembols*)",
)
CONSUMER_CHOOSES = Phrase(
    "(?:<consumer>|puedes|podras|puede|podra|derecho a) ~5 (?:eleg*|elig*|opt(?:ar|a|e)|escog*)",
    "a (?:su|tu) (?:libre )?(?:eleccion|arbitrio)",
    "(?:eleccion|opcion) del? <consumer>|(?:eliges|elijas|prefieras|prefiera)|triple opcion|6 x 3",
)
SPARED = Phrase("<keeps_rights>|<second_hand>|(?:garantia|cobertura) (?:extendida|adicional|voluntaria|comercial)")
NOT_FOR_FAULTS = Phrase("<change_of_mind>|(?:salvo|excepto|a menos|excepcion) ~9 (?:<fault>|garantia)")
GOODS = Phrase("<goods>|cambi*|devolucion*|compra")
OTHER_CASE = Phrase("<freight>|<for_cause>|<not_returnable>|tiendas? fisicas?|si|pasad*|transcurrid*|fuera|despues")
HEDGES = Phrase(
    "(?<!no )(?:puede|podra)s? ~3 (?:elegir|optar|pedir|exigir|solicitar) ~5 (?:dinero|reembolso|devolucion)|prefier*"
    "|si ~3 acept*|vencid*|(?:despues|pasados) ~3 (?:6|seis)",
)


def check(passage: Passage) -> Answer:
    faulty = passage.is_about(FAULTY)
    if faulty and (first := passage.says(MAKER_FIRST)) and " no " not in passage.words:
        return Breach("legal-guarantee.maker-first", first) if passage.as_of >= PRO_CONSUMER_ACT else LAWFUL
    if (
        passage.says(FAULT)
        and passage.says(REFUND)
        and not passage.says(NOT_FOR_FAULTS)
        and (cut := passage.affirms(DEDUCTS))
    ):
        return Breach("legal-guarantee.deduction", cut, BROAD)
    no_refund = None if passage.says(MEANS_OF_PAYMENT) and not passage.says(FAULT) else passage.refuses(NO_REFUND)
    decides = " o " in passage.words and sellers_power(passage, DECIDES)
    if decides and not (passage.clause_says(CONSUMER_HAS_A_SAY) or passage.clause_says(OTHER_COVER)):
        return Breach("legal-guarantee.seller-chooses", decides, BROAD)
    if not (faulty or no_refund):
        return None
    if passage.says(SPARED) or passage.says(NOT_FOR_FAULTS):
        return LAWFUL
    if passage.is_about(SPARED):
        return None
    if not faulty:
        unqualified = not (passage.is_about(NOT_FOR_FAULTS) or passage.clause_says(FAULTY) or passage.says(OTHER_CASE))
        if (
            no_refund
            and unqualified
            and (passage.is_about(GOODS) or passage.clause_says(GOODS))
            and not passage.is_of_services()
            and Assurance.GUARANTEE not in passage.context.assurances
        ):
            return Breach("legal-guarantee.no-refund", no_refund, ARGUABLE)
        return None
    chooses = passage.clause_says(CONSUMER_CHOOSES)
    if no_refund and not passage.says(CONSUMER_CHOOSES) and not passage.is_of_services():
        return Breach(
            "legal-guarantee.no-refund", no_refund, PLAIN if passage.says(FAULTY) and not chooses else ARGUABLE
        )
    if chooses:
        return LAWFUL
    only_exchange = not passage.says(ONLY_FOR_FAULTS) and passage.says(ONLY_EXCHANGE)
    if match := passage.says(SELLER_CHOOSES) or passage.says(REPAIR_FIRST) or only_exchange:
        return Breach("legal-guarantee.seller-chooses", match, BROAD)
    credit = not passage.clause_says(MONEY_BACK) and passage.affirms(GIVES_CREDIT)
    return Breach("legal-guarantee.no-refund", credit, ARGUABLE) if credit else None


RULE = Rule(
    check,
    cues=(
        "repar cambi reempla repo sustitu reembols rembols reintegr devol devuel restitu gift vale cupon saldo credito "
        "agotar efectiva valer dinero compensa primer previamente",
    ),
    clears=("legal-guarantee",),
    unless=(consumers_fault, no_fault_found, extra_cover, given_free, same_means_of_payment),
    hedges=HEDGES,
)
