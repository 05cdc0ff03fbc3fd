"""Article 16 g: perpetual licences over what the consumer posts, and charges at will."""

from analysis.statute.parties import sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, Answer, Breach, Rule

_FOREVER = "(?:perpetu*|irrevocabl*|a perpetuidad|sin limite de tiempo|indefinid*|para siempre|permanente|ilimitad*)"
LICENCE = Phrase(
    f"(?:licencia|derechos?|permiso|ced(?:e|es|en)|cesion|autoriza*) ~12 {_FOREVER}",
    "(?:ced(?:e|es|en)|transfier*) ~8 (?:totalidad|todos) ~2 derechos|pasa* a ser (?:de )?(?:nuestra )?(?:propiedad"
    "|nuestr[oa]s)",
    "<may> ~5 (?:libre uso|(?:usar*|usad*|utiliz*) ~4 (?:libremente|sin (?:restriccion|limit|compensacion)*))",
    "(?:otorga*|conced*) ~4 licencia ~10 (?<!no )sublicenciable",
    "(?<!incluido )(?<!incluyendo )(?<!pero )sin (?:restriccion*|limitacion*) ~3 (?:editar|copiar|publicar|usar"
    "|utilizar)",
)
CHARGES_AT_WILL = Phrase(
    "<may> ~3 (?:cargar|debitar|cobrar) ~8 (?:cualquier|toda) (?:suma|monto|cantidad|importe) ~3 (?:estime|determine"
    "|considere)"
)
CONSUMERS_OWN = Phrase(
    "contenidos?|imagen*|fotos?|fotografias?|comentarios?|resenas?|opiniones|videos?|voz|ideas|material*|archivos",
    "publi[cq]*",
)
TO_THE_CONSUMER = Phrase("(?:te|le) (?:otorgamos|concedemos|(?:otorga|concede) una)|(?:otorga|concede) al <consumer>")


def check(passage: Passage) -> Answer:
    if match := sellers_power(passage, CHARGES_AT_WILL):
        return Breach("excessive-powers.general", match, ARGUABLE)
    match = passage.says(LICENCE)
    if match and passage.says(CONSUMERS_OWN) and not passage.says(TO_THE_CONSUMER):
        return Breach("excessive-powers.licence", match, ARGUABLE)
    return None


RULE = Rule(
    check,
    cues=(
        "perpetu irrevocabl indefinid siempre permanente limit restriccion cede libremente compensacion licencia "
        "transfier propiedad ilimitad libre cargar debitar cobrar",
    ),
)
