"""Articles 16 c, 16 e and 43: what the provider says it does not answer for decides which one applies."""

import re

from analysis.statute.parties import is_consumers
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule

NOT_LIABLE = Phrase("<not_liable>")
SUBJECT = Phrase("<consumer>")
RELEASES = Phrase("exim*|exoner*|liber*|renunci*|relev*|deslig*|imput*|exig*|reclam*")
KEPT = Phrase(
    "(?:no|nada|ningun*) (?!garantiz|asegur)~9 (?:exim|exoner|liber|exclu|limit)(?!ada|ado)* ~7 responsabilidad",
    "(?:qued|est)* el <consumer> (?:liberad|exent|eximid)*|el <consumer> (?:qued|est)* (?:liberad|exent|eximid)*",
)
SAVING = Phrase("<keeps_rights>")
OWN_FAULT = Phrase(
    "(?:incluso|aun|aunque|inclusive|incluid*|incluyendo|ni siquiera) ~9 (?:dolo|culpa|negligen*)",
    "(?:nuestr[oa]|propi[oa]) (?:dolo|culpa|negligencia)|negligencia ~2 nuestra",
)
SWEEPING = Phrase(
    "(?:ningun|cualquier|todo|toda|ninguna|cualesquiera) (?:tipo de |clase de |otro )?<harm>",
    "<harm> ~3 (?:alguno|de (?:cualquier|ninguna|ningun|toda))",
    "(?:in)?direct[oa]s|lucro cesante|consecuen(?:tes|cial*)|incidentales|punitivos|dano (?:moral|emergente)",
)
CONSUMERS_DOING = Phrase(
    "<misuse>",
    "(?:datos?|direccion*|informacion|domicilio|correo|medidas?|tallas?) ~6 "
    "(?:errone*|incorrect*|incomplet*|equivocad*|mal|fals*|inexact*) ~6 "
    "(?:<consumer>|ingres*|proporcion*|entreg*|indic*)",
    "(?:direccion*|datos) ~2 (?:errone*|incorrect*|incomplet*|equivocad*|mal)|error* ~3 (?:del|por el) <consumer>",
    "error* ~3 (?:direccion|datos)|(?:ingres|proporcion|entreg)* ~4 (?:errone*|incorrect*)|ausencia del",
    "error* ~6 (?:direccion|domicilio)|(?:imputad|atribuid)* al <consumer>|descuidos?",
    "(?:clave|contrasena)s? ~8 (?:compart|divulg|revel|entreg)*|(?:certeza|veracidad|falsedad"
    "|autenticidad) ~5 (?:datos|documentos)",
    "datos (?:personales )?(?:ingresad|provist|proporcionad|suministrad)*|inobservancia|incumplimiento "
    "de [st]us? (?:obligacion*|deber*)",
    "no (?:proteg|resguard|segui)* ~2 (?:clave|contrasena|instrucciones|indicaciones)",
    "no (?:presentarse|asistir|retirar)|inasistencia|(?:retrasos?|atrasos?) del <consumer>",
    "(?:no ~1 (?:tien|llev|port|cuent)*|falta de|incapacidad) ~6 (?:documentos|documentacion|visas?|pasaporte)",
    "error* ~9 (?:correo|e mail|email|telefono)",
    "direccion ~6 no (?:existe|corresponde|es correcta)|(?:si|cuando) (?:el|la) [a-z]+ no responde",
    "no ~2 (?:nadie|moradores|quien reciba)|<consumer> no (?:se encuentr|est)*",
)
LINKS = Phrase(
    "enlaces?|links?|hiper(?:vinculo|enlace)s?|vinculos?",
    "(?:sitios?|paginas?) (?:web )?(?:de terceros|extern*|enlazad*)|otros sitios",
)
OUTSIDE_EVENT = Phrase("<force_majeure>")
# A provider answers for ordinary negligence too.
ONLY_GRAVE_FAULT = Phrase(
    "(?:salvo|excepto|a menos) ~6 (?:dolo(?! ~2 (?:culpa|negligencia))|(?:culpa|negligencia) grave)"
)
EXCEPT_OWN_FAULT = Phrase(
    "(?:salvo|excepto|a menos|siempre que no|que no) ~9 (?:dolo|culpa|negligencia|imputables?|atribuibles?)"
)
INTERMEDIARY = Phrase(
    "intermedia*|mandatari*|(?:prestad|realizad|ejecutad|operad|organizad)* por terceros|prestador*|aerolineas?",
    "hoteles|organizador*|productora*|anfitrion*|socios comerciales|no ~2 (?:presta|ejecuta"
    "|opera)(?:mos)? (?:el|los) servicios?",
    "operadores|conductor*|restaurant*|comercios (?:asociados|adheridos)",
)
OTHER_USERS = Phrase(
    "otros? (?:usuari|miembr|soci|client|asistent)*|entre (?:los )?usuarios",
    "(?:publicad|subid|generad|emitid|vertid)* por (?:los )?usuarios|conducta de (?:los )?usuarios",
    "(?:actos|acciones|omisiones|conductas?) de los usuarios|vendedores",
)
ERRORS = Phrase(
    "error*|errone*|inexact*|omision*|equivoca*|exactitud|imprecis*",
    "informacion ~8 (?:exacta|precisa|completa|actualizada|veraz)",
)
DELIVERY = Phrase("(?:<delay>|<harm>) ~14 <carrier>|<carrier> ~14 (?:<delay>|<harm>)|<carrier_firm>|paquetes?")
HARM = Phrase("<harm>")
FAILURE = Phrase(
    "<fault>|interrupcion*|virus|caidas?|indisponibilidad|funcionamiento|calidad|incumplimiento*",
    "toda responsabilidad|cualquier responsabilidad|resultados?|responsabilidad alguna|ninguna responsabilidad",
    "suspension|<delay>|complicacion*|consecuencias?|efectos? (?:advers|secundari)*|reaccion*|objetos|pertenencias",
    "precision|(?:con)?fiabilidad|integridad|seguridad",
)
CARD_CONTRACT = Phrase("tarjetas? ~30 (?:cupos?|emisor*|contrato de apertura|intereses)")
OWN_FAILURE = Phrase(
    "fallas?|virus|(?:in)?disponibilidad|lucro cesante|interrupcion*|incapacidad|imposibilidad|funcionamiento"
)
OWN_CARRIER = Phrase("<carrier_firm>")
BLAMES_THE_CARRIER = Phrase("(?:<delay>|<harm>) (?:del?|(?:causad|ocasionad|atribuible|imputable)*) ~4 <carrier_firm>")
OWN_SERVICE = Phrase(
    "(?:interrupcion*|fallas?|caidas?) (?:del|en el) (?:servicio|sistema|sitio|servidor)|perdida de datos",
    "(?:fallas?|incumplimientos?|atrasos?) de (?:(?:nuestros|sus|los) )?(?:proveedores|contratistas)",
)
WHAT_WAS_SOLD = Phrase("(?:por|de|sobre) la (?:calidad|seguridad) ~8 <goods>")
MISUSE = Phrase("<misuse>")
ALSO_HARM = Phrase("ni (?:de|por) (?:los )?<harm>")
PAYMENT_PROVIDER = Phrase(
    "(?:fallas?|error*|problemas?|rechaz*) ~8 (?:bancos?|bancari*|transbank|webpay|pasarelas?|emisor*)"
)
# The first that the sentence names decides.
SUBJECTS = (
    (INTERMEDIARY, "intermediary.general", BROAD),
    (OTHER_USERS, "user-risk.general", ARGUABLE),
    (SWEEPING, "liability-limit.blanket", PLAIN),
    (DELIVERY, "liability-limit.delivery", BROAD),
    (PAYMENT_PROVIDER, "external-risk.general", SUGGESTIVE),
    (HARM, "liability-limit.blanket", BROAD),
    (ERRORS, "provider-errors.disowned", BROAD),
    (FAILURE, "liability-limit.general", ARGUABLE),
)


