"""Article 16 h: the contract may not narrow the means of claiming."""

from analysis.statute.deadlines import Role, role
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, LAWFUL, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.rules.guarantee_period import DAYS_FOR_A_SERVICE, DAYS_NEARLY_ENOUGH
from analysis.statute.scope import consumers_fault, extra_cover, given_free, optional
from domain.law_dates import PRO_CONSUMER_ACT

MUST_REPORT = Phrase(
    "(?:reclam*|quejas?) ~10 <must>|(?:plazo|tiempo) ~5 reclam*",
    "(?:<must>|tien*|plazo|cuenta* con|dispon*) ~9 (?:reclam|notific|report|avis|inform|comunic)*",
)
NOT_DELIVERED = Phrase(
    "reclam*|quejas?|falt(?:e|a|an|antes?)|incomplet*|equivocad*|desconoc*|desconozc*|danos?|danad*",
    "no ~2 (?:recib|lleg|correspond)*|disconformidad",
)
OWN_PERIOD = Phrase("<perishable>|premios?|ganador*|siniestros?|equipaje|<withdrawal>|<change_of_mind>")
BARRED = Phrase(
    "no (?:se )?(?:acept(?!acion)|admit|recib|atend|atiend|proces|consider|dar|hab|proced|acog|tramit|pued|pod)* "
    "(?!deriv)~3 (?:reclam*|quejas?)",
    "(?<!no )(?:pierde*|perder*|perdiendo|caduca*|extingu*) ~4 (?:(?:derecho|posibilidad) ~2 reclam*|todo reclamo)",
    "(?:reclam*|quejas?) ~40 (?:pierde|perdera|perderas) ~3 derecho|reclamos? posterior* ~2 rechazad*",
)
SERNAC = Phrase(
    "(?:no (?:podra|podras|debera)|abst*|se (?:obliga|compromete) a no|prohib*) ~9 "
    "(?:sernac|servicio nacional del consumidor|contracargos?)",
    "(?:no (?:podra|podras|esta permitid[oa])|se (?:obliga|compromete) a no|prohib*) ~4 (?:reclam|denunci)* ~8 "
    "ante (?:cualquier |ningun |ninguna |l[oa]s? )?(?:organismo|autoridad)*",
)
GAGGED = Phrase(
    "(?:no (?:podra|podras|debera)|abst*|se (?:obliga|compromete) a no|prohib*) ~5 "
    "(?:comentarios|resenas|opiniones|publicaciones|evaluaciones) (?:negativ*|desfavorables)"
)
ONE_CHANNEL = Phrase(
    "reclam* ~9 <only> ~7 (?:por escrito|carta|presencial*|en persona|correo|formulario|oficinas?|telefon*)",
    "<only> ~4 reclam* ~7 (?:por escrito|carta|presencial*|en persona|correo|formulario|oficinas?)",
    "unic[oa] (?:canal|medio|via) ~6 reclam*",
)
ROUTES_OPEN = Phrase(
    "(?:aprobad|autorizad)* ~2 (?:boceto|muestra|diseno)",
    "<keeps_rights>|(?:puede*|podra*|sin perjuicio|derecho a) ~8 (?:sernac|servicio nacional|tribunal*|juzgado*)",
    "<second_hand>|fraud*",
)


def check(passage: Passage) -> Answer:
    if match := passage.says(SERNAC) or passage.says(GAGGED):
        return Breach("rights-obstacle.claims-barred", match)
    breach = _narrowing(passage)
    return LAWFUL if passage.says(ROUTES_OPEN) or (breach and passage.clause_says(ROUTES_OPEN)) else breach


def _narrowing(passage: Passage) -> Breach | None:
    if (match := passage.refuses(BARRED)) and not passage.introduces and " exista " not in match[0]:
        return Breach("rights-obstacle.claims-barred", match, ARGUABLE)
    if passage.says(MUST_REPORT) and passage.says(NOT_DELIVERED) and not passage.is_about(OWN_PERIOD):
        for period in periods(passage.words):
            if period.days < DAYS_FOR_A_SERVICE and role(period) is Role.LIMIT:
                grade = ARGUABLE if period.days < DAYS_NEARLY_ENOUGH else SUGGESTIVE
                return Breach("rights-obstacle.claims-barred", period.match, grade)
    match = passage.says(ONE_CHANNEL)
    return Breach("rights-obstacle.single-channel", match, ARGUABLE) if match else None


RULE = Rule(
    check,
    cues=(
        "reclam queja sernac nacional contracargo notific report avisar avisarn informar comunicar "
        "negativ desfavorable",
    ),
    clears=("rights-obstacle", "internal-dispute"),
    since=PRO_CONSUMER_ACT,
    unless=(consumers_fault, optional, extra_cover, given_free),
)
