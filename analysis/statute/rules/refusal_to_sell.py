"""Article 13: a sale or service cannot be refused without cause."""

from analysis.statute.parties import POWER_CUES, sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule

REFUSES = Phrase(
    "<may> ~12 (?:rechazar|negar*|denegar|impedir|rehusar*|declinar|no (?:aceptar|procesar|admitir)) ~7 "
    "(?:<order>|servicios?|solicitud*|atencion|vender|prestar*|atender|registro|ingreso|acceso|inscripcion"
    "|<consumer>)",
    "<may> ~6 no (?:vender|atender|contratar|prestar|arrendar|alquilar)|<may> ~8 (?:limitar|restringir) ~3 ventas? ~12 "
    "personas?",
    "(?:se reserva*|nos reservamos) el derecho de (?:admision|(?:elegir|escoger|seleccionar) a ~1 "
    "(?:<consumer>|quien*)|atender a quien)",
    "no (?:esta|estamos|estara) obligad* a (?:aceptar|vender|atender) ~2 (?:ningun*|cualquier|tod[oa]s?)",
)
COURIER = Phrase("*repartidor*|conductor*")
NO_REASON = Phrase(
    "<no_reason>|cualquier (?:persona|pedido|orden|compra|solicitud|cliente|usuario)(?! (?:que|cuy[oa]|con|en estado"
    "|sin(?! previo| aviso| nec| resp| exp)|menor) (?!realic|nos ))"
)
FOR_CAUSE = Phrase(
    "<for_cause>|justificad*|fundad*|objetiv*|stock|error*|seguridad|cambios?|devolucion*|garantia",
    "intemperancia|fuera de chile|sin (?:entrada|ticket|reserva)|veracidad|identificacion|datos personales",
)
# "Las transacciones que excedan el cupo" states a cause that no list of causes holds.
WHICH_ONES = Phrase("que|cuy[oa]s?|dirigid[oa]s|destinad[oa]s")
MERE_EXAMPLES = Phrase("por ejemplo|incluyendo|entre otr[oa]s")
WHATEVER_THE_REASON = Phrase("cualquier (?:motivo|razon|causa)|sin ~4 (?:causa|motivo|justifica*|explicacion*)")
CONDITIONAL = Phrase(
    "(?<!incluso )(?<!aun )(?:si|cuando|siempre que|caso de)|(?:solo|unicamente) (?:por|si|cuando|a)"
    "|(?:<consumer>|personas?|quien*|<order>) (?:que|cuy[oa]) (?!realic|nos |haga)[a-z]+",
)


def check(passage: Passage) -> Answer:
    match = sellers_power(passage, REFUSES)
    if not match or passage.says(COURIER):
        return None
    if passage.says(FOR_CAUSE) and not passage.says(WHATEVER_THE_REASON):
        open_ended = passage.says(MERE_EXAMPLES) and passage.says(NO_REASON)
        return Breach("refusal-to-sell.at-will", match, ARGUABLE) if open_ended else LAWFUL
    if passage.says(NO_REASON):
        return Breach("refusal-to-sell.at-will", match, ARGUABLE if passage.says(CONDITIONAL) else PLAIN)
    return Breach("refusal-to-sell.general", match, SUGGESTIVE if WHICH_ONES.follows(match, 1) else ARGUABLE)


RULE = Rule(
    check,
    cues=(
        "rechazar negar denegar impedir rehusar declinar aceptar procesar admi vender atender contratar prestar "
        "arrendar alquilar "
        "limitar restringir elegir escoger seleccionar",
        f"{POWER_CUES} obligad",
    ),
    clears=("refusal-to-sell",),
)
