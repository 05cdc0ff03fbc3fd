"""A model's finding under the law of an earlier day. The rules carry their own dates."""

from datetime import date

from analysis.statute.phrases import Phrase, spaced
from domain.findings import Finding
from domain.law_dates import CHOICE_OF_COURT, PRO_CONSUMER_ACT

ARBITRATION = Phrase("arbitra[jlt]*|arbitros?|mediacion|mediation")

_SINCE = {
    "forum-choice": CHOICE_OF_COURT,
    "withdrawal-right": PRO_CONSUMER_ACT,
    "rights-obstacle": PRO_CONSUMER_ACT,
}


def predates_the_rule(finding: Finding, as_of: date) -> bool:
    if as_of >= PRO_CONSUMER_ACT:
        return False
    if finding.category == "access-to-justice":
        return bool(ARBITRATION.search(spaced(finding.evidence)))
    return as_of < _SINCE.get(finding.category, date.min)
