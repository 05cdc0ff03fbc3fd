"""Article 15 A: a car park charges for the time used, with no rounding up and no fine for a lost ticket."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import LAWFUL, Answer, Breach, Rule
from analysis.statute.trades import Trade

LOST_TICKET = Phrase("(?:perd|pierd|extravi)* ~3 (?:ticket|tique|comprobante|boleto|tarjeta de (?:ingreso|acceso))")
FINE = Phrase(
    "multas?|recargos?|(?:dia|jornada) complet[oa]|tarifa (?:maxima|diaria|fija|unica)|24 horas|\\$ \\d[\\d.]{0,9}"
)
TIME_USED = Phrase("tiempo (?:efectiv*|real*|que)|registros|sin multa|prohibido")
PARKING_FINE = Phrase("(?:dia|jornada) complet[oa]|tarifa (?:maxima|diaria)|vehiculo|auto")
NEVER = Phrase("no|sin|nunca|prohibid*")
ROUNDS_UP = Phrase(
    "fraccion ~8 (?:hora|tramo|periodo) (?:enter|complet)[oa]|(?:redonde|aproxim)* ~5 (?:al alza|hacia arriba"
    "|hora siguiente|superior)",
    "por hora o fraccion",
)


def check(passage: Passage) -> Answer:
    parking = passage.in_trade(Trade.PARKING)
    if passage.says(LOST_TICKET) and (parking or passage.says(PARKING_FINE)):
        match = None if passage.says(TIME_USED) else passage.affirms(FINE)
        return Breach("hidden-charges.parking", match) if match else LAWFUL
    match = passage.says(ROUNDS_UP) if parking and not passage.says(NEVER) else None
    return Breach("hidden-charges.parking", match) if match else None


RULE = Rule(
    check, cues=("ticket tique comprobante boleto tarjeta fraccion redonde aproxim",), clears=("hidden-charges",)
)
