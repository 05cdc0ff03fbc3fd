"""Article 16 b: no rise or added charge that the consumer cannot refuse."""

from analysis.statute.parties import POWER_CUES, sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, LAWFUL, SUGGESTIVE, Answer, Breach, Rule

_RAISE = "(?:<change>|aument*|reajust*|ajust*|increment*|subir|elevar|alzas?)"
RAISES = Phrase(f"<may> ~10 {_RAISE} ~6 <price>")
RISES = Phrase(f"<price> ~12 (?:podran?|pueden?|sujet[oa]s?) ~3 {_RAISE}")
ADDS = Phrase(
    "<may> ~8 (?:cobrar|aplicar|agregar|anadir|incorporar|establecer|introducir|cargar|imponer) ~3 "
    "(?:nuev[oa]s (?:cargos|cobros|comisiones|tarifas)|recargos|(?:cargos?|cobros?|comisiones|costos) "
    "(?:adicional*|extra*))"
)
ONGOING = Phrase(
    "(?:aviso|anticipacion) de ~1 dias",
    "vigentes|prima|(?:del|de los) servicios? contratad*|servicios? (?:de pago|pagad*)|unilateral*|plan"
    "|planes|suscripcion*"
    "|membresias?|mensual*|contrat*|cuotas?|aranceles|arancel|comision*",
    "vigencia|renovacion|arancel*|anual*|dias de (?:anticipacion|antelacion)",
)
ALREADY_AGREED = Phrase(
    "(?:tambien a|de una?|sobre) ~2 (?:<order>|<goods>) ya (?:confirmad|pagad|comprad)*",
    "(?:incluso|aun|aunque|inclusive|despues|luego|posterior*) ~8 "
    "(?:pagad*|confirmad*|aceptad*|compra|pago|reserva*|contratad*|vigentes?|pedido|orden)",
    "(?:obligad[oa]s? ~2 a|<must>) (?:abonar|pagar|cubrir) (?:la|las|cualquier) diferencias?",
)
DEPENDS = Phrase("(?<=^ )(?:segun|dependiendo|en funcion|de acuerdo)")
AGREED = Phrase("confirmad*|pagad*|ya")
AT_WILL = Phrase("<at_will>")
LAWFUL_RISE = Phrase(
    "<future_only>|<with_consent>|ipc|uf|unidad de fomento|opcional*|antes de ~3 (?:pag*|compra*|confirm*|finaliz*)"
)
HEDGES = Phrase(
    "(?<!sin )(?:consentimiento|aceptacion|acuerdo)|respet*|conserv*|mant[ie]*|nuev[oa]s (?:<consumer>|contrat*)"
    "|(?:solo|unicamente) (?:si|para|a)",
)


def check(passage: Passage) -> Answer:
    added = sellers_power(passage, ADDS)
    match = added or sellers_power(passage, RAISES) or passage.says(RISES)
    if not match or " no " in match[0]:
        return None
    if DEPENDS.follows(match, 3) and not passage.says(AT_WILL):
        return LAWFUL
    reason = "price-change.added-charges" if added else "price-change.at-will"
    if passage.says(ALREADY_AGREED) and " no " not in passage.words:
        return Breach(reason, match)
    if passage.clause_says(LAWFUL_RISE):
        return LAWFUL
    if added or passage.says(ONGOING):
        return Breach(reason, match) if passage.says(AT_WILL) else Breach("price-change.general", match, ARGUABLE)
    if passage.is_of_services():
        return Breach("price-change.general", match, SUGGESTIVE)
    # A shop's list prices may change: that touches future purchases only.
    return None if passage.says(AGREED) else LAWFUL


RULE = Rule(
    check,
    cues=(
        "precio tarifa valor arancel mensualidad cuota comision cargo costo cobro recargo",
        f"{POWER_CUES} sujet",
    ),
    clears=("price-change", "unilateral-change", "terms-change"),
    hedges=HEDGES,
)
