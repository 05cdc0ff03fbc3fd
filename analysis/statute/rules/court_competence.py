"""The law, not the provider, says which kind of court hears a consumer."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import Answer, Breach, Rule

EXCLUDED = Phrase(
    "(?:exclu[iys](?!iv)*|renunci*|en (?:lugar|vez) de|y no|no (?:sera|seran|son|es) competentes?) ~7 policia local",
    "policia local ~5 (?:no (?:sera|seran|son|es|tendra|tendran|podra|podran) (?:competen*|conocer)|incompetentes?"
    "|carec*)",
    "(?:tribunal*|juzgados?) ~4 que ~2 <seller> (?:elija|designe|determine|escoja|indique)",
    "(?:cualquiera sea|sin importar|con independencia de) ~2 (?:cuantia|materia) ~12 <court>",
    "(?:tribunal*|juez|jueces|justicia) ~8 (?:carec* de (?:jurisdiccion|competencia|facultades|atribuciones)|(?:es"
    "|sera|son|seran) ~1 incompetentes?)",
    "no (?:sera|seran|podra|podran) ~1 conocid* por ~3 (?:tribunal*|juez|juzgado*)",
)


def check(passage: Passage) -> Answer:
    match = passage.affirms(EXCLUDED)
    return Breach("court-jurisdiction.excluded-court", match) if match else None


RULE = Rule(check, cues=("tribunal corte juzgado juez jueces justicia policia",))
