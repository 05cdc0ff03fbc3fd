"""Article 16 g: perpetual licences over what the consumer posts."""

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
)
CONSUMERS_OWN = Phrase(
    "contenidos?|imagen*|fotos?|fotografias?|comentarios?|resenas?|opiniones|videos?|voz|ideas|material*|archivos",
    "publi[cq]*",
)
TO_THE_CONSUMER = Phrase("(?:te|le) (?:otorgamos|concedemos|(?:otorga|concede) una)|(?:otorga|concede) al <consumer>")


def check(passage: Passage) -> Answer:
    match = passage.says(LICENCE)
    if match and passage.says(CONSUMERS_OWN) and not passage.says(TO_THE_CONSUMER):
        return Breach("excessive-powers.licence", match, ARGUABLE)
    return None


RULE = Rule(
    check,
    cues=(
        "perpetu irrevocabl indefinid siempre permanente limit restriccion cede libremente compensacion licencia "
        "transfier propiedad ilimitad libre",
    ),
)
