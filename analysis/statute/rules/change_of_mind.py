"""Article 3 bis, where a returns policy narrows the retracto without naming it."""

from analysis.statute.dates import PRO_CONSUMER_ACT
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, Answer, Breach, Rule
from analysis.statute.rules.withdrawal_terms import DAYS_TO_WITHDRAW, SERVING

_RETURN = "(?:devoluci*|devolver*|<refund>)"
_DISLIKE = (
    "(?:gust*|opinion|parecer|arrepent*|disconformidad|insatisfaccion|preferencia|equivoc*|no (?:lo|la) quier*"
    "|expectativas)"
)
REFUSED = Phrase(
    f"no (?:se )?(?:acept|realiz|hac|har|admit|ofrec|efectu|proced|aplic|pued|pod|hay)* ~5 {_RETURN} ~10 {_DISLIKE}",
    f"{_RETURN} ~2 no (?:se )?(?:acept|realiz|admit|proced|aplic)* ~12 {_DISLIKE}",
    "(?:compra*|contratos?) ~12 no (?:se )?(?:pod|pued)* ~2 (?:termin*|dej* sin efecto) ~3 unilateral*",
    "<consumer> no (?:podra|puede|(?:tiene|tendra) ~1 (?:derecho|facultad) (?:a|de)) "
    "(?:poner termino unilateral*|dejar sin efecto) ~3 (?:compra*|contrato)",
    f"no (?:se )?(?:devolvemos|devuelve*|reembolsamos|reembolsa*) ~8 {_DISLIKE}",
)
ONLY_IF_FAULTY = Phrase(f"(?:<only> ~5 {_RETURN}|{_RETURN} ~3 <only>) ~8 (?:<fault>|error*)")
NO_WAY_BACK = Phrase(
    "una vez (?:realizad|confirmad|pagad|efectuad)* ~2 (?:compra|pago|pedido) ~1 no ~5 (?:anul|cancel)* ~3 "
    "(?:<refund>|devol*)",
    "no (?:se )?(?:acept|admit|realiz|hac)* (?:cancelaciones|anulaciones) ~2 (?:<refund>|devol*)",
)
MAY_RETURN = Phrase(
    "(?:podra*|puede*|tiene*|tendra*|plazo|cuenta* con|dispone*|acept*|quer*|quier*|dese*|solicit*|realizar) ~9 "
    "(?:devolver*|devolucion*)"
)
NO_CAUSE_NEEDED = Phrase("sin ~4 (?:causa|motivo)|cualquier (?:motivo|razon|causa)|satisf*|gust*|conforme")
SHIPPING_KEPT = Phrase(
    "(?:descont|descuent|deduc|reten|retien)* ~8 (?:<freight>|comision*|gastos administrativos)",
    "(?:costos?|gastos?|valor|cargos?) del? (?:<freight>) ~2 no (?:son|es|sera|seran|se) ~1 (?:reembols*|devuel*)",
    "(?:cargo|multa|penalizacion|retencion|comision|recargo|cobr*) ~4 \\d+ %",
)
PURCHASE = Phrase("<goods>|<order>|devoluci*|anulacion*|original*")
RETURNING = Phrase(f"{_RETURN}|devuelt*|anulacion*")
SPARED = Phrase("<not_returnable>|<second_hand>|<services>|tiendas? fisicas?|(?<!no )presencial*")
NOT_FAULTY = Phrase("(?:no por|sin|aunque no) ~1 <fault>|por ~2 (?:satisfaccion|gusto)")
RIGHT_KEPT = Phrase("retract*|<keeps_rights>")
OTHER_CAUSE = Phrase("<fault>|<guarantee>|direccion|ausen*|nadie|fallid*|no ~3 (?:retir|recib)*|incorrect*")


def check(passage: Passage) -> Answer:
    breach = _narrowing(passage)
    return None if breach and (passage.clause_says(RIGHT_KEPT) or passage.is_about(SPARED)) else breach


def _narrowing(passage: Passage) -> Breach | None:
    if match := passage.says(REFUSED):
        return Breach("withdrawal-right.excluded", match)
    if match := passage.says(ONLY_IF_FAULTY) or passage.says(NO_WAY_BACK):
        return Breach("withdrawal-right.excluded", match, ARGUABLE)
    if passage.is_about(OTHER_CAUSE) and not passage.says(NOT_FAULTY):
        return None
    if (match := passage.affirms(SHIPPING_KEPT)) and passage.says(RETURNING) and passage.clause_says(PURCHASE):
        return Breach("withdrawal-right.fee", match, ARGUABLE)
    windows = [period for period in periods(passage.words) if not SERVING.precedes(period.match, 12)]
    if windows and max(period.days for period in windows) < DAYS_TO_WITHDRAW and passage.affirms(MAY_RETURN):
        confidence = BROAD if passage.says(NO_CAUSE_NEEDED) else ARGUABLE
        return Breach("withdrawal-right.short", windows[0].match, confidence, {"period": windows[0].wording})
    return None


RULE = Rule(
    check, cues=("devol devuel reembols rembols reintegr unilateralmente efecto anulacion",), since=PRO_CONSUMER_ACT
)
