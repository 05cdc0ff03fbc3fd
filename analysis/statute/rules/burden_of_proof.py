"""Article 16 d: the contract may not reverse the burden of proof."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule

_PROVE = "(?:probar|demostrar|acreditar|comprobar)"
REVERSED = Phrase(
    "(?:carga|peso) (?:de la prueba|probatoria) ~10 <consumer>|<consumer> ~5 carga de la prueba",
    "(?:<consumer> ~2 <must>|(?:corresponde*|cargo|responsabilidad|incumbe) ~2 <consumer>|debes|deberas|tienes que) "
    f"~5 {_PROVE} ~9 (?:no|<fault>|culpa|negligencia|error*|responsabilidad|origen|dano)",
    "presum* ~18 (?:salvo|a menos|mientras) ~4 <consumer> ~2 (?:prueb|demuestr|acredit)*",
    "(?:se )?presum* ~10 (?:mal uso|culpa del|imputable al|causad* por el)",
    "(?:se (?:tendra|dara|entendera|reputara|considerara)n?) ~22 (?:salvo|a menos|mientras) ~4 (?:prueb|demuestr"
    "|acredit)*"
    " ~1 contrario",
    f"<consumer> quien <must> {_PROVE}|sin (?:que se )?admit* prueba en contrario|no (?:se )?admit* prueba en "
    f"contrario",
)
OWN_RECORDS = Phrase(
    "(?:equival*|implica|significa|importa) ~3 (?:acepta|reconoc|declara)* ~8 ha (?:cumplido|dado ~1 cumplimiento)",
    "(?:registros?|sistemas?|informes?|archivos) ~14 (?:plena prueba|plena fe|prueba (?:suficiente|concluyente"
    "|irrefutable|definitiva|unica)|unica prueba)",
    "(?:cartolas?|estados? de cuenta|liquidacion*|saldos?) ~6 (?:tendra|entendera|dara|considerara)n? ~1 "
    "(?:aprobad|aceptad)*",
)
PROOF_OF_PURCHASE = Phrase(f"{_PROVE} ~2 (?:compra|identidad|edad|acto o contrato)|foto*|imagen*")
ON_THE_PROVIDER = Phrase("(?:corresponde*|recae*|cargo) (?:a|al|en|de|del) (?:la |el )?<seller>")


def check(passage: Passage) -> Answer:
    if passage.says(PROOF_OF_PURCHASE) or passage.affirms(ON_THE_PROVIDER):
        return LAWFUL
    if match := passage.affirms(REVERSED):
        return Breach("burden-of-proof.general", match, BROAD)
    match = passage.says(OWN_RECORDS)
    return Breach("burden-of-proof.own-records", match, ARGUABLE) if match else None


RULE = Rule(
    check,
    cues=(
        "prueb probar probatori demostrar acreditar comprobar presum plena cumpli contrario cartola aprobad aceptad",
    ),
    clears=("burden-of-proof",),
)
