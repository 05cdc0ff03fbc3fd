"""Linking a document's versions: their changes, their clauses' lineage, and the reviews that follow them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import count

from sqlalchemy import bindparam, case, delete, func, select, update
from sqlalchemy.orm import Session

from domain.changes import Comparison
from domain.documents import Clause
from domain.text import normal_form
from domain.versions import SEAMS, Copy, Source, VersionText, predecessors, seam_between
from storage.clauses import StoredClause, clauses_of
from storage.models import CaptureRow, ChangeRow, ClauseRow, DocumentRow, ReviewRow, VersionRow
from storage.sightings import EVER, copies_of, recent

PDF = "application/pdf"
Compare = Callable[[Sequence[Clause], Sequence[Clause]], Comparison]
CompareVersions = Callable[[tuple[Clause, ...], tuple[Clause, ...], bool], Comparison]  # and whether either is OCR

_HISTORY = select(VersionRow).where(recent(VersionRow, VersionRow.fetched_at))
_HISTORY = _HISTORY.order_by(VersionRow.fetched_at, VersionRow.reextracted, VersionRow.id)
_HIGHEST_LINEAGE = select(func.max(ClauseRow.lineage)).join(VersionRow).filter_by(document_id=bindparam("document"))


def history_of(session: Session, document_id: int, since: datetime = EVER) -> Sequence[VersionRow]:
    """Return a document's versions as `copies_of` does. A re-extraction follows the version that it replaces."""
    return session.scalars(_HISTORY, {"document": document_id, "since": since}).all()


def relink(
    session: Session,
    document: DocumentRow,
    compare: CompareVersions,
    also: Collection[int] = (),
    since: datetime = EVER,
) -> None:
    """Bring the links up to date after a copy was added, moved or taken away, at or after `since`.

    Only the versions that got another predecessor are compared anew, and those whose ids are in `also`.
    """
    history = history_of(session, document.id, since)
    versions = {version.id: version for version in history if version.fetched_at >= since}
    _set_validity(document, history[-len(versions) - 1 :])
    document.revision += 1
    pairs = [pair for pair in predecessors(copies_of(session, document.id, since)) if pair[0].at >= since]
    due = {
        copy.version_id
        for copy, earlier in pairs
        if copy.version_id in also or versions[copy.version_id].previous_id != (earlier and earlier.version_id)
    }
    for copy, earlier in pairs:
        version = versions[copy.version_id]
        if copy.source != Source.CRAWL and not _is_recut(version, earlier):
            version.last_seen_before = earlier.at if earlier and earlier.source == copy.source else None
        if version.id in due:
            _link(session, document, versions, copy, earlier, compare, due)
    session.flush()


def _is_recut(version: VersionRow, earlier: Copy | None) -> bool:
    return earlier is not None and earlier.at == version.fetched_at


def _set_validity(document: DocumentRow, history: Sequence[VersionRow]) -> None:
    for withdrawn in [version for version in history if version.withdrawn_at]:
        when, withdrawn.withdrawn_at = withdrawn.withdrawn_at, None
        # A copy from before the withdrawal may have come since. What was withdrawn is whatever stood then.
        if standing := [version for version in history if when and version.fetched_at <= when]:
            standing[-1].withdrawn_at = when
    for version, following in zip(history, [*history[1:], None], strict=False):
        version.valid_until = version.withdrawn_at or (following.fetched_at if following else None)
    current = history[-1].id if history and not history[-1].withdrawn_at else None
    if document.current_version_id != current:
        document.current_version_id = current
        document.hints = {}  # they describe the page behind the earlier version


def _link(
    session: Session,
    document: DocumentRow,
    versions: Mapping[int, VersionRow],
    copy: Copy,
    earlier: Copy | None,
    compare: CompareVersions,
    due: Collection[int],
) -> None:
    version, new = versions[copy.version_id], clauses_of(session, copy.version_id)
    old: list[StoredClause] = []
    comparison = Comparison((), ((),) * len(new))
    version.cause = None if version.cause in SEAMS else version.cause
    if earlier:
        old = clauses_of(session, earlier.version_id)
        before = _text(session, session.get_one(VersionRow, earlier.version_id), old)
        after = _text(session, version, new)
        version.cause = version.cause or seam_between(earlier, before, copy, after)
        comparison = compare(before.clauses, after.clauses, before.ocr or after.ocr)
    version.previous_id = earlier.version_id if earlier else None
    version.technical = earlier is not None and version.cause is not None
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
    unused = unused_lineages(session, document.id)
    lineages = [old[ancestors[0]].lineage if ancestors else next(unused) for ancestors in comparison.ancestors]
    _renumber(session, version.id, new, lineages, _descendants(versions, version.id, due))
    for change in comparison.changes:
        if change.before and change.after and (version.technical or not change.material):
            _carry_reviews(session, document, [old[n] for n in change.before], [new[n] for n in change.after])


