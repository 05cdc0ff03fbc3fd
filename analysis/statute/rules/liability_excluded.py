"""Articles 15 A, 16 c, 16 e and 43: what the provider says it does not answer for decides which one applies."""

import re

from analysis.statute.parties import is_consumers
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.scope import consumers_fault, sellers_fault, third_party_site
from analysis.statute.trades import Trade

NOT_LIABLE = Phrase("<not_liable>")
SUBJECT = Phrase("<consumer>")
HOLDER = Phrase("titular")
SITE = Phrase("sitio|web|pagina|portal|contenidos?")
RELEASES = Phrase("exim*|exoner*|liber*|renunci*|relev*|deslig*|imput*|exig*|reclam*|excluye|derecho|lugar|nada")
KEPT = Phrase(
    "(?:no|nada|ningun*) (?!garantiz|asegur|sera? respons|es respons)~9 (?:exim|exoner|liber|exclu|limit)(?!ada|ado"
    "|acion)* ~7 responsabilidad",
    "(?:qued|est)* el <consumer> (?:liberad|exent|eximid)*|el <consumer> (?:qued|est)* (?:liberad|exent|eximid)*",
    "(?:imput|atribu|exig)* al <consumer> ~1 responsabilidad",
    "pero si (?:de|por|respond*)",
    "(?:ningun caso|ninguna circunstancia) (?:el <consumer>|usted) (?:sera|es|respond*)|(?:liber|exim|exoner)* al "
    "<consumer> de",
)
SAVING = Phrase("<keeps_rights>")
OWN_FAULT = Phrase(
    "(?:incluso|aun|aunque|inclusive|incluid*|incluyendo|ni siquiera|ni(?= por )) ~9 (?:dolo|culpa|negligen*)",
    "(?:nuestr[oa]|(?<!tu )propi[oa]) (?:dolo|culpa|negligencia)",
)
SWEEPING = Phrase(
    "(?:ningun|cualquier|todo|toda|ninguna|cualesquiera) (?:tipo de |clase de |otro )?(?:<harm>|indemnizacion)",
    "<harm> ~3 (?:alguno|de (?:cualquier|ninguna|ningun|toda))",
    "(?:in)?direct[oa]s|lucro cesante|consecuen(?:tes|cial*)|incidentales|punitivos|dano (?:moral|emergente)",
)
OUTSIDE_EVENT = Phrase("<force_majeure>|imprevisibles?|inevitables?")
# A provider answers for ordinary negligence too.
ONLY_GRAVE_FAULT = Phrase(
    "(?:salvo|excepto|a menos) ~9 (?:dolo(?! ~2 (?:culpa|negligencia)(?! grave))|(?:culpa|negligencia) "
    "(?:grave|manifiesta|inexcusable))"
)
EXCEPT_OWN_FAULT = Phrase(
    "(?:salvo|excepto|a menos|siempre que no|que no) ~9 (?:dolo|culpa|negligencia|imputables?|atribuibles?)",
    "no (?:le |nos )?(?:sean? |son )?(?:imputables?|atribuibles?) a",
    "que no (?:haya|hayamos) (?:causado|provocado)|que no (?:sean?|se|provengan?) ~4 (?:incumplimiento|nuestr[oa]s?"
    "|suy[oa])",
)
SUPPLIERS = Phrase(
    "intermedia*|mandatari*|(?:prestad|realizad|ejecutad|operad|organizad)* por terceros|prestador*|aerolineas?",
    "hoteles|organizador*|productora*|promotor*|anfitrion*|socios comerciales",
    "no ~2 (?:presta|ejecuta|opera)(?:mos)? (?:el|los) servicios?|(?:los|el|por) profesional(?:es)?(?! medico)",
    "operadores|conductor*|restaurant*|comercios (?:asociados|adheridos)|proveedor* (?:direct|final)*|oferentes?"
    "|medicos ~8 independientes",
)
OTHER_USERS = Phrase(
    "otros? (?:usuari|miembr|soci|client|asistent)*|entre (?:los )?usuarios",
    "(?:publicad|subid|generad|emitid|vertid|efectu)* por (?:los )?(?:usuarios|miembros)|conducta de (?:los )?usuarios",
    "(?:actos|acciones|omisiones|conductas?) de los usuarios|vendedores",
)
ERRORS = Phrase(
    "(?<!por )error*|errores|errone*|inexact*|omision*|equivoca*|exactitud|imprecis*",
    "informacion ~8 (?:exacta|precisa|completa|actualizada|veraz)",
)
DELIVERY = Phrase(
    "una vez (?:despachad|enviad|entregad)*|(?:<delay>|<harm>) ~14 <carrier>|<carrier> ~14 (?:<delay>|<harm>)"
    "|<carrier_firm>|servicio postal|no entrega"
)
HARM = Phrase("<harm>")
OWN_SYSTEMS = Phrase(
    "(?:fallas?|problemas|errores) (?:tecnic[oa]s|del? (?:sistema|sitio|servi)*|en el (?:sistema|sitio|servi)*)",
    "interrupcion*|virus|caidas? del?|(?:in)?disponibilidad|continuidad|(?:imposibilidad|incapacidad) de(?:l| ~1) us*",
    "restablecer ~2 (?:sitio|sistema|servicio|plataforma)|codigos? maliciosos?",
    "lucro cesante|indirectos|intercepta*|accesos? no autorizad*|hacke*|fuga|intromision|suplantacion",
)
FAILURE = Phrase(
    "<fault>|funcionamiento|calidad|incumplimiento*|resultados?|suspension|<delay>|consecuencias?",
    "(?:toda|cualquier|ninguna) responsabilidad|responsabilidad alguna|inconvenientes?|fraudes?|diagnosticos?"
    "|tratamientos?|actos|veracidad",
    "efectos? (?:advers|secundari)*|reaccion*|objetos|pertenencias|custodia|vigilancia|precision|(?:con)?fiabilidad"
    "|integridad|seguridad",
)
# What is not the seller's to do in the first place.
OTHERS_AFFAIR = Phrase(
    "una vez recibid*",
    "(?:acuerd|pact|realic|efectu|hag)* ~2 fuera de (?:ella|la plataforma)|que (?:la|una) autoridad",
    "no (?:haya*|fueron|sean?|son) ~1 (?:suministrad|provist|vendid|instalad)*|comercios ~2 con (?:su|tu|la) tarjeta",
    "al portador|(?:adquirid|comprad)* ~3 (?:revendedores|(?:comercios|canales|sitios|puntos) no (?:autorizad"
    "|oficial)*)",
    "tarjetas? ~30 (?:cupos?|emisor*|contrato de apertura|intereses)|apple|google|propiedad intelectual|17[.]?336",
    "(?:<delay>|plazos?|tiempos?) ~3 (?:bancos?|emisor*)|(?:su|tu) (?:propio )?(?:banco|emisor|proveedor de "
    "(?:correo|internet|servicios))|(?:institucion|entidad) "
    "(?:financiera|emisora)",
    "(?:correos|mensajes|sitios|llamadas|cuentas|canales) ~2 (?:fraudulent[oa]s|fals[oa]s|no oficiales)",
    "vicio propio|su propia naturaleza",
    "(?:pago|declaracion) de (?:sus |los )?impuestos|obligaciones (?:fiscales|tributarias|impositivas)|tipo de cambio",
)
OWN_CARRIER = Phrase("<carrier_firm>")
ONE_CAUSE_OF_SEVERAL = Phrase("(?:o|y|ni) (?:por |del? )?(?:el |un )?<misuse>")
PARKED_CARS = Phrase("(?:robos?|hurtos?|danos?) ~12 (?:vehiculos?|autos?|automovil*|estacionamientos?)")
PAYMENT_PROVIDER = Phrase(
    "(?:fallas?|error*|problemas?|rechaz*) ~8 (?:bancos?|bancari*|transbank|webpay|pasarelas?|emisor*)"
)
FOR_FRAUD = Phrase("(?:si|cuando|caso|ante|evento) ~22 (?:fraud*|suplant*|ilicit*)")
COMPLETES_LATER = Phrase("(?:si|cuando) ~8 (?:fuera|sea|es)(?= $)|siguientes? (?:casos|situaciones|circunstancias)")
# The first that the sentence names decides.
SUBJECTS = (
    (SUPPLIERS, "intermediary.general", BROAD),
    (OTHER_USERS, "user-risk.general", ARGUABLE),
    (SWEEPING, "liability-limit.blanket", PLAIN),
    (DELIVERY, "liability-limit.delivery", BROAD),
    (PAYMENT_PROVIDER, "external-risk.general", SUGGESTIVE),
    (HARM, "liability-limit.blanket", BROAD),
    (ERRORS, "provider-errors.disowned", BROAD),
    (OWN_SYSTEMS, "liability-limit.general", BROAD),
    (FAILURE, "liability-limit.general", ARGUABLE),
)
HEDGES = Phrase(
    "<answers>|<consumer_acts>",
    "exclusivamente (?:por|de|al?) ~2 (?:<consumer>|tercer*)",
)


