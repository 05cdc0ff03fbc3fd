"""When a finding cannot stand: the sentence takes nothing from the consumer, or the law came later."""

import tomllib
from collections.abc import Sequence
from datetime import date
from functools import cache
from importlib.resources import files

from analysis.statute.dates import CHOICE_OF_COURT, PRO_CONSUMER_ACT
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase, spaced
from analysis.statute.scope import rules_out
from domain.findings import Finding

# A sentence with none of these neither denies, demands nor reserves anything: it informs, or promises.
ADVERSE = Phrase(
    "no|ni|sin|nunca|ningun*|nada|<only>|<must>|<may>|<consumer_pays>|<at_will>|sujet*|acept*|renunci*|autoriz*|otorg*",
    "conced*|ced*|exim*|exoner*|liber*|exclu*|limit*|oblig*|somet*|riesgos?|responsab*|indemn*|perder*|pierd*|caduc*",
    "entend*|entiend*|presum*|consider*|cobr*|multas?|recargos?|retendr*|reten*|descont*|anul*|cancel*|suspend*",
    "elimin*|leyes|legislacion",
    "<court>|rig*|regi*|arbitr*|compart*|transf*|<change>|automatica*|maxim*|plazo|dias|horas|meses|blanco|irrevocabl*",
)
RESTATES_RIGHTS = Phrase(
    "<keeps_rights>",
    "(?<!no )(?:tiene|tienes|tendra|tendras|tienen) (?:siempre )?(?:el )?derecho (?:a|de) ~2 "
    "(?:compr|desist|eleg|opt|retract|exig|reclam|acud|solicit|ped)*",
    "(?<!no )(?:puede|puedes|podra|podras) ~2 (?:elegir|optar|acudir|reclamar|retractar*|ejercer)",
    "derechos? ~3 irrenunciables?|(?<!no )(?:conserva|mantiene)s? ~2 (?:retracto|garantia|derechos?)",
)
PROMISES = Phrase(
    "no tiene* (?:ningun )?costo|tambien tienen? garantia|nos comprometemos",
    "(?<!no )(?:respondemos|responderemos|asumimos|compensaremos|devolveremos|se devolvera|nos (?:hacemos|haremos) "
    "(?:cargo|responsables?))",
    "<seller> se (?:compromete|obliga) a",
    "(?<!no )(?:tendremos|tenemos|disponemos de|nos tomaremos) ~5 (?:dias|horas) ~2 para",
)
TAKES_BACK = Phrase(
    "<not_liable>|pero|anul*|cancel*|<only>|descont*|renunci*|(?:se|nos) reserv*|<no_reason>|<no_notice>"
)
# The English model learnt European labels, under which any choice of law is suspect.
CHILEAN_LAW = Phrase("laws? ~4 chile|chilean (?:law|laws|legislation)")
ARBITRATION = Phrase("arbitra[jlt]*|arbitros?|mediacion|mediation")

_SINCE = {
    "forum-choice": CHOICE_OF_COURT,
    "withdrawal-right": PRO_CONSUMER_ACT,
    "rights-obstacle": PRO_CONSUMER_ACT,
}


def has_the_makings(category: str, passages: Sequence[Passage]) -> bool:
    """Whether the sentences are on the category's subject."""
    return all(any(passage.says(phrase) for passage in passages) for phrase in _subjects()[category])


@cache
def _subjects() -> dict[str, list[Phrase]]:
    data = tomllib.loads(files(__package__).joinpath("subjects.toml").read_text("utf-8"))
    return {category: [Phrase(line) for line in lines] for category, lines in data.items()}


def reassures(passage: Passage) -> bool:
    """Whether the sentence only restates the consumer's rights or gives the seller's promise."""
    gives = passage.says(RESTATES_RIGHTS) or passage.says(PROMISES)
    return bool(gives and not passage.says(TAKES_BACK)) or rules_out(passage)


def takes_chile_for_abroad(finding: Finding) -> bool:
    return finding.category == "foreign-law" and bool(CHILEAN_LAW.search(spaced(finding.evidence)))


def predates_the_rule(finding: Finding, as_of: date) -> bool:
    if as_of >= PRO_CONSUMER_ACT:
        return False
    if finding.category == "access-to-justice":
        return bool(ARBITRATION.search(spaced(finding.evidence)))
    return as_of < _SINCE.get(finding.category, date.min)
