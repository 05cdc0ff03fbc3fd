"""What the crawler needs to know of each merchant, and the record of each attempt."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.versions import Source
from domain.visits import FoundBy, Hints, KnownDocument, Location
from storage.models import CheckRow, DocumentRow, MerchantRow, VersionRow

MAX_DETAIL = 200  # characters; a site that fails every night must not fill the disk
_HINTS = {field.name for field in fields(Hints)}
# By the last earlier check, since ten years leave thousands for each document and only their runs are indexed.
_OWN_CHECKS = select(CheckRow.run_id).filter_by(document_id=bindparam("document"))
_EARLIER = _OWN_CHECKS.where(CheckRow.checked_at < bindparam("since")).order_by(CheckRow.run_id.desc()).limit(1)
_HAD_OUTCOME = _OWN_CHECKS.filter_by(outcome=bindparam("outcome")).limit(1)
_HAD_OUTCOME = _HAD_OUTCOME.where(CheckRow.run_id > func.coalesce(_EARLIER.correlate(None).scalar_subquery(), 0))


@dataclass(frozen=True, slots=True)
class Watched:
    merchant: MerchantRow
    documents: dict[str, DocumentRow]  # by `document_name`


def document_name(kind: str, key: str) -> str:
    return f"{kind}/{key}" if key else kind


def watched(session: Session, merchant_ids: Collection[int], *, lock: bool = False) -> dict[int, Watched]:
    query = select(MerchantRow, DocumentRow).join(DocumentRow).where(MerchantRow.id.in_(merchant_ids))
    query = query.order_by(MerchantRow.id, DocumentRow.id)
    found: dict[int, Watched] = {}
    for merchant, document in session.execute(query.with_for_update() if lock else query):
        found.setdefault(merchant.id, Watched(merchant, {})).documents[document_name(document.kind, document.key)] = (
            document
        )
    return found


def known_documents(session: Session, documents: Sequence[DocumentRow]) -> dict[int, list[KnownDocument]]:
    """Return each merchant's documents. Imported versions are left out, so the first crawl stores its own."""
    query = select(VersionRow.id, VersionRow.wording_hash, VersionRow.length).where(
        VersionRow.id.in_([document.current_version_id for document in documents]), VersionRow.source == Source.CRAWL
    )
    current = {id: (wording_hash, length) for id, wording_hash, length in session.execute(query)}
    known = defaultdict(list)
    for row in documents:
        if _is_left_alone(row):
            continue
        wording_hash, length = current.get(row.current_version_id or 0, (None, 0))
        known[row.merchant_id].append(
            KnownDocument(
                kind=row.kind,
                location=Location(row.url, FoundBy(row.found_by or ""), row.confidence or 0) if row.url else None,
                selector=row.selector,
                hints=Hints(**{name: value for name, value in row.hints.items() if name in _HINTS}),
                wording_hash=wording_hash,
                length=length,
                last_outcome=Outcome(row.last_outcome) if row.last_outcome else None,
                streak=row.streak,
                key=row.key,
            )
        )
    return known


def _is_left_alone(document: DocumentRow) -> bool:
    """A lesser document with no address is only in the history, until the crawler finds it linked again."""
    return document.url is None and (document.kind, document.key) != (TERMS, "")


def already_checked(session: Session, run_id: int, documents: Sequence[DocumentRow]) -> set[int]:
    """The ids of those documents that this run has checked."""
    among = CheckRow.document_id.in_([document.id for document in documents])
    return set(session.scalars(select(CheckRow.document_id).where(CheckRow.run_id == run_id, among)))


def add_check(
    session: Session, run_id: int, document: DocumentRow, outcome: Outcome, detail: str, when: datetime
) -> None:
    detail = detail[:MAX_DETAIL]
    session.add(CheckRow(run_id=run_id, document_id=document.id, checked_at=when, outcome=outcome, detail=detail))
    if outcome is Outcome.BACKED_OFF:
        return  # nothing was tried, so the failure that led to it still stands
    document.streak = document.streak + 1 if document.last_outcome == outcome else 1
    document.last_outcome, document.last_detail, document.last_checked_at = outcome, detail, when
    if outcome.was_read:
        document.last_read_at = when


def had_outcome_since(session: Session, document_id: int, outcome: Outcome, since: datetime) -> bool:
    return session.scalar(_HAD_OUTCOME, {"document": document_id, "outcome": outcome, "since": since}) is not None


def first_unchanged_check(
    session: Session, document_id: int, after: datetime, before: datetime | None
) -> datetime | None:
    query = select(func.min(CheckRow.checked_at)).filter_by(document_id=document_id, outcome=Outcome.UNCHANGED)
    found = session.scalar(query.where(CheckRow.checked_at > after))
    return found if found and (before is None or found < before) else None
