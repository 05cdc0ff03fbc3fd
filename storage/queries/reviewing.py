"""Recording a person's decision on a finding, taking it back, and notes between reviewers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import uuid4

from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.errors import BadInput, NotInArchive
from domain.text import clean
from storage.models import ClauseTextRow, DocumentRow, MerchantRow, ReviewRow
from storage.models.reviews import ReviewNoteRow
from storage.models.summaries import AwaitingRow
from storage.queries.categories import CurrentFinding
from storage.queries.marked import MarkedClause, Review, marked_clauses
from storage.queries.scope import MerchantRef, find_category, in_sector, watched
from storage.queries.timelines import CLAUSE_ID, find_clause
from storage.reviewers import checked_name
from storage.reviews import Decision, add_reviews, delete_action

LONGEST_NOTE = 2000  # characters


class BadReview(BadInput):
    """A reviewer's mistake, with a message in Spanish for the form and in English for the rest."""

    def __init__(self, spanish: str, english: str) -> None:
        super().__init__(english)
        self.spanish = spanish


@dataclass(frozen=True, slots=True)
class Place:
    """A clause, with the keys by which reviews bind it."""

    merchant: MerchantRow
    clause_id: int
    normal_hash: str
    clause: MarkedClause


@dataclass(frozen=True, slots=True)
class Action:
    """One decision, which may bind several merchants."""

    id: str
    decision: Decision
    category: str
    new_category: str | None
    company: MerchantRef  # the one on whose clause it was made
    merchants: int
    reviewer: str
    reviewed_at: datetime


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    reviewer: str
    written_at: datetime


def find_place(session: Session, clause: str) -> Place:
    version, row = find_clause(session, clause)
    merchant = session.get_one(MerchantRow, session.get_one(DocumentRow, version.document_id).merchant_id)
    normal_hash = session.get_one(ClauseTextRow, row.text_id).normal_hash
    return Place(merchant, row.id, normal_hash, marked_clauses(session, [row.id])[row.id])


def locate_finding(session: Session, finding: str) -> tuple[Place, CurrentFinding]:
    finding = finding.strip().lower()
    if clause := CLAUSE_ID.match(finding):
        place = find_place(session, clause[0])
        for shown in place.clause.findings:
            if shown.id == finding:
                return place, CurrentFinding(MerchantRef.of(place.merchant), place.clause, shown)
    raise NotInArchive(f"no finding {finding!r}; a finding's id is its clause's id, a hyphen and its category")


def find_finding(session: Session, finding: str) -> CurrentFinding:
    """One finding, in any version, with its clause and its review."""
    return locate_finding(session, finding)[1]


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
    same_wording: bool = False,
    sector: str | None = None,
    action: str | None = None,
) -> CurrentFinding:
    """Confirm, dismiss or relabel a finding, and give it back as it now stands.

    `same_wording` also decides for the merchants, of `sector` or of all, whose same finding awaits review. It leaves
    earlier decisions and later merchants alone, which `all_merchants` does not.
    """
    if decision not in tuple(Decision):
        raise BadReview(
            "Elige una decisión: confirmar, descartar o reclasificar.",
            f"unknown decision {decision!r}; the decisions are {', '.join(Decision)}",
        )
    if (decision == Decision.RELABEL) != bool(category):
        raise BadReview(
            "Para reclasificar hay que elegir otra categoría, y solo en ese caso.",
            "a new category goes with relabel, which needs one, and with no other decision",
        )
    if sector and not same_wording:
        raise BadInput("a sector only narrows a decision for the same wording; add --same-wording")
    place, found = locate_finding(session, finding)
    current, target = found.finding.category, find_category(category).slug if category else None
    if target == current:
        raise BadReview("El hallazgo ya tiene esa categoría.", f"the finding is already labelled {target}")
    signed = {"note": _checked_note(note), "reviewer": checked_name(reviewer), "reviewed_at": when}
    shared = {"normal_hash": place.normal_hash, "all_merchants": all_merchants, "action": action or uuid4().hex}
    verdicts = [(place.merchant.id, *each) for each in _verdicts(place.clause, current, Decision(decision), target)]
    if same_wording and not all_merchants:
        waiting = MerchantRow.id.in_(awaiting(place.normal_hash, current)) & (MerchantRow.id != place.merchant.id)
        others = session.scalars(select(MerchantRow.id).where(waiting, in_sector(session, sector), watched(session)))
        verdicts += [(merchant_id, current, Decision(decision), target) for merchant_id in others]
    common = signed | shared | {"evidence": found.finding.evidence}
    add_reviews(
        session,
        [
            ReviewRow(merchant_id=merchant_id, category=slug, decision=verdict, new_category=new, **common)
            for merchant_id, slug, verdict, new in verdicts
        ],
    )
    clause = marked_clauses(session, [place.clause_id])[place.clause_id]
    # A finding that only a person saw is gone once dismissed, so the answer cannot always be read back.
    dismissal = Review(Decision(decision), _checked_note(note), checked_name(reviewer), when, None, None)
    gone = replace(found.finding, counted=False, review=dismissal)
    shown = next((each for each in clause.findings if each.category == (target or current)), gone)
    return CurrentFinding(found.company, clause, shown)