def check(passage: Passage) -> Answer:
    match = passage.refuses(NOT_LIABLE)
    if not match:
        return None
    if passage.says(KEPT) or (not RELEASES.search(match[0] + " ") and _is_about_the_consumer(passage, match)):
        return LAWFUL
    # In an item, the denial may lie in the lead-in, and the words at fault are then the item's own.
    words = match if passage.quote(match) else passage.text.lstrip("•-– ")
    if passage.says(ONLY_GRAVE_FAULT):
        return Breach("civil-liability.grave-fault-only", words, BROAD)
    if passage.says(EXCEPT_OWN_FAULT) or (passage.introduces and passage.says(COMPLETES_LATER)):
        return LAWFUL
    if passage.says(SAVING):
        # A nod to the statute does not tell the consumer that a sweeping exclusion is void.
        sweeping = passage.says(SWEEPING) and not consumers_fault(passage)
        return Breach("liability-limit.blanket", words, ARGUABLE) if sweeping else LAWFUL
    if passage.says(OWN_FAULT) and not passage.says(SWEEPING):
        return Breach("civil-liability.own-fault", words)
    if passage.says(PARKED_CARS) and passage.in_trade(Trade.PARKING) and not consumers_fault(passage):
        return Breach("liability-limit.parking", words)
    if third_party_site(passage) or (passage.says(OTHERS_AFFAIR) and not passage.says(SWEEPING)):
        return LAWFUL
    if consumers_fault(passage) or (passage.says(OUTSIDE_EVENT) and not sellers_fault(passage)):
        return _beyond_a_fair_excuse(passage, words)
    return _by_subject(passage, match, words)


