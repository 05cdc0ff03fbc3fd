"""Articles 20 and 21: the legal guarantee lasts six months (three, before Ley 21.398)."""

from analysis.statute.dates import SIX_MONTH_GUARANTEE
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase, words_before
from analysis.statute.quantities import Period, periods
from analysis.statute.rule import ARGUABLE, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule

# In days, with the words for it.
SIX_MONTHS = 180, ("6 meses", "6 months")
THREE_MONTHS = 90, ("3 meses", "3 months")

GUARANTEE = Phrase("<guarantee>")
IN_OTHER_WORDS = Phrase(
    "garantiza* ~4 <goods> (?:por|durante)",
    "(?:19[.]?496|ley del consumidor) ~12 (?:3|tres) meses ~6 (?:recib*|recep*|compra)",
)
FLAWLESS = Phrase("sin ~2 (?:fallas?|defectos?)")
FAULT = Phrase("<fault>")
OTHER_REGIME = Phrase(
    "<perishable>|<second_hand>",
    "garantia (?:extendida|adicional|voluntaria|comercial|complementaria)|(?:meses|dias) (?:adicionales|mas|extra)",
    "(?:sobre|ademas de|despues de|suman? a) (?:los|la) ~2 legal*",
    "garantia (?:de|del|por|sobre) (?:la |el |las |los |nuestr[oa]s? )?(?:reparacion*|servicios?|mano de obra"
    "|instalacion*|trabajos?)",
    "(?:reparacion*|trabajos?|mano de obra|instalacion*|servicios?) ~4 (?:tienen?|cuentan? con|incluyen?) ~4 garantia",
    "(?:deposito|boleta|cheque|monto) (?:de|en) garantia",
)
VOLUNTARY = Phrase("<change_of_mind>|idealmente|recomend*|suger*|agilizar|preferente*")
# One period for faults and for a change of mind alike is still a period for faults.
BOTH = Phrase(
    "por <fault> ~3 (?:o|y) ~1 (?:talla|color|gusto|<change_of_mind>)|(?:talla|color|gusto) o (?:por )?<fault>"
)
SERVICES = Phrase("<services>")
GOODS = Phrase("<goods>|fabrica*")
KEEPS_RIGHTS = Phrase(
    "<keeps_rights>|(?:excepto|salvo) ~3 (?:garantia|<fault>)|no (?:se )?aplica ~4 <fault>",
    "(?:sigue|continua|rige|corre)* ~2 garantia legal",
)
# What stands just before or after a period makes it the guarantee's length, a time to claim, or a time to be served.
LENGTH_BEFORE = Phrase(
    "(?:<guarantee>|garantiza*) ~12 (?:de|es|son|por|dura*|hasta|durante|cubre|a|primer[oa]s|solo|solamente"
    "|unicamente|apenas)(?= $)",
    "(?:garantia(?: legal)?|cobertura|vigencia de la garantia)(?= $)|(?:cobertura|vigencia|duracion) ~1 de(?= $)",
)
LENGTH_AFTER = Phrase("(?<=^ )(?:corridos )?de garantia")
WINDOW_BEFORE = Phrase(
    "(?:tien|tendr|dispon|cuent)* ~5 (?:de|con|hasta)(?= $)|(?:tien|tendr)*(?= $)|primer[oa]s|pasad[oa]s?",
    "transcurrid[oa]s?|plazo ~9 (?:es|sera) de",
    "(?:inform|report|notific|avis|reclam|comunic|contact|solicit|present|denunci|escrib|acept|cambi|devol|hac)* "
    "~18 (?:dentro|plazo|antes|maximo|hasta|en)",
    "(?:plazo|periodo|tiempo) ~9 (?:es|sera|exceder*|superar*|superior|mayor)(?: de| a)?(?= $)",
    "(?:informad|reportad|notificad|reclamad)* ~2 (?:durante|dentro|en)",
    "(?:plazo ~6 (?:fallas?|defectos?)|maximo|hasta)(?= $)",
)
WINDOW_AFTER = Phrase(
    "(?:desde|siguientes?|posteriores|despues|partir|de|tras|luego|contar) ~5 "
    "(?:compra*|recep*|recib*|entrega*|boleta|factura)",
    "para ~2 (?:reclam|inform|report|cambi|devol|solicit|avis|notific|hacer|ejerc|present)*",
)
FROM_THE_PURCHASE = Phrase("(?:desde|siguientes|posteriores|despues|partir) ~4 (?:compra|boleta)")
SERVING = Phrase(
    "estimad*|aproximad*|horarios?|lunes|atencion|demor*|tard*|tom(?:a|ar|ara)",
    "se (?:realiza|efectua|hace|procesa|entrega)n? en|respuesta|respond*|resol*|resuel*|diagnostic*|evalua*|revis*",
    "proces*|gestion*|reflej*|abon*|analiz*|analisis|informe tecnico",
    "(?:reembols|repar|despach|envi|retir|contact|devolv|entreg|repondr|realiz|efectu|inform|coordin"
    "|reemplaz)*(?:emos|amos|ara|aran|era)(?! cambios)",
    "se hara|recibiras?",
    "(?:sera|seran) (?:enviad|entregad|reparad|devuelt|reembolsad|informad|despachad|repuest|reemplazad|contactad"
    "|notificad|transferid|restituid|reintegrad|liberad)*",
    "(?:plazo|tiempo)s? ~2 (?:reparacion|entrega|reembolso|despacho|reposicion)",
)
SELLERS_TURN = Phrase("(?:evalu|revis|diagnostic|analiz|repar|retir|repondr|reemplaz)*(?:emos|amos|ara|aran)|tendremos")
THE_FIRST = Phrase("primer[oa]s?")
FOR_SOME_GOODS = Phrase("(?:para|en) (?:l[oa]s )?(?:<goods>|baterias?|cables?)")
THIS_RIGHT = Phrase("(?:este|dicho|estos|ese) (?:derechos?|plazo)")
INHERENT = Phrase("fallas?|defect*|<guarantee>")
LIMITS = Phrase("<only>|<must>|plazo|periodo|dentro|durante|hasta|maximo|vence*|expira*|caduca*")
IN_TRANSIT = Phrase("danad*|rot[oa]s?|quebrad*|incomplet*|transporte|golpead*")


