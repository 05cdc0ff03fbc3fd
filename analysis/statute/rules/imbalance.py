"""Articles 16 g and 16 C: doubts read the provider's way, and duties that run in one direction only."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, Answer, Breach, Rule

OWN_READING = Phrase(
    "(?:dudas?|ambigu*|interpretacion) ~14 (?:a favor de|favorable (?:a|para)|correspondera? (?:\\w+ )?a"
    "|resuelt[oa] por) (?:la |el )?<seller>",
    "ambig* ~14 no ~2 interpret* (?:en )?contra(?! (?:del?|el|la) (?:la )?<consumer>)",
)
ONE_WAY = Phrase(
    "(?:podra|puede|podremos|podemos) ~2 (?:ceder|transferir) ~4 contrato ~7 sin ~3 (?:consentimiento|autorizacion"
    "|acuerdo) del <consumer>",
    "si (?:el|la) <consumer> (?:se )?desist* ~16 (?:multa|pierde|perdera) ~16 si ~3 (?:desist|incumpl|cancel)* ~5 "
    "(?:solo|unicamente|no|nada)",
    "<consumer> ~2 (?:seguir|continuar)* pagando (?:aunque|aun) ~3 <seller> ~4 (?:incumpl*|dejado de|no cumpl*)",
)


def check(passage: Passage) -> Answer:
    if match := passage.says(OWN_READING):
        return Breach("bad-faith.own-interpretation", match)
    match = passage.says(ONE_WAY)
    return Breach("bad-faith.general", match, ARGUABLE) if match else None


RULE = Rule(check, cues=("duda ambig interpretacion desist pagando ceder transferir",))
