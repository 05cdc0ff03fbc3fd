"""People's reviews, as rows to train on."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from storage.exports.scope import Record, Scope, streamed
from storage.models import ClauseRow, ClauseTextRow, DocumentRow, MerchantRow, ReviewRow, VersionRow
from storage.reviews import Decision, reviewed_findings


def reviews(session: Session, scope: Scope) -> Iterator[Record]:
    """One for each wording that a person settled for a merchant, with the categories that stand confirmed.

    A dismissal makes a clause fair only if no other finding on it still awaits review.
    """
    reviewed = select(MerchantRow.id, MerchantRow.slug).where(MerchantRow.id.in_(select(ReviewRow.merchant_id)))
    for merchant in streamed(session, reviewed.where(scope.merchants(session)).order_by(MerchantRow.slug)):
        decisions = _decisions(session, merchant["id"])
        last = func.max(ReviewRow.reviewed_at)
        wordings = (
            select(ReviewRow.normal_hash, func.min(ClauseTextRow.text).label("text"), last.label("reviewed_at"))
            .join_from(ReviewRow, ClauseTextRow, ClauseTextRow.normal_hash == ReviewRow.normal_hash)
            .join(ClauseRow, ClauseRow.text_id == ClauseTextRow.id)
            .join(VersionRow, VersionRow.id == ClauseRow.version_id)
            .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
            .where(ReviewRow.merchant_id == merchant["id"], DocumentRow.merchant_id == merchant["id"])
            .group_by(ReviewRow.normal_hash)
            .having(scope.covers(last))
        )
        for wording in streamed(session, wordings.order_by(last, ReviewRow.normal_hash)):
            standing = decisions[wording["normal_hash"]]
            confirmed = sorted(name for name, decision in standing.items() if decision == Decision.CONFIRM)
            if confirmed or None not in standing.values():
                yield wording | {"categories": confirmed, "company": merchant["slug"]}


def _decisions(session: Session, merchant_id: int) -> dict[str, dict[str, str | None]]:
    """By wording and category. None stands for a finding that nobody has looked at."""
    theirs = select(VersionRow.id).join(DocumentRow).where(DocumentRow.merchant_id == merchant_id)
    found = reviewed_findings(session.scalars(theirs).all(), set_aside=True)
    query = select(ClauseTextRow.normal_hash, found.c.category, found.c.decision)
    decisions: dict[str, dict[str, str | None]] = defaultdict(dict)
    for wording, name, decision in session.execute(
        query.join_from(found, ClauseTextRow, ClauseTextRow.id == found.c.text_id)
    ):
        decisions[wording][name] = decision
    return decisions
