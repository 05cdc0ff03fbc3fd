"""Run the rules over a clause's sentences, each rule only where a sentence holds its cues."""

from dataclasses import dataclass, replace
from itertools import compress

from analysis.statute.context import Context
from analysis.statute.memo import remembered
from analysis.statute.passage import Passage, passages
from analysis.statute.rule import ARGUABLE, BROAD, SUGGESTIVE, Breach, Rule
from analysis.statute.rules import RULES
from analysis.statute.scope import denies, excuse, overreaches
from analysis.statute.sieve import Needs, Sifted
from domain.documents import Clause

# Past this many hits in a sentence, another is usually a new name for the same fault, unless it has words of its own.
USUAL_MOST = 2


class _Cues(Sifted):
    """The rules' cues, as needs."""

    def __init__(self) -> None:
        self._rules = remembered(self._cued)
        super().__init__()

    def needs(self) -> list[Needs]:
        return [tuple(frozenset(cues.split()) for cues in rule.cues) for rule in RULES]

    def _cued(self, possible: int) -> list[Rule]:
        return list(compress(RULES, self.passed(possible)))

    def rules(self, words: str) -> list[Rule]:
        return self._rules(self.possible(words) & self.bits)


_CUES = _Cues()


@dataclass(slots=True)
class Hit:
    rule: str
    breach: Breach
    passage: Passage
    trigger: str  # verbatim

    @property
    def category(self) -> str:
        return self.breach.reason.partition(".")[0]


@dataclass(slots=True)
class Reading:
    """What the rules make of one sentence."""

    passage: Passage
    hits: list[Hit]  # the clearest first, one for each category
    cleared: list[str]  # the categories for which it is a lawful near miss
    excuse: str = ""  # why it takes nothing from a consumer in Chile, whatever the category


def read_clause(clause: Clause, context: Context) -> list[Reading]:
    """What the rules make of each sentence and list item of a clause."""
    readings = []
    found: set[str] = set()
    for passage in passages(clause, context):
        reading = read(passage)
        # An item within a sentence adds only what the whole sentence did not show.
        if passage.inline:
            reading.hits = [hit for hit in reading.hits if hit.category not in found]
        else:
            found = {hit.category for hit in reading.hits if hit.breach.confidence > SUGGESTIVE}
        readings.append(reading)
    return readings


def read(passage: Passage) -> Reading:
    reading = Reading(passage, [], [], excuse(passage))
    if reading.excuse:
        return reading
    for rule in _CUES.rules(passage.words):
        answer = rule.check(passage) if rule.language == passage.context.language else None
        if answer is None:
            continue
        if not isinstance(answer, Breach) or _is_answered(answer, rule, passage):
            reading.cleared += () if overreaches(passage) and passage.as_of >= rule.since else rule.clears
        # With no words of its own, an item would only repeat the fault of the line that introduces its list.
        elif trigger := answer.match if isinstance(answer.match, str) else passage.quote(answer.match):
            reading.hits.append(Hit(rule.name, _hedged(answer, rule, passage), passage, trigger))
    if len(reading.hits) > 1:
        reading.hits = _clearest(reading.hits)
    # "No respondemos por:" takes nothing by itself; its items are read with it.
    if passage.introduces and reading.cleared and not reading.hits:
        reading.excuse = "lead-in"
    return reading


def _is_answered(breach: Breach, rule: Rule, passage: Passage) -> bool:
    if passage.as_of < rule.since or any(check(passage) for check in rule.unless):
        return True
    return not isinstance(breach.match, str) and denies(breach.match)


def _hedged(breach: Breach, rule: Rule, passage: Passage) -> Breach:
    if not rule.hedges or breach.confidence <= ARGUABLE:
        return breach
    # In "en ningún caso la tienda responderá por", the last word at fault promises nothing.
    last = -1 if isinstance(breach.match, str) else passage.words.rfind(" ", 0, breach.match.end())
    hedged = any(hedge.start() != last for hedge in rule.hedges.finditer(passage.words + passage.following[1:]))
    return replace(breach, confidence=ARGUABLE) if hedged else breach


def _clearest(hits: list[Hit]) -> list[Hit]:
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda each: -each.breach.confidence):
        if not best or hit.breach.confidence > SUGGESTIVE:
            best.setdefault(hit.category, hit)
    kept: list[Hit] = []
    for hit in best.values():
        if len(kept) < USUAL_MOST or (hit.breach.confidence >= BROAD and not any(_overlap(hit, each) for each in kept)):
            kept.append(hit)
    return kept


def _overlap(one: Hit, other: Hit) -> bool:
    first, second = (hit.passage.text.find(hit.trigger) for hit in (one, other))
    return first < second + len(other.trigger) and second < first + len(one.trigger)
