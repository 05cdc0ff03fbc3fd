"""Articles 16 e, 16 g, 25 and 42: the provider keeps the money, or the goods, for nothing in return."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.trades import Trade
from domain.law_dates import PRO_CONSUMER_ACT

# Article 42: goods left for repair count as abandoned after a year.
DAYS_TO_ABANDON = 360

ABANDONED = Phrase(
    "abandon*|(?:pasa|queda)* (?:a|en) ~2 (?:propiedad|beneficio|poder)|desechad*|rematad*|desguace|donar*|donad*"
    "|dad[oa]s? de baja|reciclad*"
)
CHARITY = Phrase("%|por ciento|utilidades|ganancias")
LEFT_WITH_THE_SELLER = Phrase("repara*|servicio tecnico|soporte tecnico|taller|lavander*|estadia")
_MONEY = (
    "(?:pagad[oa]|abonad[oa]s?|dinero|abonos?|pagos?|montos?|reserva|anticipo|saldos?|matricula|prima|pie|deposito)"
)
KEEPS = Phrase(
    "<no_refund>|ningun* ~2 (?:<refund>|devolucion)|<refund> ~2 no (?:es|sera) (?:posible|procedente)",
    f"(?:pierde*|perder*|perdida) ~4 {_MONEY}|{_MONEY} ~8 (?:queda|pasa)* (?:a|en|para) (?:beneficio|poder|favor de la"
    f"|la <seller>)",
    f"(?:hara|hace) suy[oa]s?|(?:retendra|conservara|retiene|conserva|retener) ~3 {_MONEY}",
    "(?:excluid[oa]|sin incluir|menos|descontad[oa]|no asi|excepto|salvo) ~1 (?:cargo|comision) (?:por|de) "
    "(?:servicio|venta)",
)
WHATEVER_THE_CAUSE = Phrase(
    "ningun (?:motivo|caso|concepto)|ninguna circun*|(?:cualquiera|sea cual) (?:que )?(?:sea|fuere)|cualquier "
    "(?:causa|motivo)",
    "sin excepcion*|pase lo que pase",
)
NOT_PERFORMED = Phrase(
    "banco rechaza el credito",
    "(?:si|cuando|caso de|caso que|aunque|aun|incluso|siquiera) ~6 (?:(?:cancel|suspend|anul|cerr|posterg)[ae]mos"
    "|<seller> ~3 (?:cancel|suspend|anul|cierr|posterg|pon[eg]a? termino|desist)*|nosotros ~2 (?:cancel|suspend)*)",
    "(?:evento|espectaculo|concierto|funcion|show|curso|programa|viaje|vuelo|tour|clases?|proyecto) ~4 "
    "(?:se (?:cancel|suspend"
    "|posterg|reprogram)*|cancelad*|suspendid*|reprogramad*|no (?:se |llegue a )(?:realiz|realic|dict|constru"
    "|impart)*)",
    "(?:cancelacion|suspension|reprogramacion|cambio de (?:fecha|recinto)) ~3 (?:evento|espectaculo|concierto|clases"
    "|recinto)",
    "(?:suspendid|cancelad)[oa] (?:el|la) (?:evento|espectaculo|concierto|funcion|vuelo|curso)",
    "(?:aunque|aun|incluso|siquiera) ~7 (?:no|nunca) (?:se )?(?:llegue|prest|entreg|recib|realic|cumpl)*"
    "|(?:prestado|entregado) o no",
)
BARE = Phrase(
    "(?:tod[oa]s (?:los|las) |los |las )(?:pagos|compras|tarifas|cuotas|cargos|montos|sumas|mensualidades|clases"
    "|sesiones) ~9 no (?:son |seran )?reembolsables",
    "(?<=^ )(?:el|la) (?:abono|reserva|matricula|inscripcion|pago|anticipo) no (?:es|sera) reembolsable(?= $)",
    "(?<=^ )no (?:se |hay |habra |existen )(?:(?:realiz|hac|har|efectu|acept)* )?(?:reembolsos|devoluciones de dinero)",
)
SERVICE_FEE = Phrase("(?:cargos?|comision|tarifa) (?:por|de) (?:servicio|venta|emision)")
NO_NEED_TO_ASK = Phrase(
    "(?:no|sin) (?:tendras? que|tienes? que|necesi*|es necesario) ~2 (?:pedir|solicitar)|ya (?:tomad|prestad|usad"
    "|utilizad)*"
)
EXCEPT = Phrase("salvo|excepto|a menos|excepcion|solo|unicamente")
FOR_CAUSE = Phrase("<for_cause>|no (?:se )?(?:present|asist)*|inasistencia|no show")
EXCEPTED = Phrase(
    "(?<!no )tiene derecho|(?:salvo|excepto|a menos) ~7 (?:<fault>|imputable*|cancel*|ley|legal*|incumpl*|error*)",
    "<keeps_rights>|<not_returnable>|<freight>|en efectivo|(?:su|tu) (?:propio )?banco|cuentas? de (?:terceros|otr*)",
)
GOODS_RETURNED = Phrase("<goods>|talla")
KEEPS_BOTH = Phrase(
    "no ~2 retir* ~16 (?:abandonad* ~5 (?:no|sin) ~3 <refund>|(?:perdera*|pierdes?) ~5 (?:dinero|pagado))"
)
PREPAID = Phrase(
    "gift ?cards?|tarjetas? (?:de )?regalo|notas? de credito|prepag*|saldo (?:a favor|cargado|no utilizado)|billetera",
    "dinero cargado|sesiones pagadas|(?:diferencia|saldo|monto|cupones) no (?:utilizad|usad|consumid)*",
)
LAPSES = Phrase(
    "(?:saldos?|montos?|diferencia|dinero|valor|remanente) ~10 (?:se (?:pierde|perdera|extingu*)|caduca*|queda* para "
    "la|(?:queda|pasa)* (?:a|en) (?:beneficio|poder|favor) de la <seller>)",
    "(?:caduca|pierde|perdera)* ~2 (?:saldo|diferencia|remanente)|(?:caduca|expira|vence)* ~14 (?:sin|no|ni) ~4 "
    "<refund>|vencid* ~8 ni (?:se )?<refund>",
    "sesiones pagadas ~2 caduca*|inactividad ~6 (?:descont|cobr)*",
)
EXPIRES = Phrase("caduca*|expira*|vence*")
RECOVERABLE = Phrase("renov*|renuev*|(?:puedes?|podras?) (?:pedir|solicitar)|gratuit*|promocional*")
OUTAGE = Phrase(
    "interrup*|interrumpid*|cortes? ~14 (?:servicio|suministro|luz|agua|gas|internet|energia|fibra|senal|programad*"
    "|suscriptor)|caidas?|cierre temporal|suspension (?:del servicio|de (?:las )?clases)"
    "|sin (?:servicio|suministro)"
)
STILL_CHARGED = Phrase(
    "no ~5 (?:derecho|lugar) a ~3 (?:descuento|rebaja)s?|no (?:se )?(?:descont|rebaj)*|sin (?:derecho a )?(?:descuento"
    "|rebaja)",
    "(?:cobra|paga|factura)* ~3 (?:complet[oa]|integr*|igual*)|(?:seguir|continuar)* (?:cobr|pag|factur)*",
    "no (?:suspende|exime|libera)* ~4 (?:cobro|pago|pagar)",
)
DEDUCTS = Phrase(
    "(?:descont|descuent|deduc|reten|retien)* ~8 (?:\\d+ %|comision*|(?:gastos|costos) (?:de gestion|administrativ*|ya "
    "incurridos|incurridos))"
)
REFUNDS = Phrase("<refund>")
SELLERS_CANCELLATION = Phrase("falta de stock|imposibilidad|(?:debe|debemos) cancelar|todo reembolso")
HEDGES = Phrase(
    "(?:salvo|excepto|a menos)|pero(?! no limit)|(?:si|se) (?:devuelve|devolvera|reembolsa|reembolsara)|devolveremos"
    "|ya (?:prestad|usad|consumid|realizad|disfrutad)*|proporcional*|<consumer_acts>",
)


def check(passage: Passage) -> Answer:
    return _abandoned(passage) or _outage(passage) or _lapse(passage) or _kept(passage)


def _abandoned(passage: Passage) -> Answer:
    if (
        not passage.says(ABANDONED)
        or passage.says(CHARITY)
        or not (passage.is_about(LEFT_WITH_THE_SELLER) or passage.in_trade(Trade.REPAIRS))
    ):
        return None
    found = periods(passage.words)
    if not found:
        return None
    period = max(found, key=lambda each: each.days)
    if period.days >= DAYS_TO_ABANDON:
        return LAWFUL
    return Breach("forfeiture.abandoned-goods", period.match, details={"period": period.wording})


def _outage(passage: Passage) -> Answer:
    match = passage.says(OUTAGE) and passage.says(STILL_CHARGED)
    if not match or passage.says(FOR_CAUSE):
        return None
    return Breach("forfeiture.interruption", match, PLAIN if passage.in_trade(Trade.UTILITIES) else BROAD)


def _lapse(passage: Passage) -> Answer:
    if not passage.is_about(PREPAID):
        return None
    if passage.clause_says(RECOVERABLE):
        return LAWFUL if passage.says(EXPIRES) else None
    if match := passage.affirms(LAPSES):
        return Breach("forfeiture.expiry", match, BROAD)
    match = passage.affirms(EXPIRES) if passage.says(PREPAID) and periods(passage.words) else None
    return Breach("forfeiture.expiry", match, SUGGESTIVE) if match else None


def _kept(passage: Passage) -> Answer:
    if match := passage.says(KEEPS_BOTH):
        return Breach("forfeiture.general", match, ARGUABLE)
    cancelled = passage.says(NOT_PERFORMED)
    if cancelled and EXCEPT.precedes(cancelled, 6):
        return LAWFUL
    unperformed = cancelled and not passage.says(FOR_CAUSE)
    deducts = passage.says(REFUNDS) and passage.affirms(DEDUCTS)
    if deducts and (unperformed or passage.says(SELLERS_CANCELLATION)):
        return Breach("forfeiture.general", deducts, ARGUABLE)
    match = passage.refuses(KEEPS)
    if not match:
        return None
    if passage.says(NO_NEED_TO_ASK) and not (unperformed and passage.says(SERVICE_FEE)):
        return LAWFUL
    if unperformed:
        return Breach("forfeiture.not-performed", match, BROAD)
    if passage.clause_says(EXCEPTED):
        return None
    if passage.says(GOODS_RETURNED):
        return (
            Breach("withdrawal-right.excluded", match, ARGUABLE)
            if passage.says(WHATEVER_THE_CAUSE) and passage.as_of >= PRO_CONSUMER_ACT
            else None
        )
    if passage.says(WHATEVER_THE_CAUSE):
        return Breach("forfeiture.no-refunds", match, ARGUABLE if passage.says(FOR_CAUSE) else BROAD)
    if passage.says(BARE) and Trade.GOODS not in passage.context.trades:
        return Breach("forfeiture.no-refunds", match, ARGUABLE)
    return Breach("forfeiture.no-refunds", match, SUGGESTIVE) if passage.says(SERVICE_FEE) else None


RULE = Rule(
    check,
    cues=(
        "abandon perd pierd restitu propiedad beneficio poder queda desechad rematad baja recicl desguace dona "
        "reembols rembols "
        "reintegr devol devuel suy reten retien conserva caduca expira vence vigencia inactividad extingu interrup "
        "interrump corte caida cierre suspension suministro",
    ),
    clears=("forfeiture",),
    hedges=HEDGES,
)
