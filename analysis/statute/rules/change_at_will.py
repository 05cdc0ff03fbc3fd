"""Article 16 a: the provider may not change the contract on its own."""

import re

from analysis.statute.context import Assurance
from analysis.statute.parties import POWER_CUES, sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule

OTHER_OBJECT = Phrase(
    "(?:conforme|segun|acuerdo|sujet*) ~3 <terms>|enviar*|informar*|avisar*|notificar*|cambi* ~2 (?:<goods>|talla)",
    "(?:el|un) cambio(?! de (?:est|l[oa]s))",
)
CHANGES_TERMS = Phrase(
    "<may> ~3 revisar (?:est[oa]s|l[oa]s presentes) <terms> ~8 <at_will>",
    "<may> ~16 (?:<change>|reformar) (?:~12 |~18 (?:est[oa]s|l[oa]s presentes) )<terms>",
    "<may> ~2 (?:modificar|alterar) ~4 a su (?:solo )?arbitrio",
)
RESERVED_BY_ANYONE = Phrase(
    "(?:derecho|facultad|libertad|posibilidad) (?:de|a|para) ~4 (?:modificar|cambiar|actualizar|reemplazar) ~6 "
    "(?:est[oa]s|l[oa]s presentes) <terms>",
    "(?:derecho|facultad|libertad) (?:de|a|para) (?:realizar|efectuar|introducir|hacer) (?:cambios|modificaciones) ~2 "
    "(?:est[oa]s|l[oa]s presentes) <terms>",
)
CHANGES_THEM = Phrase(
    "<may> ~10 (?:modificar|actualizar|cambiar|alterar|reformar)l[oa]s?",
)
ARE_CHANGED = Phrase("(?<=^ )~6 (?:podran?|pueden?) ser (?:modificad|actualizad)*")
IN_FORCE_AT_ONCE = Phrase(
    "(?:cambios|modificacion*|nueva version)(?! de (?!(?:est|l)[oa]s )) ~8 (?:vigencia|vigor|efectiv[oa]s?|efecto"
    "|regir*|rigen?|obligatori*) ~3 "
    "(?:inmediat*|(?:desde|a partir de|con|tras|al momento de|en el momento de) ~2 publica*)"
)
CHANGES_THE_SERVICE = Phrase(
    "<may> ~12 (?:modificar|cambiar|alterar|variar) ~9 (?:servicios?|prestaciones|coberturas?|malla|superficie"
    "|terminaciones)",
    "<may> ~2 (?:efectuar|realizar|introducir|hacer) ~6 (?:modificaciones|cambios) que",
)
# Changing these binds nobody to anything new.
SIDE_POLICY = Phrase("politicas? de (?:privacidad|cookies)|aviso de privacidad")
THE_CONTRACT = Phrase("terminos|condiciones|contrato|reglamento")
TERMS_CHANGE = Phrase(
    "<terms> ~16 (?:podran?|pueden?|podrian?) ~5 (?:modificad*|modificar|modificarse|modificaciones|actualizad*"
    "|actualizarse|cambiar|cambiarse|cambios|cambiad*|variar|variaciones|alterad*|reformad*|enmendad*"
    "|editad*|reemplazad*|objeto de (?:modificacion|cambio)*)",
    "(?:modificara|actualizara|cambiara) ~2 <terms> ~2 <at_will>",
    "(?:actualizaremos|modificaremos|cambiaremos|decid* (?:modificar|cambiar)) ~2 <terms>",
    "<terms> ~3 (?:se (?:modific|actualiz|cambi)*|cambian) ~2 (?:<at_will>|cada vez que)",
    "<terms> ~8 sujet[oa]s? a (?:cambios?|modificacion*)",
)
TERMS = Phrase("<terms>")
SUBSTITUTES = Phrase(
    "<may> (?:prorrogar|postergar|aplazar) ~1 (?:el plazo de |la (?:fecha de )?)entrega",
    "<may> ~8 (?:sustitu*|reemplaz*|cambiar|modificar|alterar|variar) ~4 "
    "(?:itinerarios?|hoteles|fechas?(?! de (?:entrega|despacho))|artistas?|planes|plan|prestaciones|coberturas?"
    "|horarios?(?! de atencion)|hora de|sedes?|recinto|malla|grilla|programacion)",
)
# "Lo que infrinja estas reglas podrá ser modificado": what changes is not the rules.
BREAKS = Phrase("infrin*|incumpl*|viol(?:e|en)|contraveng*")
EXCHANGES = Phrase("(?:aceptar|autorizar|admitir|recibir) (?:l[oa]s )?cambios")  # of goods
RENOUNCES = Phrase("renuncia*|carece*|no (?:tiene|tendra|tenemos)")
DEPENDS = Phrase("segun|dependiendo|en funcion|de acuerdo|por (?:comuna|region|producto|zona)")
OWN_NEEDS = Phrase("necesidades|conveniencia|intereses|criterio|estime")
POWER = Phrase("<may>")
AT_WILL = Phrase("<at_will>")
PRICE = Phrase("<price>")
NO_NOTICE = Phrase("<no_notice>")
SPARES_THE_CONSUMER = Phrase("<future_only>|<with_consent>")
WITHOUT_CONSENT = Phrase(
    "sin ~4 (?:consentimiento|aceptacion|autorizacion|acuerdo)|incluso|aun(?! no)|inclusive|retroactivamente",
    "(?:tambien|con efecto) ~4 (?:ya|en curso|vigentes|pendientes)",
    "sin requerir",
)
NOTICE = Phrase(
    "notificar*|avisar*|informar*|comunicar*|notificad*|informad*|comunicad*|anticipacion|(?<!sin )(?:previo aviso"
    "|aviso previo)"
)
HEDGES = Phrase(
    "expresamente ~1 acept*|acept* expresamente",
    "(?:compras?|pedidos?|reservas(?! el)|cada reserva|ordenes|plan|contratos|contrataciones|ventas|inscripciones) ~7 "
    "(?:rig*|regi*|sujet*|segui*|siguen?|vigentes?|ya|anterior*|previ*|antes|en curso|en ejecucion|sucesivo|despues"
    "|posterior*)",
    "(?:solo|unicamente|exclusivamente) (?:\\w+ )?(?:para|a|si|cuando|respecto|desde)|futur[oa]s|conserv*|respet*"
    "|no (?:le |te |se )?(?:afect|aplic|oblig|alter|rig|regi)*",
)


