"""What people decided, each decision with the finding that it judged."""

from collections.abc import Iterator

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from storage.assessments import active_analyzer
from storage.exports.scope import WHOSE, Record, Scope
from storage.models import AnalyzerRow, ClauseTextRow, DocumentRow, ExplanationRow, MerchantRow, ReviewRow, VersionRow
from storage.reviews import reviewed_findings


def decisions(session: Session, scope: Scope) -> Iterator[Record]:
    """One for each merchant, wording and category, at the last place where the merchant had that wording."""
    analyzer = session.scalar(select(AnalyzerRow.version).where(AnalyzerRow.id == active_analyzer()))
    merchants = select(MerchantRow.id).where(scope.merchants(session)).order_by(MerchantRow.slug)
    if not session.scalar(select(ReviewRow.id).where(ReviewRow.all_merchants).limit(1)):
        merchants = merchants.where(MerchantRow.id.in_(select(ReviewRow.merchant_id)))
    found = reviewed_findings(
        select(VersionRow.id).join(DocumentRow).where(DocumentRow.merchant_id == bindparam("merchant")).correlate(None),
        set_aside=True,
    )
    query = (
        select(
            *(*WHOSE, VersionRow.public_id.label("version"), VersionRow.valid_until.is_(None).label("current")),
            *(ClauseTextRow.text, ClauseTextRow.normal_hash),
            *found.c["position", "category", "article", "tier", "confidence", "source", "decision", "note"],
            *found.c["relabelled_from", "relabelled_to", "reviewer", "reviewed_at"],
            func.coalesce(ExplanationRow.evidence, found.c.reviewed_evidence).label("evidence"),
        )
        .join_from(found, VersionRow, VersionRow.id == found.c.version_id)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .join(MerchantRow, MerchantRow.id == DocumentRow.merchant_id)
        .join(ClauseTextRow, ClauseTextRow.id == found.c.text_id)
        .outerjoin(ExplanationRow, ExplanationRow.id == found.c.explanation_id)
        .where(found.c.decision.is_not(None), scope.covers(found.c.reviewed_at))
        .order_by(
            VersionRow.valid_until.is_(None), VersionRow.fetched_at, VersionRow.id, found.c.position, found.c.category
        )
    )
    for merchant_id in session.scalars(merchants).all():
        rows = session.connection().execute(query, {"merchant": merchant_id}).mappings()
        for row in {(row["normal_hash"], row["category"]): dict(row) for row in rows}.values():
            by_person = row["source"] == "review"
            yield row | {
                "finding": f"{row['version']}-{row['position']}-{row['category']}",
                "tier": None if by_person else row["tier"],
                "confidence": row["confidence"] and round(row["confidence"], 4),
                "analyzer": analyzer,
            }
