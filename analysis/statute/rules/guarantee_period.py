"""Articles 20, 21 and 41: six months to claim for goods (three, before Ley 21.398), 30 working days for a service."""

from analysis.statute.context import Assurance
from analysis.statute.deadlines import Role, role
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import DAYS_PER_WORKING_DAY, Period, periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.scope import consumers_fault, extra_cover
from analysis.statute.trades import WORDS, Trade
from domain.law_dates import SIX_MONTH_GUARANTEE

# In days, with the words for it.
SIX_MONTHS = 180, ("6 meses", "6 months")
THREE_MONTHS = 90, ("3 meses", "3 months")
DAYS_FOR_PERISHABLES = 7
DAYS_FOR_A_SERVICE = 30 * DAYS_PER_WORKING_DAY
# A repair shop that says "30 días" has most likely dropped a word of the statute's.
DAYS_NEARLY_ENOUGH = 30
# In characters: "Cables: 3 meses", a row of a table, needs no verb.
LONGEST_ROW = 70

GUARANTEE = Phrase("<guarantee>")
IN_OTHER_WORDS = Phrase(
    "reparacion* mal hecha*|garantiza* ~4 <goods> (?:por|durante)",
    "(?:optar|elegir) ~14 reparacion ~12 (?:cambio|reposicion|devolucion)",
    "(?:3|tres) meses ~14 reparacion ~12 (?:cambio|reposicion|devolucion)",
)
FAULT = Phrase("(?<!sin )(?<!sin ninguna )(?<!libre de )(?<!excepto )(?<!salvo )<fault>")
FAULTS_HEADING = Phrase("<guarantee>|<fault>|danad*|equivocad*|errone*")
OTHER_COVER = Phrase(
    "<second_hand>|<perishable>",
    "garantia (?:extendida|adicional|voluntaria|comercial|complementaria)|(?:meses|dias) (?:adicionales|mas|extra)",
    "(?:sobre|ademas de|despues de|suman? a) (?:los|la) ~2 legal*|(?:deposito|boleta|cheque|monto) (?:de|en) garantia"
    "|arrendatari*|renta",
)
CALLED_LEGAL = Phrase(
    "(?<!ademas de la )(?<!a la )garantia legal(?: (?:minima|de|es|por|para|los|primeros|la|cual|que|rige|dura"
    "|solo)){0,7}(?= $)"
)
# The old statute's slogan: three remedies for three months.
THREE_BY_THREE = Phrase("garantia (?:legal )?3 (?:x|por) 3")
NOW_SIX = Phrase("6 (?:x|por) 3|3 (?:x|por) 6|(?:6|seis) meses|180 dias")
USED = Phrase("<second_hand>|adicionales|ampli*")
NOT_PERISHABLE = Phrase("no (?:perecibles?|perecederos?)")
VOLUNTARY = Phrase("<change_of_mind>|idealmente|recomend*|suger*|agilizar|preferente*|preferibl*")
# One period for faults and for a change of mind alike is still a period for faults.
BOTH = Phrase(
    "por <fault> ~3 (?:o|y) ~1 (?:talla|color|gusto|<change_of_mind>)|(?:talla|color|gusto) o (?:por )?<fault>",
    "por (?:talla|color|gusto) o por defecto",
    "(?:incluida|incluso por|aun por|incluyendo) (?:la |las |los )?(?:garantia|<fault>)|(?:fallad[oa]s?|fallas?) o no",
)
KEEPS_RIGHTS = Phrase(
    "<keeps_rights>|(?:excepto|salvo) ~3 (?:garantia|<fault>)|no (?:se )?aplica ~4 <fault>",
    "(?:sigue|continua|rige|corre)* ~2 garantia legal",
)
FOR_SOME_GOODS = Phrase("(?:para|en) (?:l[oa]s )?(?:<goods>|baterias?|cables?|todo lo demas|el resto)")
THIS_RIGHT = Phrase("(?:este|dicho|estos|ese|el) (?:derechos?|plazo)|(?:este|dicho|tal) (?:supuesto|caso)")
INHERENT = Phrase("fallas?|defect*|<guarantee>")
LIMITS = Phrase("<only>|<must>|plazo|periodo|dentro|durante|hasta|maximo|vence*|expira*|caduca*")
# Article 41's own period, for the work that a seller of goods does beside them.
WORK_DONE = Phrase("(?:trabajos?|servicios?|instalacion|armado) ~20 (?:30|treinta) dias habiles")
OUTAGE = Phrase("energia|internet|suministro|corte")
EXCHANGES = Phrase("cambios?|devolucion*|retracto")
NOT_THE_GOODS = Phrase("nota de credito|<store_credit>|sin (?:uso|usar)")
# A first stretch with quicker service takes nothing from the months that follow.
QUICKER_AT_FIRST = Phrase(
    "prioridad|prioritari*",
    "(?:cambi|reempla|repo)* ~2 (?:inmediat*|direct*|expres*)|sin (?:pasar por|necesidad de) ~2 (?:tecnic*|revision)",
    "primer[oa]s ~24 (?:sin (?:previa )?(?:revision|evaluacion|diagnostico|informe)|de inmediato|en el acto|mismo dia)",
    "no (?:se )?(?:necesit|requier|exig)* ~2 (?:informe|revision|evaluacion|diagnostico)",
)
NOTHING_LATER = Phrase(
    "<must> ~2 (?:report|inform|avis|notific|reclam|comunic)*",
    "<only> ~2 primer[oa]s|(?:despues|luego|pasad*) ~4 no (?:hay|habra|se|tiene*|[a-z]+mos)",
)
# A further period that starts with a repair takes nothing either.
AFTER_A_REPAIR = Phrase("(?:vuelv*|volv*) a (?:fallar|presentar) ~9 (?:desde|siguientes a|despues de) ~1 reparacion")
# In a table of these, the rows are not kinds of goods.
STEPS_OR_RIGHTS = Phrase(
    "legal|respuesta|revision|evaluacion|diagnostico|reparacion|<refund>|devolucion*|cambios?|<freight>|entrega|etapa"
)
SAME_DAY = Phrase("(?:<must>|<only>) ~2 (?:report|inform|avis|notific|reclam|comunic)* ~5 (?:mismo dia|dia siguiente)")
DAMAGE = Phrase("<fault>|danos?")
OTHER_ERRAND = Phrase("retir*|pag(?:o|ar)|direccion|datos|cancel*|anul*|talla|color")
RETURNS = Phrase("devol*|<refund>|cambios?")
CLOSES = Phrase(
    "(?:pasad|transcurrid|despues|luego|vencid|fuera)* ~22 no ~3 (?:acept|ofrec|proces|realiz|hac|har|proced|admit)*",
    "han (?:pasado|transcurrido) ~14 no|no ~12 (?:pasad|transcurrid)*",
)
HEDGES = Phrase(
    "(?:6|seis) meses|180 dias|ademas|(?<!costo )adicional*|sin que ~4 (?:pierd|afect|limit)*|no (?:pierde|afecta"
    "|limita)*",
)


