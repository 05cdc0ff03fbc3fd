"""The answer to a check, which feeds the page, the API and the extension."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy.orm import Session

from domain.documents import Gap, PageKind
from domain.errors import BadInput
from domain.grades import Grade, Standing
from domain.taxonomy import category, law_url
from reports.check.analysed import Analysed
from reports.check.notices import Notice
from reports.documents.single import loose_text
from reports.pages.wording import labels
from storage.lineage import Compare
from storage.queries.marked import MarkedText
from storage.queries.merchants import Lookup, lookup
from storage.queries.redlines import redline

CHANGES_QUOTED = 3  # the redline's own page has the rest
_LABEL_GROUPS = ("grades", "status", "tiers", "results", "effects", "changes", "kinds", "outcomes")


@dataclass(frozen=True, slots=True)
class QuotedChange:
    kind: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Known:
    """What the archive holds on the merchant whose page was checked."""

    merchant: Lookup
    changes: tuple[QuotedChange, ...]  # the first few of its last change, those with a finding first
    more_changes: int


@dataclass(frozen=True, slots=True)
class Checked:
    title: str
    kind: PageKind
    language: str
    standing: Standing
    notice: Notice | None  # why there is no grade, or what the grade leaves out
    grade: Grade | None
    gaps: tuple[Gap, ...]  # the parts that were not read
    ocr: bool
    text: MarkedText
    terms_url: str | None
    archive: Known | None
    names: dict[str, dict[str, list[str]]]  # by group and code, as [Spanish, English]
    laws: dict[str, str]  # the statute's address, by the article that a finding cites


def checked(analysed: Analysed, name: str, terms_url: str | None, known: Known | None) -> Checked:
    loose = loose_text(analysed, name)
    named = [category(slug) for slug in sorted(set(_categories(loose.text, known)))]
    names = {group: labels()[group] for group in _LABEL_GROUPS}
    return Checked(
        title=loose.title,
        kind=analysed.extraction.kind,
        language=loose.language,
        standing=analysed.standing,
        notice=analysed.caveat,
        grade=loose.grade,
        gaps=analysed.extraction.gaps,
        ocr=analysed.extraction.ocr,
        text=loose.text,
        terms_url=terms_url,
        archive=known,
        names=names | {"categories": {each.slug: [each.name_es, each.name_en] for each in named}},
        laws={f.article: law_url(f.article) for clause in loose.text.clauses for f in clause.findings},
    )


def known_merchant(session: Session, url: str, compare: Compare) -> Known | None:
    try:
        merchant = lookup(session, url)
    except BadInput:
        return None
    last = merchant.last_change
    if last is None or last.previous is None:
        return Known(merchant, (), 0)
    material = [
        change for change in redline(session, last.previous, last.id, compare=compare).changes if change.material
    ]
    material.sort(key=lambda change: not any(clause.standing for clause in change.after))
    quoted = tuple(
        QuotedChange(change.kind, *("\n".join(c.text for c in side) for side in (change.before, change.after)))
        for change in material[:CHANGES_QUOTED]
    )
    return Known(merchant, quoted, len(material) - len(quoted))


def _categories(text: MarkedText, known: Known | None) -> Iterable[str]:
    for finding in (finding for clause in text.clauses for finding in clause.findings):
        yield finding.category
        yield from (slug for example in finding.similar for slug in example.categories)
    if known and (grade := known.merchant.grade):
        yield from grade.categories
    if known and (change := known.merchant.last_change):
        yield from (*change.gained, *change.lost)
