"""What people decided, each decision with the finding that it judged."""

from collections.abc import Iterator

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from storage.assessments import active_analyzer
from storage.exports.scope import WHOSE, Record, Scope
from storage.models import AnalyzerRow, ClauseTextRow, DocumentRow, ExplanationRow, MerchantRow, ReviewRow, VersionRow
from storage.reviews import judged_findings


def decisions(session: Session, scope: Scope) -> Iterator[Record]:
    """One for each merchant, wording and category, at the last place where the merchant had that wording.

    The finding is the active analyzer's, or else that of the last one to make it, or else the person's own.
    """
    merchants = select(MerchantRow.id).where(scope.merchants(session)).order_by(MerchantRow.slug)
    if not session.scalar(select(ReviewRow.id).where(ReviewRow.all_merchants).limit(1)):
        merchants = merchants.where(MerchantRow.id.in_(select(ReviewRow.merchant_id)))
    found = judged_findings(
        select(VersionRow.id).join(DocumentRow).where(DocumentRow.merchant_id == bindparam("merchant")).correlate(None)
    )
    maker = func.coalesce(found.c.analyzer_id, 0)
    preference = (maker == (session.scalar(select(active_analyzer())) or 0), maker)  # the last row wins
    query = (
        select(
            *(*WHOSE, VersionRow.public_id.label("version"), VersionRow.valid_until.is_(None).label("current")),
            *(ClauseTextRow.text, ClauseTextRow.normal_hash),
            *found.c["position", "category", "article", "tier", "confidence", "source", "decision", "note"],
            *found.c["relabelled_from", "relabelled_to", "reviewer", "reviewed_at"],
            func.coalesce(ExplanationRow.evidence, found.c.reviewed_evidence).label("evidence"),
            AnalyzerRow.version.label("analyzer"),
        )
        .join_from(found, VersionRow, VersionRow.id == found.c.version_id)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .join(MerchantRow, MerchantRow.id == DocumentRow.merchant_id)
        .join(ClauseTextRow, ClauseTextRow.id == found.c.text_id)
        .outerjoin(ExplanationRow, ExplanationRow.id == found.c.explanation_id)
        .outerjoin(AnalyzerRow, AnalyzerRow.id == found.c.analyzer_id)
        .where(scope.covers(found.c.reviewed_at))
        .order_by(VersionRow.valid_until.is_(None), VersionRow.fetched_at, VersionRow.id)
        .order_by(found.c.position, found.c.category, *preference)
    )
    for merchant_id in session.scalars(merchants).all():
        rows = session.connection().execute(query, {"merchant": merchant_id}).mappings()
        for row in {(row["normal_hash"], row["category"]): dict(row) for row in rows}.values():
            by_person = row["source"] == "review"
            yield row | {
                "finding": f"{row['version']}-{row['position']}-{row['category']}",
                "tier": None if by_person else row["tier"],
                "confidence": row["confidence"] and round(row["confidence"], 4),
            }
