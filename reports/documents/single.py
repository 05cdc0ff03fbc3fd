"""A report as one HTML file, with nothing to load."""

from dataclasses import dataclass
from datetime import datetime

from domain.findings import Finding, Tier
from domain.grades import Grade, Standing
from reports.check.analysed import Analysed
from reports.check.notices import Notice
from reports.pages.links import PackedLinks
from reports.pages.rendering import Publisher, render
from storage.queries.marked import MarkedClause, MarkedText, ShownFinding, in_order, publishable
from storage.queries.merchants import Profile


@dataclass(frozen=True, slots=True)
class LooseText:
    """A text that is not in the archive. Its clauses and findings have no ids."""

    title: str
    text: MarkedText
    standing: Standing
    grade: Grade | None
    notice: Notice | None  # why it has no grade, or what the grade leaves out
    language: str = "es"
    origin: str = ""  # its address or file name
    read_at: datetime | None = None
    sha256: str = ""


def loose_text(analysed: Analysed, name: str = "") -> LooseText:
    """Mark a document as the archive's texts are marked. `name` stands in for a title that it lacks."""
    extraction, standing = analysed.extraction, analysed.standing
    marked = tuple(
        MarkedClause("", position, clause.heading, clause.number, clause.text, in_order([*map(_shown, each.findings)]))
        for position, (clause, each) in enumerate(zip(extraction.clauses, analysed.verdicts, strict=False))
    )
    status = Standing.ANALYSED if standing is Standing.NOT_TERMS and marked else standing  # of its clauses
    text = MarkedText(status, marked, analysed.formal_checks, analysed.analyzer)
    return LooseText(extraction.title or name, text, standing, analysed.grade, analysed.caveat, extraction.language)


def merchant_report(profile: Profile, publisher: Publisher, language: str = "es", *, exact: bool = True) -> str:
    """Render a merchant's report as one HTML file.

    Without `exact` it gives only the month of the last reading, for a copy that quiet nights do not rewrite.
    """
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
        second_opinion=finding.second_opinion,
    )