def add_finding(
    session: Session, clause: str, category: str, when: datetime, *, quote: str = "", note: str = "", reviewer: str = ""
) -> CurrentFinding:
    """Record a finding that the analyzer missed, as confirmed. `quote` narrows it to some words of the clause."""
    if not category.strip():
        raise BadReview("Elige una categoría.", "choose a category")
    place, slug = find_place(session, clause), find_category(category).slug
    review = ReviewRow(
        merchant_id=place.merchant.id,
        normal_hash=place.normal_hash,
        category=slug,
        decision=Decision.CONFIRM,
        evidence=_verbatim(quote, place.clause.text),
        note=_checked_note(note),
        reviewer=checked_name(reviewer),
        reviewed_at=when,
    )
    add_reviews(session, [review])
    return find_finding(session, f"{place.clause.id}-{slug}")


def last_action(session: Session, *, finding: str | None = None, reviewer: str | None = None) -> Action | None:
    """The latest decision: of all, on one finding, or by one reviewer."""
    query = select(ReviewRow.action).order_by(ReviewRow.reviewed_at.desc(), ReviewRow.id.desc()).limit(1)
    if reviewer is not None:
        query = query.where(ReviewRow.reviewer == checked_name(reviewer))
    if finding is not None:
        # Not `locate_finding`: a finding that only a person saw is no longer there once dismissed.
        if not (clause := CLAUSE_ID.match(finding := finding.strip().lower())):
            raise NotInArchive(f"no finding {finding!r}")
        place, slug = find_place(session, clause[0]), taxonomy.category(finding[clause.end() + 1 :]).slug
        query = query.where(
            ReviewRow.normal_hash == place.normal_hash,
            or_(ReviewRow.merchant_id == place.merchant.id, ReviewRow.all_merchants),
            or_(ReviewRow.category == slug, ReviewRow.new_category == slug),
        )
    action = session.scalar(query)
    if action is None:
        return None
    return _action(session, session.scalars(select(ReviewRow).filter_by(action=action).order_by(ReviewRow.id)).all())


def undo(session: Session, action: str) -> Action:
    """Take back a decision, for every merchant that it bound."""
    if not (reviews := delete_action(session, action)):
        raise BadReview("Esa decisión ya se deshizo.", "that decision has already been undone")
    return _action(session, reviews)


def add_note(session: Session, finding: str, text: str, when: datetime, reviewer: str = "") -> Note:
    """Leave a remark that other reviewers see on this wording. It is never published."""
    place, found = locate_finding(session, finding)
    note = Note(_checked_note(text), checked_name(reviewer), when)
    if not note.text:
        raise BadReview("La nota está vacía.", "the note is empty")
    keys = {"normal_hash": place.normal_hash, "category": found.finding.category}
    session.add(ReviewNoteRow(text=note.text, reviewer=note.reviewer, written_at=when, **keys))
    return note


def awaiting(normal_hash: str, category: str) -> Select[int]:
    """Select the ids of the merchants for which this wording and category await review."""
    return select(AwaitingRow.merchant_id).filter_by(normal_hash=normal_hash, category=category)


def notes_on(session: Session, normal_hash: str, category: str) -> tuple[Note, ...]:
    rows = select(ReviewNoteRow).filter_by(normal_hash=normal_hash, category=category).order_by(ReviewNoteRow.id)
    return tuple(Note(row.text, row.reviewer, row.written_at) for row in session.scalars(rows))


def _verdicts(
    clause: MarkedClause, category: str, decision: Decision, target: str | None
) -> list[tuple[str, Decision, str | None]]:
    """Return the review rows to write. A decision on a relabelled finding applies to the original finding."""
    origins = dict.fromkeys(f.category for f in clause.findings if f.review and f.review.relabelled_to == category)
    if not origins:
        return [(category, decision, target)]
    wanted = category if decision is Decision.CONFIRM else target
    verdicts: list[tuple[str, Decision, str | None]] = []
    if wanted != category:
        verdicts.append((category, Decision.DISMISS, None))
    for origin in origins:
        if wanted in (None, origin):
            verdicts.append((origin, Decision.CONFIRM if wanted else Decision.DISMISS, None))
        else:
            verdicts.append((origin, Decision.RELABEL, wanted))
    return verdicts


def _action(session: Session, reviews: Sequence[ReviewRow]) -> Action:
    merchant = session.get_one(MerchantRow, reviews[0].merchant_id)
    last = [review for review in reviews if review.merchant_id == merchant.id][-1]
    return Action(
        id=last.action,
        decision=Decision(last.decision),
        category=last.category,
        new_category=last.new_category,
        company=MerchantRef.of(merchant),
        merchants=len({review.merchant_id for review in reviews}),
        reviewer=last.reviewer,
        reviewed_at=last.reviewed_at,
    )


def _checked_note(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        raise BadReview(
            f"El texto puede tener hasta {LONGEST_NOTE} caracteres.", f"a note has at most {LONGEST_NOTE} characters"
        )
    return clean(note)


def _verbatim(quote: str, text: str) -> str:
    """The clause's own spelling of the quoted words, whatever their case and spacing."""
    if not quote.strip():
        return ""
    if len(quote) <= 2 * len(text) and (found := re.search(r"\s+".join(map(re.escape, quote.split())), text, re.I)):
        return found[0]
    raise BadReview("Las palabras citadas no están en la cláusula.", "the quoted words are not in the clause")
