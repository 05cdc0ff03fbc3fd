"""Article 3 bis: ten days from receipt, and the money back within 45, with nothing deducted."""

from analysis.statute.deadlines import Role, role
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import Period, periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, Answer, Breach, Rule
from analysis.statute.trades import Trade
from domain.law_dates import PRO_CONSUMER_ACT

DAYS_TO_WITHDRAW = 10
DAYS_TO_REFUND = 45
# Any longer and the period is probably the guarantee's, or a date in the law's history.
LONGEST_REFUND_DAYS = 179
# The wait for a written confirmation extends the retracto to this, which is no refund period.
EXTENDED_DAYS = 90

WITHDRAWAL = Phrase("<withdrawal>")
RIGHT_KEPT = Phrase("<keeps_rights>|voluntari*|ademas del? ~2 retracto")
REFUND = Phrase("<refund>|abon*|revers*")
FEE = Phrase(
    "(?:descont|descuent|reten|retien|deduc|cobr|rebaj|rest[ae]r)* ~8 (?:%|por ciento|comision"
    "|(?:gastos?|costos?|cargos?) (?:del? "
    "|por )?(?:administra*|operac*|gestion|reposicion|bancari*|envio|despacho))",
    "(?:multa|penalizacion|penalidad|cargo|comision|retencion|recargo|costo) ~3 (?:\\d+ %|\\$|por ciento)",
    "menos ~5 (?:%|gastos|comision|despacho|envio)|(?:devolucion del|reembolso del|recibiras? el|devolveremos el) "
    "[1-9]\\d %",
    "(?:sin incluir|excluid[oa]s?|excluyendo|no asi|no (?:incluye|considera)*) ~4 (?:envio|despacho)",
    "no (?:se )?(?:reembols|devol|devuel|restitu)* ~3 (?:costos?|gastos?|valor) del? (?:envio|despacho)",
    "(?:envio|despacho) ~2 no (?:es |sera |se )?reembols*",
)
NO_FEE = Phrase(
    "sin (?:ningun* )?(?:reten|descont|descuent|deduc|cobr|cost|multa|carg)*|embalaje|empaque|ya prestad*",
    "proporcional*|matricula",
)
CREDIT = Phrase(
    "(?:<only>|<refund>|devolucion*|recibira*|entreg*|emit*|damos|daremos|queda*|abona*) ~8 "
    "<store_credit>|no ~4 <refund>(?<!reembolsable)",
)
OPTIONAL = Phrase(
    "prefier*|eleccion|eleg*|elig*|elij*|opt*|mismo medio|<not_returnable>|<misuse>|<services>|vencid*|pasad*|pasaron"
    "|transcurrid*"
)
FROM_PURCHASE = Phrase(
    "(?:desde|partir de|siguientes a) (?:la |el )?(?:fecha del? |dia del? |momento del? )?(?:la )?(?:compra|pago|orden"
    "|boleta"
    "|facturacion|despacho)"
)
RETURN_FREIGHT = Phrase("<freight> (?:de|por|para) (?:la )?(?:devolucion|vuelta|retorno) ~8 <consumer_pays>")
GOODS = Phrase("<goods>")
RECEIPT = Phrase("recep*|recib*|entrega*|<services>")
HEDGES = Phrase(
    "ademas|integr*|(?:solo|unicamente) si|prefier*|acept* ~1 (?:expresa|voluntaria)*",
)


def check(passage: Passage) -> Answer:
    named = passage.says(WITHDRAWAL)
    if not (named or passage.is_about(WITHDRAWAL)):
        return None
    # Flights and higher education have a retracto of their own.
    if not passage.says(GOODS) and (passage.in_trade(Trade.FLIGHTS) or passage.in_trade(Trade.HIGHER_EDUCATION)):
        return None
    found = periods(passage.words)
    for period in found:
        if _is_late_refund(passage, period):
            return Breach("withdrawal-right.late-refund", period.match, details={"period": period.wording})
    windows = [period for period in found if role(period) is not Role.SERVICE]
    if windows and (named or passage.heading_says(WITHDRAWAL)) and _is_short(passage, windows[0]):
        # A service may exclude the retracto altogether, and so may offer a shorter one.
        if passage.is_of_services():
            return LAWFUL
        grade = PLAIN if named else BROAD
        return Breach("withdrawal-right.short", windows[0].match, grade, {"period": windows[0].wording})
    if (fee := passage.affirms(FEE)) and not passage.says(NO_FEE):
        return Breach("withdrawal-right.fee", fee, BROAD if named and not passage.is_of_services() else ARGUABLE)
    if (
        (credit := passage.refuses(CREDIT))
        and named
        and not (passage.clause_says(OPTIONAL) or passage.says(RIGHT_KEPT))
    ):
        return Breach("withdrawal-right.credit", credit, BROAD)
    early = named and passage.says(GOODS) and not passage.says(RECEIPT) and passage.says(FROM_PURCHASE)
    if early and any(period.days == DAYS_TO_WITHDRAW for period in windows):
        return Breach("withdrawal-right.early-start", early, ARGUABLE)
    fair = passage.says(RETURN_FREIGHT) or any(period.days >= DAYS_TO_WITHDRAW for period in found)
    return LAWFUL if named and fair else None


def _is_short(passage: Passage, window: Period) -> bool:
    if window.days >= DAYS_TO_WITHDRAW or passage.says(RIGHT_KEPT):
        return False
    return not any(
        DAYS_TO_WITHDRAW <= period.days < DAYS_TO_REFUND and role(period) is not Role.SERVICE
        for period in periods(passage.clause)
    )


def _is_late_refund(passage: Passage, period: Period) -> bool:
    extension = period.days == EXTENDED_DAYS and "confirmacion" in passage.words
    return DAYS_TO_REFUND < period.days <= LONGEST_REFUND_DAYS and REFUND.precedes(period.match, 16) and not extension


RULE = Rule(
    check,
    cues=(
        "dia hora hr hs semana mes % ciento $ descont descuent reten retien deduc cobr rebaj resta menos reembols "
        "restitu devol "
        "devuel cambi gift vale cupon credito saldo puntos",
    ),
    clears=("withdrawal-right",),
    since=PRO_CONSUMER_ACT,
    hedges=HEDGES,
)
