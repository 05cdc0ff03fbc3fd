"""Article 3 bis, where a returns policy narrows the retracto without naming it."""

from dataclasses import replace

from analysis.statute.context import Assurance
from analysis.statute.deadlines import Role, role
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.rules.withdrawal_terms import DAYS_TO_WITHDRAW
from domain.law_dates import PRO_CONSUMER_ACT

_RETURN = "(?:devoluci*|devolver*|<refund>)"
_DISLIKE = (
    "(?:gust*|opinion|parecer|arrepent*|disconformidad|insatisfaccion|preferencia|equivoc*|no (?:lo|la) quier*"
    "|expectativas|agrado|motivos personales|arrepient*|errores de compra)"
)
REFUSED = Phrase(
    f"sin {_RETURN} por ~1 {_DISLIKE}|{_DISLIKE} ~5 no (?:es|son) (?:causal|motivo)* ~1 {_RETURN}",
    f"no (?:se )?(?:acept|realiz|hac|har|admit|ofrec|efectu|proced|aplic|pued|pod|hay)* (?!preguntas|cobros|costo"
    f"|cargo|limite|problema)~5 {_RETURN} ~10 {_DISLIKE}",
    f"{_RETURN} ~2 no (?:se )?(?:acept|realiz|admit|proced|aplic)* ~12 {_DISLIKE}",
    "(?:compra*|contratos?) ~12 no (?:se )?(?:pod|pued)* ~2 (?:termin*|dej* sin efecto) ~3 unilateral*",
    "<consumer> no (?:podra|puede|(?:tiene|tendra) ~1 (?:derecho|facultad) (?:a|de)) "
    "(?:poner termino unilateral*|dejar sin efecto) ~3 (?:compra*|contrato)",
    f"no (?:se )?(?:devolvemos|devuelve*|reembolsamos|reembolsa*) ~8 {_DISLIKE}",
)
ONLY_IF_FAULTY = Phrase(f"(?:<only> ~5 {_RETURN}|{_RETURN} ~3 <only>) ~8 (?:<fault>|error*)")
AFTER_A_TIME = Phrase("pasad[oa]s?|pasaron|transcurrid*|vencid*|despues de|luego de|fuera del? plazo")
ONLY_CREDIT = Phrase(
    f"{_RETURN} ~4 <only> (?:en|con|como|mediante|por) ~3 (?:<store_credit>|nota de credito|mercancia)"
)
NO_WAY_BACK = Phrase(
    "una vez (?:realizad|confirmad|pagad|efectuad)* ~2 (?:compra|pago|pedido) ~1 no ~5 (?:anul|cancel)* ~3 "
    "(?:<refund>|devol*)",
    "no (?:se )?(?:acept|admit|realiz|hac)* (?:cancelaciones|anulaciones) ~2 (?:<refund>|devol*)",
)
MAY_RETURN = Phrase(
    "(?:podra*|podes|puede*|tiene*|tendra*|plazo|cuenta* con|dispone*|acept*|quer*|quier*|dese*|solicit*|realizar) ~9 "
    "(?:devolver*|devolucion*)",
    "devolucion* ~3 (?:proced*|acept*|admit*|<only>|<must>)|<must> ser devuelt*",
)
NO_CAUSE_NEEDED = Phrase("sin ~4 (?:causa|motivo)|cualquier (?:motivo|razon|causa)|satisf*|gust*|conforme")
SHIPPING_KEPT = Phrase(
    f"{_RETURN} ~6 (?:sin incluir|excluid[oa]s?|excluyendo|no asi|no (?:incluye|considera)*) ~4 <freight>",
    "(?:descont|descuent|deduc|reten|retien|restar|rebajar)* ~8 (?:<freight>|comision*|gastos administrativos|\\d+ %)",
    "(?:<freight>|comision*) ~4 se (?:descont|descuent|deduc|rest)*|no (?:se )?(?:reembols|devol|devuel)* ~3 "
    "(?:costos?|gastos?|valor) del? <freight>",
    "(?:costos?|gastos?|valor|cargos?) del? (?:<freight>) ~2 no (?:son|es|sera|seran|se) ~1 (?:reembols*|devuel*)",
    "(?:cargo|multa|penalizacion|castigo|retencion|comision|recargo|cobr*) ~6 \\d+ %",
)
PURCHASE = Phrase("<goods>|<order>|devoluci*|anulacion*|original*|(?:de [st]u|del) reembolso")
RETURNING = Phrase(f"{_RETURN}|devuelt*|anulacion*")
SPARED = Phrase(
    "<not_returnable>|<second_hand>|<services>|tiendas? fisicas?|(?<!no )presencial*|comprad* en (?:el local|tienda)"
)
NOT_FAULTY = Phrase("(?:no por|sin|aunque no) ~1 <fault>")
RIGHT_KEPT = Phrase("retract*|<keeps_rights>")
OTHER_CAUSE = Phrase("<fault>|<guarantee>|direccion|ausen*|nadie|fallid*|no ~3 (?:retir|recib)*|incorrect*")
HEDGES = Phrase(
    "(?:10|diez) dias|local|fuera de|pasad*|despues",
)


def check(passage: Passage) -> Answer:
    breach = _narrowing(passage)
    if not breach or passage.is_about(SPARED) or passage.is_of_services():
        return None
    if passage.clause_says(RIGHT_KEPT):
        return LAWFUL
    # Where the document grants the retracto, these are most likely the terms of a further, voluntary policy.
    granted = Assurance.WITHDRAWAL in passage.context.assurances and breach.reason != "withdrawal-right.fee"
    return replace(breach, confidence=SUGGESTIVE) if granted else breach


def _narrowing(passage: Passage) -> Breach | None:
    found = periods(passage.words)
    if any(period.days >= DAYS_TO_WITHDRAW for period in found) and passage.says(AFTER_A_TIME):
        return None
    if match := passage.refuses(REFUSED):
        return Breach("withdrawal-right.excluded", match, BROAD)
    if match := passage.says(NO_WAY_BACK) or (None if passage.says(AFTER_A_TIME) else passage.says(ONLY_IF_FAULTY)):
        return Breach("withdrawal-right.excluded", match, SUGGESTIVE if passage.lead_in else ARGUABLE)
    if passage.is_about(OTHER_CAUSE) and not passage.says(NOT_FAULTY):
        return None
    if match := passage.says(ONLY_CREDIT):
        return Breach("withdrawal-right.credit", match, ARGUABLE)
    if (match := passage.affirms(SHIPPING_KEPT)) and passage.says(RETURNING) and passage.is_about(PURCHASE):
        return Breach("withdrawal-right.fee", match, ARGUABLE)
    windows = [period for period in found if role(period) is Role.LIMIT]
    if windows and max(period.days for period in windows) < DAYS_TO_WITHDRAW and passage.affirms(MAY_RETURN):
        grade = BROAD if passage.says(NO_CAUSE_NEEDED) else ARGUABLE
        return Breach("withdrawal-right.short", windows[0].match, grade, {"period": windows[0].wording})
    return None


RULE = Rule(
    check,
    cues=("devol devuel reembols rembols reintegr unilateralmente efecto anulacion",),
    since=PRO_CONSUMER_ACT,
    hedges=HEDGES,
)
