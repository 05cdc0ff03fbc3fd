"""Código Aeronáutico, articles 131 bis, 131 ter, 133 C and 133 H: what a passenger keeps, whatever the fare."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, Answer, Breach, Rule
from analysis.statute.rules.withdrawal_denied import DENIED
from analysis.statute.trades import Trade

DAYS_TO_WITHDRAW = 2

DOMESTIC = Phrase("nacional*|cabotaje|domestic*|dentro (?:de chile|del pais)")
INTERNATIONAL = Phrase("internacional*")
_TAXES = "(?:tasas?|derechos|impuestos) (?:de embarque|aeroportuari*|aeronautic*)"
KEEPS_TAXES = Phrase(
    f"{_TAXES} ~9 (?:no|tampoco) ~2 (?:<refund>|devuel*|devol*|restitu*)",
    f"(?:pierde*|perder*|no ~2 (?:<refund>|devuel*|devol*)) ~9 (?:tambien|ni|incluid*|incluyendo|y) (?:de )?(?:las "
    f"|los )?{_TAXES}",
    f"no (?:se )?(?:<refund>|devuel*|devol*) (?:las |los ){_TAXES}",
)
TAXES_RETURNED = Phrase(
    f"(?:salvo|excepto|solo|pero) ~4 {_TAXES}|{_TAXES} (?:si |siempre )?(?:se|son|seran) (?:devuel|devol|reembols"
    f"|restitu|reintegr)*"
)
NO_TRANSFER = Phrase(
    "(?:pasajes?|boletos?|billetes?|tickets?) ~10 (?:intransferibles?|no ~3 (?:ced*|transfer*|endos*|traspas*))",
    "(?:cesion|transferencia|endoso|cambio de (?:nombre|titular)) ~10 (?:tiene|tendra) un (?:costo|cargo|valor)",
)
LEG_UNUSED = Phrase(
    "no (?:se |te )?(?:haya )?(?:us|utiliz|utilic|vol|vuel|viaj|present|embar|abord|tom|show)* ~8 (?:tramos?|ida)",
)
_LATER_LEGS = "(?:tramos?|regreso|vuelta|retorno|resto del (?:itinerario|viaje))"
LEGS_LOST = Phrase(
    f"(?:anul|cancel|pierd|perder|perdida)* ~6 {_LATER_LEGS}",
    f"{_LATER_LEGS} ~1 (?:se|sera*|queda*) ~1 (?:anul|cancel|pierd|perder|sin efecto)*",
)
TICKET = Phrase("vuelos?|pasajes?|boletos?|billetes?|tickets?|cabotaje")
WITHDRAWAL = Phrase("<withdrawal>")
BOUGHT_LATE = Phrase("menos de (?:7|siete) dias|(?:despues|pasadas|transcurridas|vencidas) ~2 48")


def check(passage: Passage) -> Answer:
    if match := passage.refuses(KEEPS_TAXES):
        return LAWFUL if passage.says(TAXES_RETURNED) else Breach("forfeiture.boarding-taxes", match)
    flight = passage.in_trade(Trade.FLIGHTS)
    leg = passage.says(LEG_UNUSED) and passage.affirms(LEGS_LOST)
    if not flight:
        # The code binds airlines. On another ticket, the same loss is a contract ended by one side.
        return Breach("unilateral-termination.general", leg, ARGUABLE) if leg else None
    domestic = passage.is_about(DOMESTIC)
    if passage.is_about(INTERNATIONAL) and not domestic:
        return None
    grade = PLAIN if domestic else ARGUABLE
    if match := passage.says(NO_TRANSFER):
        return Breach("consumer-law.ticket-transfer", match, grade)
    if leg:
        return Breach("unilateral-termination.unused-leg", leg, grade)
    if not passage.says(WITHDRAWAL):
        return None
    if passage.says(BOUGHT_LATE):
        return LAWFUL
    hours = [period for period in periods(passage.words) if period.unit == "h"]
    if hours and max(period.days for period in hours) < DAYS_TO_WITHDRAW:
        return Breach("withdrawal-right.flight", hours[0].match, PLAIN if domestic else BROAD)
    match = passage.says(DENIED) if domestic and passage.says(TICKET) and not hours else None
    return Breach("withdrawal-right.flight", match) if match else LAWFUL


RULE = Rule(
    check,
    cues=(
        "tasa embarque aeroportuari aeronautic pasaje boleto billete ticket cesion endoso tramo ida retract arrepent "
        "desisti",
    ),
    clears=("withdrawal-right", "forfeiture"),
)
