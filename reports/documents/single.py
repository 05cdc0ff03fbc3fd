"""A report as one HTML file, with nothing to load."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.documents import Clause
from domain.findings import Finding, FormalCheck, Tier, Verdict, VerdictStatus
from domain.grades import Grade, grade_findings
from reports.pages.links import PackedLinks
from reports.pages.rendering import Publisher, render
from storage.queries.marked import MarkedClause, MarkedText, ShownFinding, in_order, publishable
from storage.queries.merchants import Profile
from storage.summaries.histories import Status


@dataclass(frozen=True, slots=True)
class LooseText:
    """A text that is not in the archive. Its clauses and findings have no ids."""

    title: str
    text: MarkedText
    grade: Grade | None
    language: str = "es"
    origin: str = ""  # its address or file name
    read_at: datetime | None = None
    sha256: str = ""
    standing: str = ""  # why it has no grade, where the text's status does not say it


def loose_text(
    title: str,
    clauses: Sequence[Clause],
    verdicts: Sequence[Verdict],
    formal_checks: Sequence[FormalCheck] = (),
    language: str = "es",
) -> LooseText:
    """Mark and grade what an analyzer said. As in the archive, only an analysed text has a grade."""
    statuses = {verdict.status for verdict in verdicts}
    status = (
        Status.ANALYSED
        if VerdictStatus.ANALYSED in statuses
        else Status.UNSUPPORTED_LANGUAGE
        if statuses
        else Status.UNREAD
    )
    status = Status.PENDING if VerdictStatus.PENDING in statuses else status
    marked = tuple(
        MarkedClause(
            "", position, clause.heading, clause.number, clause.text, in_order([_shown(f) for f in verdict.findings])
        )
        for position, (clause, verdict) in enumerate(zip(clauses, verdicts, strict=True))
    )
    grade = grade_findings(f for verdict in verdicts for f in verdict.findings) if status is Status.ANALYSED else None
    return LooseText(title, MarkedText(status, marked, tuple(formal_checks)), grade, language)


def company_report(profile: Profile, publisher: Publisher, language: str = "es", *, exact: bool = True) -> str:
    """Without `exact` it gives only the month of the last reading, for a copy that quiet nights do not rewrite."""
    return render("company_report", _links(publisher, language), publisher, data=profile, exact=exact)


def text_report(text: LooseText, publisher: Publisher, language: str = "es") -> str:
    return render("text_report", _links(publisher, language), publisher, data=text)


def _links(publisher: Publisher, language: str) -> PackedLinks:
    return PackedLinks("", language, public_url=publisher.public_url)


def _shown(finding: Finding) -> ShownFinding:
    return ShownFinding(
        id="",
        category=finding.category,
        article=finding.article,
        tier=finding.tier,
        confidence=finding.confidence,
        counted=finding.tier is Tier.LIKELY,
        evidence=finding.evidence,
        triggers=finding.triggers,
        reason_es=finding.rationales[0].spanish,
        reason_en=finding.rationales[0].english,
        source=finding.source,
        similar=publishable(finding.similar),
    )
