"""Recording a person's decision on a finding."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy.orm import Session

from domain import taxonomy
from domain.errors import BadInput, NotInArchive
from domain.text import clean
from storage.models import ClauseTextRow, DocumentRow, ReviewRow
from storage.queries.categories import CurrentFinding
from storage.queries.marked import Review, marked_clauses
from storage.queries.timelines import CLAUSE_ID, find_clause
from storage.queries.versions import versions_named
from storage.reviews import Decision, add_review

LONGEST_NOTE = 2000  # characters; it is published beside the finding
LONGEST_NAME = 100


def find_finding(session: Session, finding: str) -> CurrentFinding:
    """One finding, in any version, with its clause and its review."""
    if place := CLAUSE_ID.match(finding):
        version, row = find_clause(session, place[0])
        clause = marked_clauses(session, [row.id])[row.id]
        for shown in clause.findings:
            if shown.id == finding:
                return CurrentFinding(versions_named(session, [version.id])[version.id].company, clause, shown)
    raise NotInArchive(f"no finding {finding!r}; a finding's id is its clause's id, a hyphen and its category")


def review_finding(
    session: Session,
    finding: str,
    decision: str,
    when: datetime,
    *,
    category: str | None = None,
    note: str = "",
    reviewer: str = "",
    all_merchants: bool = False,
) -> CurrentFinding:
    """Confirm, dismiss or relabel a finding, and give it back as it now stands."""
    if decision not in tuple(Decision):
        raise BadInput(f"unknown decision {decision!r}; the decisions are {', '.join(Decision)}")
    if (decision == Decision.RELABEL) != bool(category):
        raise BadInput("a new category goes with relabel, which needs one, and with no other decision")
    if len(note) > LONGEST_NOTE or len(reviewer) > LONGEST_NAME:
        raise BadInput(f"a note has at most {LONGEST_NOTE} characters, and a reviewer's name {LONGEST_NAME}")
    found = find_finding(session, finding)
    new_category = taxonomy.category(category).slug if category else None
    if new_category == found.finding.category:
        raise BadInput(f"the finding is already labelled {new_category}")
    version, clause = find_clause(session, found.clause.id)
    review = ReviewRow(
        merchant_id=session.get_one(DocumentRow, version.document_id).merchant_id,
        normal_hash=session.get_one(ClauseTextRow, clause.text_id).normal_hash,
        category=found.finding.category,
        decision=decision,
        new_category=new_category,
        all_merchants=all_merchants,
        evidence=found.finding.evidence,
        note=clean(note),
        reviewer=clean(reviewer),
        reviewed_at=when,
    )
    add_review(session, review)
    # A finding that only a person saw is gone once dismissed, so the answer cannot always be read back.
    standing = {shown.category: shown for shown in marked_clauses(session, [clause.id])[clause.id].findings}
    dismissal = Review(Decision(decision), review.note, review.reviewer, when, None, None)
    gone = replace(found.finding, counted=False, review=dismissal)
    shown = standing.get(new_category or review.category, gone)
    return CurrentFinding(found.company, replace(found.clause, findings=tuple(standing.values())), shown)