def check(passage: Passage) -> Answer:
    found = periods(passage.words)
    if (
        (old := passage.affirms(THREE_BY_THREE))
        and passage.as_of >= SIX_MONTH_GUARANTEE
        and not passage.clause_says(NOW_SIX)
    ):
        return Breach("legal-guarantee.short", old, BROAD, {"period": THREE_MONTHS[1], "legal": SIX_MONTHS[1]})
    if not found:
        return _same_day(passage)
    named = bool(passage.says(GUARANTEE) or passage.affirms(FAULT) or passage.says(IN_OTHER_WORDS))
    continues = passage.says(THIS_RIGHT) and passage.clause_says(FAULT) and not passage.clause_says(VOLUNTARY)
    implied = bool(
        continues or _under_faults(passage) or (FAULT.search(passage.previous) and " no debe" not in passage.previous)
    )
    if not (named or implied):
        return _every_return_ends(passage, found)
    days, legal = SIX_MONTHS if passage.as_of >= SIX_MONTH_GUARANTEE else THREE_MONTHS
    # The legal guarantee by its name, with the old statute's three months, whatever else the sentence offers.
    stated = next((period for period in found if CALLED_LEGAL.precedes(period.match, 9)), None)
    if stated and stated.unit == "m" and max(period.days for period in found) < days and not passage.is_about(USED):
        return Breach("legal-guarantee.short", stated.match, PLAIN, {"period": stated.wording, "legal": legal})
    if passage.says(KEEPS_RIGHTS) or (passage.is_about(OTHER_COVER) and not passage.says(NOT_PERISHABLE)):
        return LAWFUL
    voluntary = passage.says(VOLUNTARY) or (not passage.says(FAULT) and passage.is_about(VOLUNTARY))
    if (passage.says(QUICKER_AT_FIRST) and not passage.says(NOTHING_LATER)) or passage.says(AFTER_A_REPAIR):
        return LAWFUL
    if voluntary and not passage.says(BOTH):
        return None
    if passage.is_about(WORDS[Trade.REPAIRS]) or passage.is_of_services() or passage.says(WORK_DONE):
        return _for_a_service(passage, found) if named else None
    if any(period.days >= days for period in found):
        found = [period for period in found if period.days < days and FOR_SOME_GOODS.follows(period.match, 4)]
    roles = [(period, role(period)) for period in found]
    for period, kind in roles:
        if kind is Role.LIMIT and _longer_nearby(passage, days):
            return LAWFUL
        if kind in (Role.COVER, Role.LIMIT):
            grade = _grade(passage, kind, named)
            return Breach("legal-guarantee.short", period.match, grade, {"period": period.wording, "legal": legal})
    unknown = next((period for period, kind in roles if kind is Role.UNKNOWN), None)
    if not unknown:
        return LAWFUL
    # A short period beside a fault, which is no promise of the seller's, is seldom anything but a limit.
    of_cover = named or (passage.heading_says(GUARANTEE) and unknown.days >= DAYS_NEARLY_ENOUGH)
    if of_cover and (_is_a_row_of_goods(passage) or not _longer_nearby(passage, days)):
        grade = ARGUABLE if passage.says(LIMITS) or len(passage.text) < LONGEST_ROW else SUGGESTIVE
        return Breach("legal-guarantee.short", unknown.match, grade, {"period": unknown.wording, "legal": legal})
    return None


