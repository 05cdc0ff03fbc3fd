"""The same merchants before and after a day: who had a category or a topic, who dropped it, and who still has it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from operator import attrgetter

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.clock import local_date
from domain.errors import BadInput
from domain.grades import Standing, merchant_standing
from domain.law_dates import LAW_DATES, SIX_MONTH_GUARANTEE, LawDate, law_in_force
from domain.topics import Topic
from storage.bulk import batches
from storage.models import ClauseRow, ClauseTextRow, VersionRow
from storage.models.summaries import UseRow
from storage.queries.before_after_sample import Pair, Reading, Window, seen_on_both_sides
from storage.queries.paging import Paged, cut
from storage.queries.rankings import FEWEST_TO_RANK
from storage.queries.scope import MerchantRef, audience_of, plausible, spellings
from storage.queries.topics import find_subject, topic_uses
from storage.reviews import reviewed_findings
from storage.summaries.steps import ANY, month_of

WITHIN = 365  # days; an older copy says little of the eve of a date
LONGEST_WITHIN = 3650


class Course(StrEnum):
    """What happened to a merchant's clause across the day. Merchants are listed in this order."""

    KEPT = "kept"  # it had it, and still does
    OVERTAKEN = "overtaken"  # it kept words that became a finding only when the law changed
    GAINED = "gained"  # it has it only after, in other words
    DROPPED = "dropped"
    NEITHER = "neither"
    UNKNOWN = "unknown"  # one side has no finding, but was not read whole or analysed by the law of its reading


@dataclass(frozen=True, slots=True)
class Compared:
    company: MerchantRef
    course: Course
    quote: str  # its clause after the day; if it dropped it, the one before
    confirmed: bool  # by a person
    version_before: str
    seen_before: date
    version_after: str
    seen_after: str  # the month


@dataclass(frozen=True, slots=True)
class Counts:
    before: int  # companies that had it
    after: int
    courses: dict[Course, int]


@dataclass(frozen=True, slots=True)
class BeforeAfter:
    category: taxonomy.Category | None  # None for any, and for a topic
    topic: Topic | None
    day: date
    within: int
    until: date | None
    law_dates: tuple[LawDate, ...]
    companies: int  # seen on both sides, less those whose course is unknown
    counts: Counts | None  # None where they would tell the public of unreviewed findings
    named: Paged[Compared]  # those that have it or had it


@dataclass(frozen=True, slots=True)
class _Clause:
    text: str
    wording: str
    confirmed: bool


def before_after(
    session: Session,
    category: str = ANY,
    day: date = SIX_MONTH_GUARANTEE,
    sector: str | None = None,
    within: int = WITHIN,
    until: date | None = None,
    page: int = 1,
) -> BeforeAfter:
    """The same companies before and after a day: who dropped a category or a topic, and who still has it.

    Before is the last copy in the `within` days up to the day. After is the latest one, or the last up to `until`.
    """
    if not 1 <= within <= LONGEST_WITHIN:
        raise BadInput(f"within must be between 1 and {LONGEST_WITHIN} days")
    if plausible(until or day) < plausible(day):
        raise BadInput(f"until, {until}, is before the day, {day}")
    subject = None if category == ANY else find_subject(session, category)
    topic, entry = (subject, None) if isinstance(subject, Topic) else (None, subject)
    names = spellings(session, sector) if sector else None
    everyone = seen_on_both_sides(session, Window(day, within, until))
    sample = {merchant: pairs for merchant, pairs in everyone.items() if names is None or merchant.sector in names}
    every_pair = [pair for pairs in sample.values() for pair in pairs]
    clauses = _on_topic(session, topic, every_pair) if topic else _flagged(session, entry, every_pair)

    courses, named = Counter[Course](), []
    sees_all = bool(topic) or audience_of(session).sees_unreviewed
    for merchant, pairs in sample.items():
        old, new = (
            [(pair, clause) for pair in pairs for clause in clauses.get(side(pair).version_id, ())]
            for side in (attrgetter("before"), attrgetter("after"))
        )
        course = _course(pairs, bool(old), bool(new), judged=not topic)
        if course is Course.GAINED and not topic and (kept := _already_there(session, pairs, new)):
            course, new = Course.OVERTAKEN, kept
        courses[course] += 1
        if course not in (Course.NEITHER, Course.UNKNOWN):
            pair, clause = max(new or old, key=lambda each: each[1].confirmed)
            # To say that it kept it is to speak of the earlier finding too.
            confirmed = clause.confirmed and (course is not Course.KEPT or any(each.confirmed for _, each in old))
            if sees_all or confirmed:
                before = pair.before.public_id, local_date(pair.before.seen_at)
                after = pair.after.public_id, month_of(pair.after.seen_at)
                named.append(Compared(merchant, course, clause.text, confirmed, *before, *after))
    named.sort(key=lambda each: (list(Course).index(each.course), each.company.slug))

    companies = courses.total() - courses[Course.UNKNOWN]
    counts = Counts(
        courses[Course.KEPT] + courses[Course.DROPPED],
        courses[Course.KEPT] + courses[Course.OVERTAKEN] + courses[Course.GAINED],
        {course: courses[course] for course in Course},
    )
    # Two answers that differ in a day, or in a sector, could differ in one merchant.
    is_standard = any(day == law.day for law in LAW_DATES) and (sector, within, until) == (None, WITHIN, None)
    names_nobody = is_standard and companies >= FEWEST_TO_RANK and courses[Course.NEITHER] > 0
    shown = counts if sees_all or names_nobody else None
    return BeforeAfter(entry, topic, day, within, until, LAW_DATES, companies, shown, cut(named, page))


