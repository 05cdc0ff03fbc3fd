"""Article 16 a: the provider may not change the contract on its own."""

from analysis.statute.parties import POWER_CUES, sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule

OTHER_OBJECT = Phrase(
    "(?:conforme|segun|acuerdo|sujet*) ~3 <terms>|enviar*|informar*|avisar*|notificar*|cambi* ~2 (?:<goods>|talla)",
    "(?:el|un) cambio(?! de (?:est|l[oa]s))",
)
CHANGES_TERMS = Phrase(
    "<may> ~16 (?:<change>|reformar) ~12 <terms>",
    "<may> revisar (?:est[oa]s|l[oa]s presentes) <terms> ~8 <no_notice>",
    "<may> ~2 (?:modificar|alterar) ~4 a su (?:solo )?arbitrio",
)
RESERVED_BY_ANYONE = Phrase(
    "(?:derecho|facultad|libertad|posibilidad) (?:de|a|para) ~4 (?:modificar|cambiar|actualizar|reemplazar) ~6 "
    "(?:est[oa]s|l[oa]s presentes) <terms>"
)
CHANGES_THEM = Phrase("<may> ~10 (?:modificar|actualizar|cambiar|alterar|reformar)l[oa]s?")
TERMS_CHANGE = Phrase(
    "<terms> ~16 (?:podran?|pueden?|podrian?) ~5 (?:modificad*|modificar|modificarse|modificaciones|actualizad*"
    "|actualizarse|cambiar|cambiarse|cambios|cambiad*|variar|variaciones|alterad*|reformad*|enmendad*"
    "|editad*|reemplazad*)",
    "(?:actualizaremos|modificaremos|cambiaremos|decid* (?:modificar|cambiar)) ~2 <terms>",
    "(?:cambios|modificacion*) ~8 (?:vigencia|vigor|efectiv[oa]s?|regir*|rigen?) ~9 <no_notice>",
    "<terms> ~3 (?:se (?:modific|actualiz|cambi)*|cambian) ~2 (?:<at_will>|cada vez que)",
    "<terms> ~8 sujet[oa]s? a (?:cambios?|modificacion*)",
)
TERMS = Phrase("<terms>")
SUBSTITUTES = Phrase(
    "<may> ~8 (?:sustitu*|reemplaz*|cambiar|modificar|alterar) ~4 "
    "(?:productos? ~8 (?:similar*|equivalente*|otro)|itinerarios?|hoteles|fechas?|artistas?|planes|plan"
    "|prestaciones|coberturas?|horarios|sedes?)",
    "(?:enviaremos|despacharemos|entregaremos) ~3 (?:otr[oa]|uno|producto) ~3 (?:similar*|equivalente*) ~3 <no_notice>",
)
# "Lo que infrinja estas reglas podrá ser modificado": what changes is not the rules.
BREAKS = Phrase("infrin*|incumpl*|viol(?:e|en)|contraveng*")
DEPENDS = Phrase("segun|dependiendo|en funcion|de acuerdo|por (?:comuna|region|producto|zona)")
AT_WILL = Phrase("<at_will>")
PRICE = Phrase("<price>")
NO_NOTICE = Phrase("<no_notice>")
SPARES_THE_CONSUMER = Phrase("<future_only>|<with_consent>")
WITHOUT_CONSENT = Phrase(
    "sin ~4 (?:consentimiento|aceptacion|autorizacion|acuerdo)|incluso|aun(?! no)|inclusive|retroactivamente",
    "sin requerir",
)
NOTICE = Phrase(
    "notificar*|avisar*|informar*|comunicar*|notificad*|informad*|comunicad*|anticipacion|previo aviso|aviso previo"
)


def check(passage: Passage) -> Answer:
    match = (
        sellers_power(passage, CHANGES_TERMS)
        or passage.says(RESERVED_BY_ANYONE)
        or passage.says(TERMS_CHANGE)
        or (passage.is_about(TERMS) and sellers_power(passage, CHANGES_THEM))
    )
    substitution = None if match else sellers_power(passage, SUBSTITUTES)
    spared = passage.says(SPARES_THE_CONSUMER) or ((match or substitution) and _spared_nearby(passage))
    if spared and not passage.says(WITHOUT_CONSENT):
        return LAWFUL
    if substitution and not passage.clause_says(NOTICE):
        return Breach("unilateral-change.substitution", substitution, ARGUABLE if passage.says(AT_WILL) else SUGGESTIVE)
    if not match or " no " in match[0] or passage.words.startswith(" ningun") or DEPENDS.follows(match, 2):
        return None
    if BREAKS.precedes(match, 4):
        return None
    if OTHER_OBJECT.search(match[0] + " ") and not passage.says(AT_WILL):
        return None
    if passage.says(NO_NOTICE):
        return Breach("unilateral-change.without-notice", match)
    if passage.clause_says(NOTICE):
        return Breach("unilateral-change.general", match, ARGUABLE if passage.says(AT_WILL) else SUGGESTIVE)
    plain = passage.says(AT_WILL) or " reserv" in match[0]
    return Breach("unilateral-change.general", match, PLAIN if plain else ARGUABLE)


def _spared_nearby(passage: Passage) -> bool:
    """That the price of a purchase is kept says nothing of the terms, if they change unannounced."""
    limits = list(SPARES_THE_CONSUMER.finditer(passage.clause))
    if passage.says(NO_NOTICE) and not passage.says(PRICE):
        return any(not PRICE.precedes(limit, 2) for limit in limits)
    return bool(limits)


RULE = Rule(
    check,
    cues=(
        "modifi cambi actuali alter enm vari reemplaz sustitu corregi reform revisar editad similar equivalente",
        f"{POWER_CUES} posib decid actualizaremos modificaremos cambiaremos sujet sin vez cualquier cuando",
    ),
    clears=("unilateral-change", "terms-change", "price-change", "discretion"),
)
