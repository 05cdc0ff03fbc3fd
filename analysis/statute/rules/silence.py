"""Article 3 a: silence is not acceptance."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import BROAD, LAWFUL, Answer, Breach, Rule

INACTION = Phrase(
    "silencio|tacita*|(?:falta|ausencia) de (?:respuesta|objecion*|oposicion|rechazo|pronunciamiento)",
    "(?:no|sin que|sin haber*) ~3 (?:objet(?:a|as|e|en|ar|are)|objecion*|opon*|oposicion|rechaz(?:a|as|an|ar|are|o)"
    "|rechac*|manifi*|manifest*|respond(?:e|es|a|er)|pronunci*|disconformidad)",
    "nada dice|(?:vencido|transcurrido) (?:este|dicho|ese|el) plazo ~6 (?:entend|tendr|consider|dar)*",
    "(?:salvo|a menos) que (?!se )~5 (?:objet*|opong*|rechac*|manifiest*|indiqu*|comuniqu*|avis*)",
)
CONTINUED_USE = Phrase(
    "(?:continu*|sig[au]*|segui*) ~2 (?:us(?:ar|ando|o)|ingres*|utiliz*|naveg*|acced*|compr*)",
    "(?:uso|utilizacion|acceso|navegacion) ~5 (?:continu*|posterior*|despues|tras|luego)",
    "(?:cambios|modificaciones) ~14 (?:el|su|tu) uso|(?:usa|utiliza|usar|utilizar|mantiene) ~4 (?:despues|luego"
    "|con posterioridad)",
)
DEEMED = Phrase(
    "(?:entend|entiend|consider|tendr|tien|presum|dar|dan?|constitu|implic|signific|import|equival|supon|asum"
    "|interpret|confirm|indic|tom)* ~9 (?:acept*|aprob*|consent*|consient*|de acuerdo|conform*)",
    "acepta[sn]?|aceptando|aceptacion tacita|valdra como (?:aprobacion|conformidad)",
)
CHANGES = Phrase(
    "cambios?|modifica*|actualiza*|nuev[oa]s? (?:<terms>|<price>|version)|revisad*|enmiendas?|alza|aumento|nuevo texto"
)
RESTATED = Phrase(
    "que no aceptas?|aceptar o rechazar|que (?:l[oa]s? )?rechazas?",
    "silencio ~4 no|no ~5 (?:constitu|implic|signific|entend|entiend|consider|import)* ~4 acept*",
    "(?:ningun caso|nunca) ~8 acept*",
)
FUTURE_ONLY = Phrase("<future_only>")
HEDGES = Phrase(
    "expresa*|casilla|cli(?:c|ck)|anteriores|conserv*|respet*|no (?:le |te |se )?(?:afect|aplic|oblig|alter|rig|regi)*"
    "|(?:solo|unicamente) (?:si|para|a)",
)


def check(passage: Passage) -> Answer:
    inaction = passage.says(INACTION)
    match = inaction or passage.says(CONTINUED_USE)
    if not match or not passage.says(DEEMED):
        return None
    if passage.says(RESTATED) or passage.clause_says(FUTURE_ONLY):
        return LAWFUL
    if passage.is_about(CHANGES):
        return Breach("terms-change.silence", match)
    return Breach("tacit-acceptance.silence", match, BROAD) if inaction else None


RULE = Rule(
    check,
    cues=(
        "acept aprob consent consient acuerdo conform",
        "silencio tacita falta ausencia obje opon oposi recha manif respond pronunci dice vencido transcurrido "
        "salvo menos continu sig segui uso utilizacion acceso navegacion usa utiliza declara",
    ),
    clears=("terms-change", "tacit-acceptance", "unilateral-change"),
    hedges=HEDGES,
)
