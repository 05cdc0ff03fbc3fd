"""A random sample of wordings for people to code, and their codes."""

import hashlib
import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from domain.errors import BadInput
from domain.findings import Tier
from domain.kinds import GRADED_KINDS
from storage.models import ClauseTextRow, DocumentRow, MerchantRow, ReviewRow
from storage.models.reviews import ReviewCodeRow
from storage.queries.marked import MarkedClause, marked_clauses
from storage.queries.review_queue import Context, context_of
from storage.queries.reviewing import add_note, locate_finding, review_finding
from storage.queries.scope import find_category, in_sector, watched
from storage.reviews import Decision, delete_action, reviewed_findings

LARGEST_SAMPLE = 5000  # weeks of one person's work


@dataclass(frozen=True, slots=True)
class Sampled:
    clause: MarkedClause
    category: str
    context: Context


@dataclass(frozen=True, slots=True)
class Sample:
    wordings: tuple[Sampled, ...]
    population: int


@dataclass(frozen=True, slots=True)
class Code:
    coder: str
    decision: Decision
    new_category: str | None = None
    note: str = ""


@dataclass(frozen=True, slots=True)
class CodedWording:
    finding: str
    tier: Tier
    codes: tuple[Code, ...]  # one for each coder, from this import or an earlier one

    @property
    def agreed(self) -> bool:
        return len({(code.decision, code.new_category) for code in self.codes}) == 1


def draw_sample(
    session: Session,
    size: int,
    seed: int,
    sector: str | None = None,
    category: str | None = None,
    tier: Tier | None = None,
) -> Sample:
    """Draw among the analyzer's findings in current texts, each wording once. Reviews have no say in the draw."""
    if not 1 <= size <= LARGEST_SAMPLE:
        raise BadInput(f"the size must be between 1 and {LARGEST_SAMPLE}")
    current = (
        select(DocumentRow.current_version_id).join(MerchantRow).where(in_sector(session, sector), watched(session))
    )
    current = current.where(DocumentRow.kind.in_(GRADED_KINDS))
    found = reviewed_findings(current.correlate(None), set_aside=True)
    likely = func.min(case((found.c.tier == Tier.LIKELY.value, found.c.clause_id)))
    query = (
        select(ClauseTextRow.normal_hash, found.c.category, func.coalesce(likely, func.min(found.c.clause_id)))
        .join_from(found, ClauseTextRow, ClauseTextRow.id == found.c.text_id)
        .where(found.c.source != "review")
        .group_by(ClauseTextRow.normal_hash, found.c.category)
    )
    if category:
        query = query.where(found.c.category == find_category(category).slug)
    if tier:
        query = query.having(likely.is_not(None) if tier is Tier.LIKELY else likely.is_(None))
    population = session.execute(query).all()
    # By a seeded hash, so that the draw is the same on any database and a larger sample extends a smaller one.
    drawn = heapq.nsmallest(size, population, lambda row: hashlib.sha256(f"{seed} {row[0]} {row[1]}".encode()).digest())
    clauses = marked_clauses(session, {clause_id for _, _, clause_id in drawn})
    wordings = (Sampled(clauses[clause_id], slug, context_of(session, clause_id)) for _, slug, clause_id in drawn)
    return Sample(tuple(wordings), len(population))


def record_codes(session: Session, finding: str, codes: Sequence[Code], when: datetime) -> CodedWording:
    """Store the codes, and make them the finding's review if every coder agrees. Repeating them changes nothing."""
    place, found = locate_finding(session, finding)
    keys = {"normal_hash": place.normal_hash, "category": found.finding.category}
    rows = session.scalars(select(ReviewCodeRow).filter_by(**keys))
    known = {row.coder: Code(row.coder, Decision(row.decision), row.new_category, row.note) for row in rows}
    merged = known | {code.coder: code for code in codes}
    coded = CodedWording(found.finding.id, found.finding.tier, tuple(merged[coder] for coder in sorted(merged)))
    if merged == known:
        return coded
    for code in codes:
        if code.note and code != known.get(code.coder):
            add_note(session, finding, code.note, when, code.coder)
        verdict = {"decision": code.decision, "new_category": code.new_category, "note": code.note}
        session.merge(ReviewCodeRow(coder=code.coder, **keys, **verdict))
    action = f"coded {place.normal_hash} {found.finding.category}"
    delete_action(session, action)
    theirs = (ReviewRow.merchant_id == place.merchant.id) | ReviewRow.all_merchants
    # A decision made on the finding itself saw more than a sheet shows, and settles a disagreement too.
    if coded.agreed and not session.scalar(select(ReviewRow.id).filter_by(**keys).where(theirs).limit(1)):
        first = coded.codes[0]
        review_finding(
            session, finding, first.decision, when, category=first.new_category, reviewer=first.coder, action=action
        )
    return coded
