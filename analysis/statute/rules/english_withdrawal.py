"""Article 3 bis, in English terms: ten days to withdraw from a purchase of goods, with nothing deducted."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, Answer, Breach, Rule
from analysis.statute.rules.withdrawal_terms import DAYS_TO_WITHDRAW
from domain.law_dates import PRO_CONSUMER_ACT

_RIGHT = (
    "(?:right (?:of|to) (?:withdraw*|retract*|cancel*|return)|withdrawal right|cooling off|retracto|change (?:of|your) "
    "mind)"
)
_NOT = "(?:not|cannot|never|[a-z]+n t)"
RIGHT = Phrase(_RIGHT)
DENIED = Phrase(
    f"(?:no|waives?|{_NOT} (?:have|offer|grant|accept|give)) ~4 {_RIGHT}",
    f"{_NOT} (?:accept|offer|give|issue) ~1 (?:returns|refunds) ~5 (?:for any reason|under any circumstances)",
    f"{_RIGHT} ~8 (?:{_NOT} (?:apply|available|accepted)|excluded|waived)",
)
EXCEPTED = Phrase(
    "perishables?|food|flowers|custom*(?<!customer)(?<!customers)|personali[sz]ed|made to (?:order|measure)|hygiene",
    "underwear|sealed|digital|downloads?|damaged|after ~3 days|flights?|personal use",
)
SERVICES = Phrase("services?|tickets?|bookings?|tours?|subscriptions?|courses?|reservations?")
GOODS = Phrase("goods|products?|items?|purchases?|orders?")
FEE = Phrase("(?<!no )(?:restocking|handling|administrat*) (?:fee|charge)|deduct* ~4 (?:%|shipping|fee)")
RETURNING = Phrase("returns?|returned|refunds?")
SERVING = Phrase("refund*|process*|respond|reply")


def check(passage: Passage) -> Answer:
    named = passage.says(RIGHT)
    if passage.says(EXCEPTED) or (passage.says(SERVICES) and not passage.says(GOODS)):
        return LAWFUL if named else None
    if match := passage.says(DENIED):
        return Breach("withdrawal-right.excluded", match, PLAIN if passage.clause_says(GOODS) else ARGUABLE)
    if (match := passage.says(FEE)) and " not " not in passage.words and (named or passage.says(RETURNING)):
        return Breach("withdrawal-right.fee", match, BROAD if named else ARGUABLE)
    windows = [period for period in periods(passage.words) if not SERVING.precedes(period.match, 8)]
    if not (named and windows):
        return None
    if max(period.days for period in windows) >= DAYS_TO_WITHDRAW:
        return LAWFUL
    return Breach("withdrawal-right.short", windows[0].match, BROAD, {"period": windows[0].wording})


RULE = Rule(
    check,
    cues=("withdraw retract cancel return cooling mind refund",),
    clears=("withdrawal-right",),
    since=PRO_CONSUMER_ACT,
    language="en",
)
