"""What `analyze` prints for a person. Colour only repeats what the words say."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from domain.documents import Clause
from domain.findings import CheckResult, Finding, FormalCheck, Tier, Verdict, VerdictStatus
from domain.text import printable
from letrachica.checking.documents import CheckedDocument

WIDEST = 100  # columns; longer lines are hard to read
_GRADE_STYLES = {"A": "green", "B": "green", "C": "yellow", "D": "red", "E": "red"}
_TIER_STYLES = {Tier.LIKELY: "bold red", Tier.POSSIBLE: "yellow"}
_RESULT_STYLES = {"pass": "green", "fail": "red", "hint": "yellow", "unknown": "dim"}


class Summary:
    def __init__(self, language: str) -> None:
        from reports.pages.wording import Wording  # it brings the database's libraries, which --json does not need

        self._words = Wording(language)
        self._console = Console(width=min(Console().width, WIDEST), highlight=False)

    def document(self, document: CheckedDocument) -> None:
        analysed, words = document.analysed, self._words
        self._print((analysed.extraction.title or document.origin, "bold"))
        self._console.print(
            Text(printable(document.location.url if document.location else document.source), "dim"), soft_wrap=True
        )
        self._print()
        if grade := analysed.grade:
            letter = f"{grade.letter} (provisional)" if grade.provisional else grade.letter
            badge = words.pick(f" Nota {letter} ", f" Grade {letter} ")
            verdict = f" {words.label('grades', grade.letter)} ({words.count(grade.points, 'point')})"
            self._print((badge, f"bold reverse {_GRADE_STYLES[grade.letter]}"), verdict)
        else:
            badge = words.pick(" Sin nota ", " No grade ")
            self._print((badge, "bold reverse"), f" {words.label('status', analysed.standing)}.")
        if caveat := analysed.caveat:
            self._print(words.pick(caveat.spanish, caveat.english))
        self._clauses(analysed.extraction.clauses, analysed.verdicts)
        if analysed.formal_checks:
            self._print()
            self._print((words.pick("Requisitos de forma", "Formal checks"), "bold"))
        for check in analysed.formal_checks:
            self._formal(check)
        self._closing(analysed.verdicts)

    def loose_clauses(self, clauses: Sequence[Clause], verdicts: Sequence[Verdict]) -> None:
        self._clauses(clauses, verdicts)
        self._closing(verdicts)

    def _clauses(self, clauses: Sequence[Clause], verdicts: Sequence[Verdict]) -> None:
        flagged = [(clause, verdict) for clause, verdict in zip(clauses, verdicts, strict=True) if verdict.abusive]
        flagged.sort(key=lambda pair: all(finding.tier is Tier.POSSIBLE for finding in pair[1].findings))
        for clause, verdict in flagged:
            self._print()
            if place := " · ".join(filter(None, (clause.heading_path, clause.number))):
                self._print((place, "bold"))
            quotation = Text(printable(f"«{clause.text}»"), "italic")
            quotation.highlight_words([printable(f.evidence) for f in verdict.findings if f.evidence], "underline")
            self._console.print(quotation)
            for finding in verdict.findings:
                self._finding(finding)

    def _finding(self, finding: Finding) -> None:
        words, reason = self._words, finding.rationales[0]
        confidence = words.pick("confianza ", "confidence ") + words.percent(min(finding.confidence, 0.99))
        if finding.second_opinion:
            confidence += f" · {words.label('opinions', finding.second_opinion)}"
        name = f"{words.label('tiers', finding.tier)}: {words.category(finding.category)}"
        self._print((name, _TIER_STYLES[finding.tier]), (f" · {finding.article} · {confidence}", "dim"), indent=2)
        self._print(words.pick(reason.spanish, reason.english), indent=4)

    def _formal(self, check: FormalCheck) -> None:
        result = "hint" if check.hint_only and check.result is CheckResult.FAIL else check.result.value
        sentence = self._words.pick(check.spanish, check.english)
        label = (f"{self._words.label('results', result)}: ", _RESULT_STYLES[result])
        self._print(label, sentence, (f" {check.article}", "dim"), indent=2)

    def _closing(self, verdicts: Sequence[Verdict]) -> None:
        flagged, total = sum(verdict.abusive for verdict in verdicts), len(verdicts)
        line = self._words.pick(
            "Cláusulas potencialmente abusivas: {} de {}.", "Potentially abusive clauses: {} of {}."
        )
        if unread := sum(verdict.status is not VerdictStatus.ANALYSED for verdict in verdicts):
            line += self._words.pick(f" Sin analizar: {unread}.", f" Not analysed: {unread}.")
        self._print()
        self._print((line.format(flagged, total), "bold"))
        disclaimer = self._words.pick(
            "Los hallazgos son automáticos y pueden estar equivocados. Esto no es asesoría legal.",
            "Findings are automatic and may be wrong. This is not legal advice.",
        )
        self._print((disclaimer, "dim"))
        self._print()

    def _print(self, *parts: str | tuple[str, str], indent: int = 0) -> None:
        styled = [(part, "") if isinstance(part, str) else part for part in parts]
        text = Text.assemble(*((printable(words), style) for words, style in styled))
        self._console.print(Padding.indent(text, indent) if indent else text)
