"""Article 4: the consumer's rights, suing among them, cannot be waived in advance."""

from analysis.statute.parties import is_the_sellers_act
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, LAWFUL, Answer, Breach, Rule

# Article 26.
DAYS_TO_SUE = 730

_GIVES_UP = (
    "(?:renunci(?:a|as|an|o|ando|ar|ara)|se (?:obliga|compromete)n? a no|se abstendra*|no podran?|no podras"
    "|aceptas? no)"
)
# After an article, "renuncia" is the noun, and nobody gives anything up.
_WAIVES = "(?<! la )(?<! las )(?<! estas )(?<! toda )(?<! cualquier )renunci(?:a|as|an|o|ando|ar|ara)(?! de )"
WAIVES = Phrase(_WAIVES)
COLLECTIVE = Phrase(f"{_GIVES_UP} ~12 (?:accion*|demandas?|juicios?|procedimientos?) (?:colectiv*|de clase)")
ACTIONS = Phrase(
    f"{_WAIVES} ~9 (?:acciones|accion|demand*|tribunal*|juicio|denunci*|recursos?)",
    f"{_GIVES_UP} ~3 (?:demandar*|denunciar|(?:iniciar|ejercer|interponer|entablar|deducir) ~2 "
    "(?:accion* (?:legal*|judicial*|alguna|en contra|contra)|demandas?))",
)
RIGHTS = Phrase(f"{_WAIVES} ~9 (?:reclam*|derechos?|indemniza*|compensacion*|garantias?|reembols*|19[.]?496|exigir)")
LAW_EXCLUDED = Phrase(
    "no (?:(?:se|le|sera|es|seran|son) ){0,2}(?:aplica|rig|regi)* ~5 (?:19[.]?496|ley del consumidor)",
    "no (?:se )?(?:establec|constitu|exist|gener|cre|configur)* ~8 relacion de consumo",
    "(?:prevalec|prim)* ~4 sobre ~6 (?:19[.]?496|(?:ley del|proteccion al) consumidor)",
)
NO_WAIVER = Phrase(
    "(?:no|nada|ningun*) ~14 (?:constitu|implic|signific|interpret|entend|entiend|consider|import|supon|conllev)* "
    "~6 renuncia",
    "irrenunciables?|(?:no|sin) ~2 renunci*|<keeps_rights>|(?:una|dicha|tal|ninguna) renuncia",
    "cualquiera de las partes",
)
OTHER_RULE = Phrase(
    "<withdrawal>|fuero|implicitas|moral|morales|19[.]?628|(?:podra*|puede*) renunciar|renunci* ~3 (?:plan|membresia"
    "|programa"
    "|club|servicio|curso)"
)
TIME_BAR = Phrase(
    "prescripcion ~8 se reduc*",
    "(?:accion*|demandas?) ~14 (?:prescri*|caduc*|(?:interpon|inici|present|entabl|ejerc)* ~3 (?:dentro|plazo))",
)
NO_CLAIM = Phrase(
    "sin (?:derecho|lugar) a ~2 reclam*|no (?:tendra|tendras|habra) (?:derecho|lugar) a ~2 reclam*",
    "nada (?:tendra )?que reclamar",
)
HEDGES = Phrase(
    "(?:<seller>|nosotros) renuncia*|(?:salvo|excepto|a menos)|conserv*|transaccion",
)


def check(passage: Passage) -> Answer:
    if passage.says(NO_WAIVER):
        return LAWFUL
    if (waives := passage.says(WAIVES)) and is_the_sellers_act(waives):
        return LAWFUL
    if match := passage.says(COLLECTIVE):
        return Breach("access-to-justice.collective-actions", match)
    if match := passage.says(ACTIONS):
        return Breach("access-to-justice.waived-actions", match)
    if match := passage.says(LAW_EXCLUDED) or (None if passage.says(OTHER_RULE) else passage.says(RIGHTS)):
        return Breach("consumer-law.waiver", match)
    if (match := passage.says(TIME_BAR)) and any(period.days < DAYS_TO_SUE for period in periods(passage.words)):
        return Breach("access-to-justice.time-bar", match)
    if match := passage.says(NO_CLAIM):
        return Breach("consumer-law.waiver", match, ARGUABLE)
    return None


RULE = Rule(
    check,
    cues=("colectiv renunci irrenunci demand accion denunci reclam 19 prevalec prima aplicable consumo",),
    clears=("consumer-law", "access-to-justice", "rights-obstacle"),
    hedges=HEDGES,
)
