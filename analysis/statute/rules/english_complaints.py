"""Articles 4 and 16 h, in English terms: SERNAC stays open, and the statute cannot be waived."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import Answer, Breach, Rule

_AGENCY = "(?:sernac|consumer (?:protection )?(?:agency|agencies|authority|authorities))"
BARRED = Phrase(
    f"(?:(?:may|shall|will|must|can) not|cannot|agrees? not to|waives?|refrain from|prohibited from) ~9 {_AGENCY}"
)
LAW_EXCLUDED = Phrase(
    "(?:19[.,]?496|consumer (?:protection )?(?:law|act)s?) ~4 (?:does|do|shall|will) not apply",
    "waives? ~6 (?:19[.,]?496|consumer (?:protection )?(?:law|act|rights))",
)
KEPT = Phrase("not ~2 (?:prevent|limit|affect|stop|waive|restrict|be prevented)*|nothing")


def check(passage: Passage) -> Answer:
    if passage.says(KEPT):
        return None
    if match := passage.says(BARRED):
        return Breach("rights-obstacle.claims-barred", match)
    match = passage.says(LAW_EXCLUDED)
    return Breach("consumer-law.waiver", match) if match else None


RULE = Rule(check, cues=("sernac consumer 19",), language="en")
