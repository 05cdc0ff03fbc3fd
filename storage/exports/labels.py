"""People's reviews, as rows to train on."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from storage.exports.scope import Record, Scope, streamed
from storage.models import ClauseRow, ClauseTextRow, DocumentRow, MerchantRow, ReviewRow, VersionRow
from storage.models.base import BIG_INTEGER
from storage.reviews import Decision, reviewed_findings


def reviews(session: Session, scope: Scope) -> Iterator[Record]:
    """One for each wording that a person settled for a merchant, with the categories that stand confirmed.

    A dismissal makes a clause fair only if no other finding on it still awaits review.
    """
    reviewed = select(MerchantRow.id, MerchantRow.slug).where(MerchantRow.id.in_(select(ReviewRow.merchant_id)))
    whose, last = bindparam("merchant", type_=BIG_INTEGER), func.max(ReviewRow.reviewed_at)
    theirs = select(VersionRow.id).join(DocumentRow).where(DocumentRow.merchant_id == whose).correlate(None)
    wordings = (
        select(ReviewRow.normal_hash, func.min(ClauseTextRow.text).label("text"), last.label("reviewed_at"))
        .join_from(ClauseRow, ClauseTextRow)
        .join(ReviewRow, ReviewRow.normal_hash == ClauseTextRow.normal_hash)
        .where(ReviewRow.merchant_id == whose, ClauseRow.version_id.in_(theirs))
        .group_by(ReviewRow.normal_hash)
        .having(scope.covers(last))
        .order_by(last, ReviewRow.normal_hash)
    )
    found = reviewed_findings(theirs, set_aside=True)
    findings = select(ClauseTextRow.normal_hash, found.c.category, found.c.decision)
    findings = findings.join_from(found, ClauseTextRow, ClauseTextRow.id == found.c.text_id)
    for merchant in streamed(session, reviewed.where(scope.merchants(session)).order_by(MerchantRow.slug)):
        decisions: dict[str, dict[str, str | None]] = defaultdict(dict)  # None if nobody has looked
        for normal_hash, name, decision in session.execute(findings, {"merchant": merchant["id"]}):
            decisions[normal_hash][name] = decision
        for wording in streamed(session, wordings, merchant=merchant["id"]):
            standing = decisions[wording["normal_hash"]]
            confirmed = sorted(name for name, decision in standing.items() if decision == Decision.CONFIRM)
            if confirmed or None not in standing.values():
                yield wording | {"categories": confirmed, "company": merchant["slug"]}