def check(passage: Passage) -> Answer:
    match = passage.says(NOT_LIABLE)
    if not match:
        return None
    if passage.says(KEPT) or (not RELEASES.search(match[0] + " ") and _is_about_the_consumer(passage, match)):
        return LAWFUL
    if passage.says(ONLY_GRAVE_FAULT):
        return Breach("civil-liability.grave-fault-only", match, ARGUABLE)
    if passage.says(EXCEPT_OWN_FAULT):
        return LAWFUL
    if passage.says(SAVING):
        # A nod to the statute does not tell the consumer that a sweeping exclusion is void.
        sweeping = passage.says(SWEEPING) and not passage.says(CONSUMERS_DOING)
        return Breach("liability-limit.blanket", match, ARGUABLE) if sweeping else LAWFUL
    if passage.says(OWN_FAULT) and not passage.says(SWEEPING):
        return Breach("civil-liability.own-fault", match)
    if passage.says(CONSUMERS_DOING) or passage.is_about(LINKS) or passage.says(OUTSIDE_EVENT):
        return _beyond_a_fair_excuse(passage, match)
    if passage.says(CARD_CONTRACT):
        return LAWFUL
    if match[0].startswith(" sin "):
        # "... sin responsabilidad" trails a power, which is the fault if there is one.
        return Breach("liability-limit.general", match, SUGGESTIVE)
    for subject, reason, confidence in SUBJECTS:
        # "El organizador no responde" names the speaker, not someone else.
        if (named := passage.says(subject)) and not _names_the_speaker(subject, match):
            return Breach(reason, named if passage.lead_in else match, confidence)
    return Breach("liability-limit.general", match, SUGGESTIVE)


def _is_about_the_consumer(passage: Passage, match: re.Match[str]) -> bool:
    return "mos " not in match[0] and SUBJECT.precedes(match, 1) and is_consumers(passage, match)


def _names_the_speaker(subject: Phrase, match: re.Match[str]) -> bool:
    return subject is INTERMEDIARY and (subject.precedes(match, 1) or bool(subject.search(match[0] + " ")))


def _beyond_a_fair_excuse(passage: Passage, match: re.Match[str]) -> Answer:
    """The consumer's own doing, others' pages and force majeure are fair excuses; some sentences add more."""
    if passage.says(OWN_CARRIER) and (not passage.says(CONSUMERS_DOING) or passage.says(BLAMES_THE_CARRIER)):
        return Breach("liability-limit.delivery", match, ARGUABLE)
    if passage.says(WHAT_WAS_SOLD) and not passage.is_about(LINKS) and not passage.says(MISUSE):
        return Breach("liability-limit.general", match, ARGUABLE)
    if passage.says(SWEEPING) or passage.says(ALSO_HARM):
        return Breach("liability-limit.blanket", match, ARGUABLE if passage.says(OWN_FAILURE) else SUGGESTIVE)
    return Breach("liability-limit.general", match, SUGGESTIVE) if passage.says(OWN_SERVICE) else LAWFUL


RULE = Rule(
    check,
    cues=(
        "respons respond cargo multas perjuicios lucro indemniz resarc compensar exim deslig desentiend liber "
        "exent exoner demandad imputable atribuible desentend desvincul",
    ),
    clears=("liability-limit", "civil-liability", "external-risk", "user-risk", "provider-errors", "intermediary"),
)
