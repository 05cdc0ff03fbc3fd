"""Article 16 f: no blanks left to be filled later."""

from analysis.statute.blanks import find_blank
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, LAWFUL, Answer, Breach, Rule

FILLED_LATER = Phrase(
    "(?:llen|complet|rellen)* ~10 en blanco|en blanco ~14 (?:llen|complet|rellen)*",
    "(?:firm|suscri|entreg|dej)* ~4 (?:pagare|letra|cheque|mandato|voucher|documento|contrato)s? (?:firmad[oa] )?en "
    "blanco",
)
BEFORE_SIGNING = Phrase("antes de ~3 (?:firm*|suscri*)|inutiliz*|tarjad*|(?:no|nunca|ningun*) ~7 en blanco")
BINDING = Phrase(
    "<must>|<price>|<court>|plazo|dias|monto|multa|leyes|legislacion|pertenece|operad[oa]|rut|razon social"
)


def check(passage: Passage) -> Answer:
    if " en blanco " in passage.words:
        if passage.says(BEFORE_SIGNING):
            return LAWFUL
        if match := passage.says(FILLED_LATER):
            return Breach("blank-spaces.filled-later", match)
    blank = find_blank(passage.text)
    # A missing date or telephone number fails a formal check, but leaves no term open.
    return Breach("blank-spaces.general", blank, ARGUABLE) if blank and passage.says(BINDING) else None


# A blank is punctuation, which no cue can name.
RULE = Rule(check, cues=(), clears=("blank-spaces",))