def check(passage: Passage) -> Answer:
    found = periods(passage.words)
    if not found:
        return None
    named = passage.says(GUARANTEE) or (passage.affirms(FAULT) and not passage.says(FLAWLESS))
    named = named or passage.says(IN_OTHER_WORDS)
    continues = passage.says(THIS_RIGHT) and passage.clause_says(FAULT) and not passage.clause_says(VOLUNTARY)
    implied = continues or passage.heading_says(GUARANTEE)
    if not (named or implied or FAULT.search(passage.previous)):
        return None
    days, legal = SIX_MONTHS if passage.as_of >= SIX_MONTH_GUARANTEE else THREE_MONTHS
    if passage.is_about(OTHER_REGIME) or passage.says(KEEPS_RIGHTS):
        return LAWFUL
    if any(period.days >= days for period in found):
        found = [period for period in found if period.days < days and FOR_SOME_GOODS.follows(period.match, 3)]
        if not found:
            return LAWFUL
    if passage.says(SERVICES) and not passage.clause_says(GOODS):
        return None
    voluntary = passage.says(VOLUNTARY) or (not passage.says(FAULT) and passage.is_about(VOLUNTARY))
    if voluntary and not passage.says(BOTH):
        return None
    for period in found:
        details = {"period": period.wording, "legal": legal}
        if _is_length(period):
            return Breach("legal-guarantee.short", period.match, PLAIN, details)
        if _is_window(period):
            if passage.clause_says(KEEPS_RIGHTS) or any(other.days >= days for other in periods(passage.clause)):
                return LAWFUL
            plain = passage.says(INHERENT) or (named and not passage.says(IN_TRANSIT))
            unsure = ARGUABLE if named or implied else SUGGESTIVE
            return Breach("legal-guarantee.short", period.match, PLAIN if plain else unsure, details)
    if all(SELLERS_TURN.precedes(period.match, 10) for period in found):
        return LAWFUL
    # A short period beside a fault, which is no promise of the seller's, is seldom anything but a limit.
    alone = len(periods(passage.clause)) == 1 and not (passage.clause_says(KEEPS_RIGHTS) or passage.says(SERVING))
    if named and alone and passage.says(LIMITS):
        return Breach("legal-guarantee.short", found[0].match, SUGGESTIVE, {"period": found[0].wording, "legal": legal})
    return None


def _is_length(period: Period) -> bool:
    if LENGTH_AFTER.follows(period.match, 3):
        return True
    return LENGTH_BEFORE.precedes(period.match, 15) and not (period.working or SERVING.precedes(period.match, 15))


def _is_window(period: Period) -> bool:
    if FROM_THE_PURCHASE.follows(period.match, 8) and not SERVING.precedes(period.match, 3):
        return True
    if THE_FIRST.search(words_before(period.match, 1) + period.match[0].lstrip()):
        return True
    if SERVING.precedes(period.match, 10) or SERVING.follows(period.match, 3):
        return False
    return WINDOW_AFTER.follows(period.match, 9) or WINDOW_BEFORE.precedes(period.match, 22)


RULE = Rule(check, cues=("dia mes hora hr hs semana",), clears=("legal-guarantee",))
