"""Article 16 g: the provider's own process is neither a compulsory first step nor the last word."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, Answer, Breach, Rule

FIRST_STEP = Phrase(
    "antes de ~6 (?:demand*|accion*|tribunal*|sernac|denunci*|autoridad*|instancias?) ~14 "
    "(?:<must>|acepta|acuerda|obligad[oa]s? a)",
    "<must> ~20 antes de ~6 (?:demand*|accion*|tribunal*|sernac|denunci*|autoridad*)|<must> ~2 "
    "agotar(?! ~5 (?:garantia|poliza) )",
)
LAST_WORD = Phrase(
    "(?:decision*|resolucion*|dictamen|determinacion|veredicto|informe) ~12 "
    "(?:inapelables?|definitiva y|final y|sin (?:derecho a )?apelacion|no admit* (?:apelacion|recurso))",
    "decision* ~6 (?:es|sera|son|seran) final(?:es)?",
    "(?:tom|tendr|tien|adopt)* (?:la )?(?:decision final|ultima palabra)",
    "(?:disputas?|conflictos?|controversias?) ~14 (?:decision es definitiva|sin apelacion)",
)
ARBITRATION = Phrase("arbitra*|arbitro*|concurso|sorteo|jurado|tribunal|juez|(?<!no )(?:puede|podra)s? ~4 sernac")


def check(passage: Passage) -> Answer:
    if match := passage.affirms(FIRST_STEP):
        return Breach("internal-dispute.general", match, ARGUABLE)
    match = passage.says(LAST_WORD)
    return (
        Breach("internal-dispute.final-word", match, ARGUABLE)
        if match and not (passage.says(ARBITRATION) or passage.heading_says(ARBITRATION))
        else None
    )


RULE = Rule(check, cues=("antes agotar inapelable definitiva final palabra apelacion recurso",))
