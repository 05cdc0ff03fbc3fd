"""Articles 3 e, 16 g, 16 C and 42: the provider keeps the money or the goods, or reads the contract its own way."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, Answer, Breach, Rule

# Article 42: goods left for repair count as abandoned after a year.
DAYS_TO_ABANDON = 360

ABANDONED = Phrase("abandon*|(?:pasara*|quedara*) a ~2 (?:propiedad|beneficio)|desechad*|rematad*")
REPAIR = Phrase("repara*|servicio tecnico|taller")
NEVER_REFUNDS = Phrase(
    "(?:no|sin) ~5 (?:<refund>|devolucion*) ~10 (?:ningun (?:motivo|caso|concepto)|ninguna circunstancia"
    "|cualquiera sea|(?:aun|incluso|aunque) ~8 (?:cancel*|suspend*|no se (?:preste|realice)))",
    "(?:ningun (?:motivo|caso|concepto)|ninguna circunstancia) ~5 <refund>",
    "(?:tod[oa]s (?:los|las) (?:pagos|compras|tarifas)|ningun pago) ~5 (?:no (?:son )?|es )reembolsables?",
    "no ~3 <refund> ~1 (?:aunque|incluso|aun)",
    "(?<=^ )(?:los|las) (?:pagos|compras|montos|sumas)(?: \\w+)? no (?:son|seran) reembolsables(?= $)",
    "(?:perdida|pierde*|perdera*) ~3 (?:pago|pagado|dinero|abono) ~2 (?:incluso|aun|aunque|cualquiera sea)",
)
CANCELLED_BY_THE_SELLER = Phrase(
    "si (?:la|el) <seller> (?:cancela|suspende) ~12 no (?:se )?(?:devuel|devol|reembols|reintegr)*",
    "si (?:cancel|suspend)[ae]mos ~12 no (?:se )?(?:devuel|devol|reembols|reintegr)*",
)
FOR_CAUSE = Phrase("<for_cause>")
KEEPS_BOTH = Phrase("no ~2 retir* ~16 (?:abandonad* ~5 (?:no|sin) ~3 <refund>|perdera* ~4 (?:dinero|pagado))")
OWN_READING = Phrase(
    "(?:dudas?|ambigu*|interpretacion) ~14 (?:a favor de|favorable (?:a|para)|correspondera? (?:\\w+ )?a"
    "|resuelt[oa] por) (?:la |el )?<seller>",
    "ambig* ~14 no ~2 interpret* (?:en )?contra",
)
EXCEPTED = Phrase("(?<!no )tiene derecho|salvo|excepto|<keeps_rights>|<not_returnable>|<freight>")


def check(passage: Passage) -> Answer:
    if passage.says(ABANDONED) and passage.is_about(REPAIR):
        for period in periods(passage.words):
            if period.days < DAYS_TO_ABANDON:
                return Breach("consumer-law.abandoned-goods", period.match, details={"period": period.wording})
    if match := passage.says(KEEPS_BOTH):
        return Breach("bad-faith.forfeit", match, ARGUABLE)
    cancelled = None if passage.says(FOR_CAUSE) else passage.says(CANCELLED_BY_THE_SELLER)
    if (match := passage.says(NEVER_REFUNDS) or cancelled) and not passage.clause_says(EXCEPTED):
        return Breach("consumer-law.no-refunds", match, ARGUABLE)
    match = passage.says(OWN_READING)
    return Breach("bad-faith.own-interpretation", match) if match else None


RULE = Rule(
    check,
    cues=(
        "abandon perd pierd restitu propiedad beneficio desechad rematad reembols rembols reintegr devol devuel duda "
        "ambig interpretacion",
    ),
)