def _course(pairs: Sequence[Pair], had: bool, has: bool, *, judged: bool) -> Course:
    """Return the merchant's course across the day.

    An absence counts only in a text that was read whole and, for a category, judged by the law of its reading.
    """
    for found, readings in ((had, [pair.before for pair in pairs]), (has, [pair.after for pair in pairs])):
        standings = [(pair.kind, reading.standing) for pair, reading in zip(pairs, readings, strict=True)]
        is_whole = all(standing is not Standing.INCOMPLETE for _, standing in standings)
        if not found and not (is_whole and (not judged or merchant_standing(standings) is Standing.ANALYSED)):
            return Course.UNKNOWN
    if judged and not has and any(_law_has_changed(pair.after) for pair in pairs):
        return Course.UNKNOWN
    return (Course.KEPT if has else Course.DROPPED) if had else Course.GAINED if has else Course.NEITHER


def _law_has_changed(reading: Reading) -> bool:
    laws = {law_in_force(local_date(at)) for at in (reading.fetched_at, reading.seen_at)}
    return len(laws) > 1 and reading.standing is not Standing.HISTORY_ONLY


def _flagged(session: Session, category: taxonomy.Category | None, pairs: Collection[Pair]) -> dict[int, list[_Clause]]:
    """Return each version's clauses with a likely or confirmed finding."""
    readings = (reading for pair in pairs for reading in (pair.before, pair.after))
    found: dict[int, list[_Clause]] = defaultdict(list)
    for ids in batches(sorted({each.version_id for each in readings if each.standing is not Standing.HISTORY_ONLY})):
        findings = reviewed_findings(ids)
        place = (ClauseRow.version_id == findings.c.version_id) & (ClauseRow.position == findings.c.position)
        query = select(ClauseRow.version_id, ClauseTextRow.text, ClauseTextRow.normal_hash, findings.c.decision)
        query = query.select_from(findings).join(ClauseRow, place).join(ClauseTextRow).where(findings.c.counted)
        query = query.where(findings.c.category == category.slug) if category else query
        for id, text, wording, decision in session.connection().execute(query.order_by(ClauseRow.position)):
            found[id].append(_Clause(text, wording, decision is not None))
    return found


def _on_topic(session: Session, topic: Topic, pairs: Collection[Pair]) -> dict[int, list[_Clause]]:
    """Return each version's clauses that match the topic's query."""
    readings = {pair.document_id: (pair.before, pair.after) for pair in pairs}
    query = topic_uses(session, topic).add_columns(VersionRow.document_id, ClauseTextRow.text)
    query = query.join(ClauseRow, ClauseRow.id == UseRow.clause_id).join(VersionRow)
    found: dict[int, list[_Clause]] = defaultdict(list)
    for use in session.connection().execute(query.join(ClauseTextRow, ClauseTextRow.id == UseRow.text_id)):
        for reading in readings.get(use.document_id, ()):
            if use.since <= reading.fetched_at and (use.until is None or reading.fetched_at < use.until):
                found[reading.version_id].append(_Clause(use.text, "", False))
    return found


def _already_there(
    session: Session, pairs: Sequence[Pair], flagged: Sequence[tuple[Pair, _Clause]]
) -> list[tuple[Pair, _Clause]]:
    earlier = select(ClauseTextRow.normal_hash).join(ClauseRow)
    wordings = set(session.scalars(earlier.where(ClauseRow.version_id.in_([pair.before.version_id for pair in pairs]))))
    return [(pair, clause) for pair, clause in flagged if clause.wording in wordings]