def check(passage: Passage) -> Answer:
    match = (
        sellers_power(passage, CHANGES_TERMS)
        or passage.says(RESERVED_BY_ANYONE)
        or passage.says(TERMS_CHANGE)
        or (passage.is_about(TERMS) and (sellers_power(passage, CHANGES_THEM) or _changed_unnamed(passage)))
    )
    other = None if match else _other_change(passage)
    spared = passage.says(SPARES_THE_CONSUMER) or ((match or other) and _spared_nearby(passage))
    if spared and not passage.says(WITHOUT_CONSENT):
        return LAWFUL
    if not match:
        return other
    if (
        RENOUNCES.precedes(match, 4)
        or " no " in match[0]
        or passage.words.startswith(" ningun")
        or (DEPENDS.follows(match, 2) and not OWN_NEEDS.follows(match, 5))
    ):
        return None
    if EXCHANGES.search(match[0] + " "):
        return None
    if BREAKS.precedes(match, 4) or (OTHER_OBJECT.search(match[0] + " ") and not passage.says(AT_WILL)):
        return None
    reason = "unilateral-change.without-notice" if passage.says(NO_NOTICE) else "unilateral-change.general"
    return Breach(reason, match, _grade(passage, match))


def _changed_unnamed(passage: Passage) -> re.Match[str] | None:
    """Match "puede ser modificado" when the sentence before names the terms."""
    return passage.says(ARE_CHANGED) if TERMS.search(passage.previous) else None


def _other_change(passage: Passage) -> Breach | None:
    at_will = passage.says(AT_WILL)
    if match := sellers_power(passage, SUBSTITUTES):
        unasked = at_will or not passage.clause_says(NOTICE)
        return Breach("unilateral-change.substitution", match, ARGUABLE if unasked else SUGGESTIVE)
    if match := sellers_power(passage, CHANGES_THE_SERVICE):
        return Breach("unilateral-change.general", match, ARGUABLE if at_will else SUGGESTIVE)
    match = None if passage.says(PRICE) else passage.says(IN_FORCE_AT_ONCE)
    return Breach("terms-change.no-notice", match, ARGUABLE) if match else None


def _grade(passage: Passage, match: re.Match[str]) -> float:
    at_will = passage.says(AT_WILL)
    if passage.says(WITHOUT_CONSENT) and at_will:
        return PLAIN
    side_policy = passage.says(SIDE_POLICY) and not passage.says(THE_CONTRACT)
    if side_policy or Assurance.PAST_ORDERS in passage.context.assurances:
        return ARGUABLE if at_will else SUGGESTIVE
    if passage.says(NO_NOTICE):
        return PLAIN
    if passage.clause_says(NOTICE):
        return BROAD if at_will else ARGUABLE
    if at_will or " reserv" in match[0]:
        return PLAIN
    # "Si los cambiamos, lo publicaremos aquí" claims no power in so many words.
    return BROAD if passage.says(POWER) else ARGUABLE


def _spared_nearby(passage: Passage) -> bool:
    """Whether the clause limits changes in the consumer's favour.

    A kept price does not excuse unannounced changes to the terms.
    """
    limits = list(SPARES_THE_CONSUMER.finditer(passage.clause))
    if passage.says(NO_NOTICE) and not passage.says(PRICE):
        return any(not PRICE.precedes(limit, 2) for limit in limits)
    return bool(limits)


RULE = Rule(
    check,
    cues=(
        "modifi cambi actuali alter enm vari reemplaz sustitu corregi reform revisar editad reescrib adaptar version "
        "prorrogar postergar aplazar",
        f"{POWER_CUES} posib decid actualizaremos modificaremos cambiaremos sujet sin vez cualquier cuando "
        "inmediat publica modificara actualizara cambiara revisar",
    ),
    clears=("unilateral-change", "terms-change", "price-change", "discretion"),
    hedges=HEDGES,
)
