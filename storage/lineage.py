"""Linking a version to the one before: its changes, its clauses' lineage, and the reviews that follow them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from domain.changes import Comparison
from domain.documents import Clause
from domain.text import normal_form
from storage.clauses import StoredClause, clauses_of
from storage.models import ChangeRow, ClauseRow, DocumentRow, ReviewRow, VersionRow

Compare = Callable[[Sequence[Clause], Sequence[Clause]], Comparison]


def history_of(session: Session, document_id: int) -> Sequence[VersionRow]:
    """Oldest first. A re-extraction has the time of the version that it replaces, and follows it."""
    query = select(VersionRow).where(VersionRow.document_id == document_id)
    return session.scalars(query.order_by(VersionRow.fetched_at, VersionRow.reextracted, VersionRow.id)).all()


def link(session: Session, document: DocumentRow, added: VersionRow, compare: Compare) -> None:
    """Link a version just added, and link anew any that now come after it."""
    history = history_of(session, document.id)
    for version, following in pairwise(history):
        version.valid_until = following.fetched_at
    if document.current_version_id != history[-1].id:
        document.current_version_id = history[-1].id
        document.hints = {}  # they describe the page behind the earlier version
    document.revision += 1

    start = history.index(added)
    if len(history) > 1:
        earlier = ClauseRow.version_id.in_([version.id for version in history[:start]])
        highest = session.scalar(select(func.coalesce(func.max(ClauseRow.lineage), -1)).where(earlier))
        unused = count((highest or 0) + 1)
        for place in range(start, len(history)):
            previous = _predecessor(history[place], history[:place])
            _link_pair(session, document, previous, history[place], compare, unused)
    session.flush()


def _predecessor(version: VersionRow, earlier: Sequence[VersionRow]) -> VersionRow | None:
    """The last version from the same source, since only like can be compared with like; else the last of all."""
    alike = [other for other in earlier if other.source == version.source]
    return (alike or earlier)[-1] if earlier else None


def _link_pair(
    session: Session,
    document: DocumentRow,
    previous: VersionRow | None,
    version: VersionRow,
    compare: Compare,
    unused: Iterator[int],
) -> None:
    old = clauses_of(session, previous.id) if previous else []
    new = clauses_of(session, version.id)
    comparison = Comparison((), ((),) * len(new))
    if previous:
        comparison = compare([stored.clause for stored in old], [stored.clause for stored in new])

    version.previous_id = previous.id if previous else None
    version.technical = previous is not None and (version.reextracted or version.source != previous.source)
    version.material = comparison.material and not version.technical
    session.execute(delete(ChangeRow).where(ChangeRow.version_id == version.id))
    session.add_all(
        ChangeRow(
            version_id=version.id,
            position=position,
            kind=change.kind,
            material=change.material and not version.technical,
            before=list(change.before),
            after=list(change.after),
        )
        for position, change in enumerate(comparison.changes)
    )
    lineages = [
        {"id": stored.id, "lineage": old[ancestors[0]].lineage if ancestors else next(unused)}
        for stored, ancestors in zip(new, comparison.ancestors, strict=True)
    ]
    if lineages:
        session.execute(update(ClauseRow), lineages)
    for change in comparison.changes:
        if change.before and change.after and (version.technical or not change.material):
            _carry_reviews(session, document, [old[n] for n in change.before], [new[n] for n in change.after])


def _carry_reviews(
    session: Session, document: DocumentRow, before: Sequence[StoredClause], after: Sequence[StoredClause]
) -> None:
    """A review binds a wording. When we, not the merchant, cut that wording differently, it follows its evidence."""
    query = select(ReviewRow).where(ReviewRow.merchant_id == document.merchant_id).order_by(ReviewRow.id)
    for review in session.scalars(query.where(ReviewRow.normal_hash.in_([old.normal_hash for old in before]))).all():
        evidence = normal_form(review.evidence)
        for heir in [new for new in after if evidence in normal_form(new.clause.text)] or after:
            reviewed = query.where(ReviewRow.normal_hash == heir.normal_hash, ReviewRow.category == review.category)
            if not session.scalar(reviewed.where(ReviewRow.reviewed_at >= review.reviewed_at)):
                copied = {column.key: getattr(review, column.key) for column in ReviewRow.__table__.columns}
                session.add(ReviewRow(**copied | {"id": None, "normal_hash": heir.normal_hash}))
