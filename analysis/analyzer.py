"""From clauses to findings, each by the models of its own language."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from analysis.decision.combiner import shipped_combiner
from analysis.decision.verdicts import Placed, decide
from analysis.languages import clause_language, is_short
from analysis.models import Models, judge
from analysis.statute.context import contexts
from analysis.statute.version import RULES_VERSION
from domain.clock import local_date, now
from domain.documents import Clause
from domain.findings import Tier, Verdict, VerdictStatus
from domain.language import detect_language

# Raise it with every release that changes findings: stored ones are then made again, and an older program refuses
# the archive. tests/analysis/test_expected_findings.py fails when findings change under the same version.
METHOD = 2
LANGUAGE_SAMPLE = 200  # clauses, spread over a document, that tell its language
CLAUSES_AT_ONCE = 500  # bounds the memory of a long list of loose clauses
_UNSUPPORTED = Verdict(0.0, status=VerdictStatus.UNSUPPORTED_LANGUAGE)


class Analyzer:
    """Finds the potentially abusive clauses of a document.

    A text too short to tell its language goes to the first language of `models`.
    """

    def __init__(self, models: Mapping[str, Models], *, rules: bool = True) -> None:
        self.models = models
        self.rules = rules
        self.combiner = shipped_combiner()
        of_models = _digest([METHOD, *((language, each.version) for language, each in models.items())])
        of_law = _digest([RULES_VERSION, self.combiner.version])[:6]
        self.version = f"{of_models}-{of_law}{'' if rules else '-norules'}"

    def analyze(
        self,
        clauses: Sequence[Clause],
        *,
        as_of: date | None = None,
        language: str | None = None,
        sector: str | None = None,
        loose: bool = False,
        assume_abusive: bool = False,
    ) -> list[Verdict]:
        """A verdict for each clause of a document, by the law in force on `as_of`.

        `sector` is what the merchant sells. `loose` clauses come from many documents, so none is another's context.
        """
        texts = [clause.text for clause in clauses]
        language = language or detect_language(" ".join(texts[:: len(texts) // LANGUAGE_SAMPLE + 1]))
        if not self.rules:
            return self.judge(texts, language=language, assume_abusive=assume_abusive)
        day = as_of or local_date(now())
        documents = [[clause] for clause in clauses] if loose else [clauses]
        verdicts = self.decide([each for whole in documents for each in self.place(whole, day, language, sector)])
        if assume_abusive:
            owed = [
                at for at, each in enumerate(verdicts) if not each.findings and each.status is not VerdictStatus.PENDING
            ]
            named = self.judge([texts[at] for at in owed], language=language, assume_abusive=True)
            for at, verdict in zip(owed, named, strict=True):
                best = tuple(replace(finding, tier=Tier.POSSIBLE) for finding in verdict.findings[:1])
                verdicts[at] = Verdict(verdicts[at].score, best, verdict.status)
        return verdicts

    def place(self, clauses: Sequence[Clause], as_of: date, language: str, sector: str | None) -> list[Placed]:
        """Pair each clause of a document with its context.

        A verdict depends on that pair alone, so it can be cached.
        """
        found = contexts(clauses, as_of=as_of, language=self._language("", language), sector=sector or "")
        return [
            (clause, replace(context, language=self._language(clause.text, language)))
            for clause, context in zip(clauses, found, strict=True)
        ]

    def decide(self, clauses: Sequence[Placed]) -> list[Verdict]:
        verdicts = dict.fromkeys(clauses, _UNSUPPORTED)
        for language, models in self.models.items():
            own = [(clause, context) for clause, context in verdicts if context.language == language]
            for start in range(0, len(own), CLAUSES_AT_ONCE):
                some = own[start : start + CLAUSES_AT_ONCE]
                if self.rules:
                    found = decide(models, self.combiner, some, language)
                else:
                    found = judge(models, [clause.text for clause, _ in some], language)
                verdicts.update(zip(some, found, strict=True))
        return [verdicts[each] for each in clauses]

    def judge(self, texts: Sequence[str], *, language: str = "es", assume_abusive: bool = False) -> list[Verdict]:
        """The models' verdicts, without the statute's rules or the combiner."""
        by_language = defaultdict(list)
        for text in dict.fromkeys(texts):
            spoken = self._language(text, language)
            if assume_abusive and spoken not in self.models and is_short(text):
                spoken = next(iter(self.models))  # a category is owed, and so few words may well be misread
            by_language[spoken].append(text)
        verdicts = dict.fromkeys(texts, _UNSUPPORTED)
        for spoken in by_language.keys() & self.models.keys():
            group = by_language[spoken]
            verdicts.update(zip(group, judge(self.models[spoken], group, spoken, assume_abusive), strict=True))
        return [verdicts[text] for text in texts]

    def _language(self, text: str, document: str) -> str:
        return clause_language(text, document, default=next(iter(self.models)))


def _digest(parts: Sequence[object]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
