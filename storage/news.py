"""The changes worth an alert: a merchant's own, and seen by our crawler rather than imported."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import ColumnElement, Select, String, case, cast, exists, func, or_, select
from sqlalchemy.orm import Session

from domain.effects import Effect
from domain.versions import Source
from storage.assessments import active_analyzer
from storage.bulk import batches
from storage.models import AssessmentRow, ChangeRow, ClauseRow, DocumentRow, MerchantRow, VersionRow
from storage.models.summaries import EffectRow
from storage.queries.marked import Findings, ShownFinding, findings_by_clause
from storage.queries.scope import effects_for, published
from storage.queries.versions import Version, versions_named
from storage.shapes import AnyRow

_EFFECT = func.coalesce(EffectRow.effect, Effect.PENDING.value)


@dataclass(frozen=True, slots=True)
class Point:
    finding: ShownFinding
    earlier: str  # the words at fault before an edit, if they were others


@dataclass(frozen=True, slots=True)
class News:
    version: Version
    passages: int  # how many differ in wording
    points: tuple[Point, ...]  # one for each category that the change brought, or that its edited clauses keep


def latest_news(session: Session, limit: int, merchant_id: int | None, category: str | None) -> list[News]:
    """Newest first. A category's news are the changes that brought, edited or took away a clause of it."""
    query = _changes(session)
    if merchant_id:
        query = query.where(DocumentRow.merchant_id == merchant_id)
    if category:
        told = effects_for(session)
        named = (cast(names, String).contains(f'"{category}"') for names in (told.gained, told.lost))
        query = query.where(VersionRow.id.in_(select(told.version_id).where(or_(*named)).correlate(None)))
    query = query.order_by(VersionRow.fetched_at.desc(), VersionRow.id.desc())
    return _news(session, session.scalars(query.limit(limit)).all())


def gravest_news(session: Session, after_id: int, last_id: int, limit: int) -> list[News]:
    gravity = case({effect.value: rank for rank, effect in enumerate(Effect)}, value=_EFFECT)
    query = _changes(session).where(_between(after_id, last_id)).order_by(gravity, MerchantRow.slug, VersionRow.id)
    return _news(session, session.scalars(query.limit(limit)).all())


def count_news(session: Session, after_id: int, last_id: int) -> Counter[Effect]:
    query = _changes(session).where(_between(after_id, last_id)).with_only_columns(_EFFECT)
    return Counter(map(Effect, session.scalars(query)))


def awaits_analysis(session: Session, after_id: int, last_id: int) -> bool:
    assessed = exists().where(AssessmentRow.analyzer_id == active_analyzer(), AssessmentRow.version_id == VersionRow.id)
    return session.scalar(_changes(session).where(_between(after_id, last_id), ~assessed).limit(1)) is not None


def _between(after_id: int, last_id: int) -> ColumnElement[bool]:
    return VersionRow.id.between(after_id + 1, last_id)


def _changes(session: Session) -> Select[int]:
    return _crawled_changes().where(published(session))


@cache  # building it takes longer than running it
def _crawled_changes() -> Select[int]:
    return (
        select(VersionRow.id)
        .select_from(VersionRow)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .join(MerchantRow, MerchantRow.id == DocumentRow.merchant_id)
        .outerjoin(EffectRow, EffectRow.version_id == VersionRow.id)
        .where(VersionRow.material, VersionRow.source == Source.CRAWL.value)
    )


def _news(session: Session, ids: Sequence[int]) -> list[News]:
    if not ids:
        return []
    versions = versions_named(session, ids)
    changed: dict[int, list[AnyRow]] = defaultdict(list)
    query = select(ChangeRow.version_id, ChangeRow.before, ChangeRow.after)
    query = query.where(ChangeRow.version_id.in_(ids), ChangeRow.material)
    for row in session.execute(query.order_by(ChangeRow.version_id, ChangeRow.position)):
        changed[row.version_id].append(row)
    places = {
        (versions[id].id, at)
        for id in ids
        if versions[id].gained or versions[id].kept
        for row in changed[id]
        for at in row.after
    }
    places |= {
        (versions[id].previous or "", at) for id in ids if versions[id].kept for row in changed[id] for at in row.before
    }
    by_clause = _findings_at(session, places) if places else {}
    standing = {finding.id: finding for findings in by_clause.values() for finding in findings if finding.stands}
    return [News(versions[id], len(changed[id]), tuple(_points(versions[id], changed[id], standing))) for id in ids]


def _findings_at(session: Session, places: set[tuple[str, int]]) -> Findings:
    """Return the findings of the clauses at these positions of these versions, which are few beside the rest."""
    query = select(ClauseRow.id, ClauseRow.version_id, VersionRow.public_id, ClauseRow.position).join(VersionRow)
    query = query.where(VersionRow.public_id.in_({version for version, _ in places}))
    rows = [row for row in session.connection().execute(query).all() if row[2:] in places]
    found: Findings = {}
    for some in batches(rows):
        found |= findings_by_clause(session, {row.version_id for row in some}, [row.id for row in some])
    return found


def _points(version: Version, changes: Sequence[AnyRow], standing: dict[str, ShownFinding]) -> Iterator[Point]:
    """Of several findings in one category, the one that the pages quote, or else one that counts."""

    def found(version_id: str | None, positions: Sequence[int], category: str) -> list[ShownFinding]:
        return [standing[id] for position in positions if (id := f"{version_id}-{position}-{category}") in standing]

    for category in version.gained + version.kept:
        pairs = [(finding, change) for change in changes for finding in found(version.id, change.after, category)]
        if pairs:
            finding, change = max(pairs, key=lambda pair: (pair[0].evidence == version.quote, pair[0].counted))
            earlier = found(version.previous, change.before, category) if version.kept else []
            yield Point(finding, next((old.evidence for old in earlier if old.evidence != finding.evidence), ""))
