"""Practices that the statute forbids by name, each in an article of its own."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import BROAD, LAWFUL, Answer, Breach, Rule
from analysis.statute.trades import Trade

OVERSELLS = Phrase(
    "(?:<may>|autoriza*) ~4 (?:sobrevender|sobreventa|sobrecupos?)",
    "(?:<may>|vendera) ~4 (?:entradas|localidades|pasajes|asientos|boletos|cupos) ~5 (?:capacidad|aforo)",
)
WITHIN_CAPACITY = Phrase("hasta|segun|conforme|respetando|dentro de|limit*|reduc*")
FOREIGN_TEXT_RULES = Phrase(
    "(?:prevalec|prim|rig|regi)* ~3 (?:version|texto) ~2 (?:ingles*|portugues*|aleman*|frances*|chin[oa])",
    "(?:version|texto) ~2 (?:ingles*|portugues*|aleman*|frances*) ~3 (?:prevalec|prim|rig|regi)*",
)
USED_PARTS = Phrase("(?:repuestos|piezas|componentes) (?:usad|refaccionad|reacondicionad)* ~5 <no_notice>")
NO_PREPAYMENT = Phrase(
    "no (?:se )?(?:podra|puede|admite|acepta|permite)* ~2 (?:prepag*|pag* anticipad*) ~3 (?:credito|prestamo|deuda"
    "|cuotas)"
)
OWN_CARD_ONLY = Phrase("<only> ~2 (?:pag|compr)* ~3 con (?:nuestra tarjeta|la tarjeta de la (?:tienda|casa|empresa))")
DISCOUNT = Phrase("descuentos?|ofertas?|promocion*|precio")
OWN_WORKSHOP = Phrase(
    "(?:pierde|perdera|anula|caduca)* ~2 garantia legal ~12 (?:mantencion*|taller*)",
    "(?:mantencion*|taller*) ~12 (?:pierde|perdera|perder|anula|caduca)* ~2 garantia legal",
)
FORCED_TIP = Phrase("propina ~5 obligatori[oa]|% de (?:servicio|propina) ~2 no es (?:opcional|voluntari[oa])")
DISCRIMINATES = Phrase(
    "(?:neg|rechaz|imped|no (?:se )?(?:atend|atiend|admit|vend))* ~10 (?:por|segun|razon de) (?:su )?"
    "(?:apariencia|nacionalidad|raza|religion|orientacion sexual|discapacidad|condicion social)"
)
BANS = (
    (FOREIGN_TEXT_RULES, "consumer-law.language"),
    (USED_PARTS, "consumer-law.used-parts"),
    (NO_PREPAYMENT, "consumer-law.prepayment"),
    (OWN_WORKSHOP, "legal-guarantee.own-workshop"),
    (FORCED_TIP, "hidden-charges.general"),
    (DISCRIMINATES, "refusal-to-sell.discrimination"),
)


def check(passage: Passage) -> Answer:
    if match := passage.says(OVERSELLS):
        # Airlines may overbook, and compensate as the Código Aeronáutico says.
        lawful = passage.in_trade(Trade.FLIGHTS) or passage.says(WITHIN_CAPACITY)
        return LAWFUL if lawful else Breach("consumer-law.overselling", match, BROAD)
    if (match := passage.says(OWN_CARD_ONLY)) and not passage.says(DISCOUNT):
        return Breach("consumer-law.tied-sale", match, BROAD)
    return next((Breach(reason, match, BROAD) for ban, reason in BANS if (match := passage.says(ban))), None)


RULE = Rule(
    check,
    cues=(
        "sobrev sobrecupo capacidad aforo ingles portugues aleman frances chin usad refaccionad reacondicionad prepag "
        "anticipad tarjeta mantencion taller propina opcional voluntari apariencia nacionalidad raza religion sexual "
        "discapacidad social",
    ),
    clears=("consumer-law",),
)