def _by_subject(passage: Passage, match: re.Match[str], words: re.Match[str] | str) -> Answer:
    # "... sin responsabilidad" trails a power, which is the fault if there is one.
    trails = match[0].startswith(" sin ") and not match[0].startswith(" sin que")
    if match[0].startswith(" sin ") and passage.says(FOR_FRAUD):
        return LAWFUL
    # An insurer's list of what a policy leaves out defines the cover that it sells.
    if trails or Trade.INSURANCE in passage.context.trades:
        return Breach("liability-limit.general", words, SUGGESTIVE)
    for subject, reason, grade in SUBJECTS:
        # "El organizador no responde" names the speaker, not someone else.
        if subject.search(passage.own_words) and not _names_the_speaker(subject, match):
            return Breach(reason, words, grade)
    if passage.introduces:
        return LAWFUL
    if sellers_fault(passage):
        return Breach("liability-limit.general", words, BROAD)
    resold = Trade.PLATFORM in passage.context.trades and not passage.lead_in
    return Breach("liability-limit.general", words, ARGUABLE if resold else SUGGESTIVE)


def _is_about_the_consumer(passage: Passage, match: re.Match[str]) -> bool:
    # "El Titular" holds the card at a bank, and in a site's legal notice owns the site.
    if HOLDER.precedes(match, 1) and passage.is_about(SITE) and not passage.in_trade(Trade.FINANCE):
        return False
    return "mos " not in match[0] and SUBJECT.precedes(match, 1) and is_consumers(passage, match)


def _names_the_speaker(subject: Phrase, match: re.Match[str]) -> bool:
    return subject is SUPPLIERS and (subject.precedes(match, 1) or bool(subject.search(match[0] + " ")))


def _beyond_a_fair_excuse(passage: Passage, words: re.Match[str] | str) -> Answer:
    """Flag an exclusion that goes beyond the fair excuses: the consumer's own doing, and force majeure."""
    own_doing = consumers_fault(passage)
    if passage.says(OWN_CARRIER) and not own_doing:
        return Breach("liability-limit.delivery", words, ARGUABLE)
    if passage.says(OWN_SYSTEMS):
        listed = passage.says(ONE_CAUSE_OF_SEVERAL) if own_doing else "," in passage.text
        return Breach("liability-limit.blanket", words, ARGUABLE if listed else SUGGESTIVE)
    if passage.says(SWEEPING) and not own_doing:
        return Breach("liability-limit.blanket", words, SUGGESTIVE)
    return LAWFUL


RULE = Rule(
    check,
    cues=(
        "respons respond cargo multas perjuicios lucro indemniz resarc compensa exim deslig desentiend liber "
        "exent exoner demandad imputable atribuible desentend desvincul danos nada libre custodia cuidado vigilancia",
    ),
    clears=("liability-limit", "civil-liability", "external-risk", "user-risk", "provider-errors", "intermediary"),
    hedges=HEDGES,
)