def _same_day(passage: Passage) -> Breach | None:
    match = passage.says(SAME_DAY)
    if not match or not passage.says(DAMAGE) or passage.is_about(OTHER_COVER) or passage.clause_says(KEEPS_RIGHTS):
        return None
    return None if passage.says(VOLUNTARY) else Breach("legal-guarantee.general", match, ARGUABLE)


def _under_faults(passage: Passage) -> bool:
    """Whether the heading is about faulty goods. Under "Cambios y garantía", a period is more likely for exchanges."""
    mixed = passage.heading_says(EXCHANGES) and not passage.heading_says(FAULT)
    return passage.heading_says(FAULTS_HEADING) and not (mixed or passage.says(NOT_THE_GOODS))


def _is_a_row_of_goods(passage: Passage) -> bool:
    """Whether a table gives each kind of goods its own period, so that a longer one in another row mends nothing."""
    return " | " in passage.text and not (passage.clause_says(STEPS_OR_RIGHTS) or passage.heading_says(STEPS_OR_RIGHTS))


def _longer_nearby(passage: Passage, days: int) -> bool:
    return passage.clause_says(KEEPS_RIGHTS) or any(other.days >= days for other in periods(passage.clause))


def _grade(passage: Passage, kind: Role, named: bool) -> float:
    """Return the finding's confidence. It is lower where the document gives the six months elsewhere, or sells food."""
    if kind is Role.COVER and named:
        return ARGUABLE if Trade.FOOD in passage.context.trades else PLAIN
    softened = Assurance.GUARANTEE in passage.context.assurances or Trade.FOOD in passage.context.trades
    if not named:
        return SUGGESTIVE if softened else ARGUABLE
    if passage.says(INHERENT):
        return BROAD if softened else PLAIN
    return ARGUABLE if softened else BROAD


def _for_a_service(passage: Passage, found: list[Period]) -> Answer:
    limits = [period for period in found if role(period) in (Role.COVER, Role.LIMIT)]
    if not limits or passage.says(OUTAGE) or passage.in_trade(Trade.FINANCE) or passage.in_trade(Trade.FLIGHTS):
        return None
    longest = max(limits, key=lambda period: period.days)
    if longest.days >= DAYS_FOR_A_SERVICE:
        return LAWFUL
    if longest.days >= DAYS_NEARLY_ENOUGH:
        return None
    grade = BROAD if passage.in_trade(Trade.REPAIRS) else ARGUABLE
    return Breach("legal-guarantee.service", longest.match, grade, {"period": longest.wording})


def _every_return_ends(passage: Passage, found: list[Period]) -> Breach | None:
    """Flag a time limit on returns of every kind, in a document that nowhere keeps the guarantee."""
    if not (passage.context.omits(Assurance.GUARANTEE) and passage.is_about(RETURNS)):
        return None
    days, legal = SIX_MONTHS if passage.as_of >= SIX_MONTH_GUARANTEE else THREE_MONTHS
    limit = next((period for period in found if role(period) is Role.LIMIT), None)
    if not limit or _longer_nearby(passage, days) or passage.is_of_services():
        return None
    if passage.is_about(VOLUNTARY) or passage.is_about(OTHER_COVER) or passage.says(OTHER_ERRAND):
        return None
    firm = passage.says(CLOSES) or (limit.days < DAYS_FOR_PERISHABLES and passage.says(RETURNS))
    details = {"period": limit.wording, "legal": legal}
    return Breach("legal-guarantee.short", limit.match, ARGUABLE if firm else SUGGESTIVE, details)


def _only_misuse(passage: Passage) -> bool:
    return consumers_fault(passage) and not passage.says(INHERENT)


RULE = Rule(
    check,
    cues=("dia mes hora hr hs semana 12 24 48 72 3",),
    clears=("legal-guarantee",),
    unless=(_only_misuse, extra_cover),
    hedges=HEDGES,
)