def _text(session: Session, version: VersionRow, clauses: Sequence[StoredClause]) -> VersionText:
    is_pdf = version.source == Source.FILE and session.get_one(CaptureRow, (version.id, 0)).content_type == PDF
    words = tuple(stored.clause for stored in clauses)
    return VersionText(version.url, words, version.language, frozenset(version.gaps), version.ocr, is_pdf)


def unused_lineages(session: Session, document_id: int) -> Iterator[int]:
    """Return the transaction's one counter for the document: finding where it starts reads all of its clauses."""
    counters: dict[int, Iterator[int]] = session.info.setdefault("lineages", {})
    if document_id not in counters:
        highest = session.scalar(_HIGHEST_LINEAGE, {"document": document_id})
        counters[document_id] = count(0 if highest is None else highest + 1)
    return counters[document_id]


def _descendants(versions: Mapping[int, VersionRow], id: int, due: Collection[int]) -> list[VersionRow]:
    """Return the versions whose lineage comes from this one, oldest first, up to any that is to be linked anew."""
    family = {id}
    for version in versions.values():
        if version.previous_id in family and version.id not in due:
            family.add(version.id)
    return [version for version in versions.values() if version.id in family and version.id != id]


def _renumber(
    session: Session,
    version_id: int,
    clauses: Sequence[StoredClause],
    lineages: Sequence[int],
    descendants: Sequence[VersionRow],
) -> None:
    """Give a version's clauses their lineage, and hand it down without comparing the later versions again."""
    becomes: dict[int, dict[int, int]] = defaultdict(dict)  # by old lineage, then by position
    for position, (stored, lineage) in enumerate(zip(clauses, lineages, strict=True)):
        becomes[stored.lineage][position] = lineage
    if rows := [{"id": c.id, "lineage": n} for c, n in zip(clauses, lineages, strict=True) if c.lineage != n]:
        session.execute(update(ClauseRow), rows)
    if not rows or not descendants:
        return
    whole = {old: min(new.values()) for old, new in becomes.items() if len(set(new.values())) == 1}
    parted = [
        row
        for old in becomes.keys() - whole.keys()
        for row in _follow_parts(session, version_id, old, becomes[old], descendants)
    ]
    if changed := {old: new for old, new in whole.items() if old != new}:
        theirs = ClauseRow.version_id.in_([version.id for version in descendants])
        renumbered = update(ClauseRow).where(theirs, ClauseRow.lineage.in_(changed))
        session.connection().execute(renumbered.values(lineage=case(changed, value=ClauseRow.lineage)))
    if parted:
        session.execute(update(ClauseRow), parted)


def _follow_parts(
    session: Session, version_id: int, old: int, by_position: Mapping[int, int], descendants: Sequence[VersionRow]
) -> Iterator[dict[str, int]]:
    """Yield new lineages for the parts of a split clause, following each through the later versions."""
    columns = select(ClauseRow.id, ClauseRow.position, ClauseRow.text_id)
    first = session.execute(columns.filter_by(version_id=version_id).where(ClauseRow.position.in_(by_position)))
    known = {version_id: [(position, text_id, by_position[position]) for _, position, text_id in first]}
    for version in descendants:
        parents, known[version.id] = known[version.previous_id or 0], []
        changes = session.execute(select(ChangeRow.before, ChangeRow.after).filter_by(version_id=version.id)).all()
        for id, position, text_id in session.execute(columns.filter_by(version_id=version.id, lineage=old)).all():
            edited = {place for before, after in changes if position in after for place in before}
            lineage = max(parents, key=lambda parent: (parent[1] == text_id, parent[0] in edited))[2]
            known[version.id].append((position, text_id, lineage))
            yield {"id": id, "lineage": lineage}


def _carry_reviews(
    session: Session, document: DocumentRow, before: Sequence[StoredClause], after: Sequence[StoredClause]
) -> None:
    """Copy reviews to the clauses that hold their evidence, after a change that was not the merchant's."""
    query = select(ReviewRow).where(ReviewRow.merchant_id == document.merchant_id).order_by(ReviewRow.id)
    for review in session.scalars(query.where(ReviewRow.normal_hash.in_([old.normal_hash for old in before]))).all():
        evidence = normal_form(review.evidence)
        for heir in [new for new in after if evidence in normal_form(new.clause.text)] or after:
            reviewed = query.where(ReviewRow.normal_hash == heir.normal_hash, ReviewRow.category == review.category)
            if not session.scalar(reviewed.where(ReviewRow.reviewed_at >= review.reviewed_at)):
                copied = {column.key: getattr(review, column.key) for column in ReviewRow.__table__.columns}
                session.add(ReviewRow(**copied | {"id": None, "normal_hash": heir.normal_hash}))
