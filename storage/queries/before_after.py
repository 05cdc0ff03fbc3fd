"""The same merchants before and after a day: who had a category or a topic, who dropped it, and who still has it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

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
from storage.queries.cache import remembered
from storage.queries.paging import Paged, cut
from storage.queries.rankings import FEWEST_TO_RANK
from storage.queries.scope import MerchantRef, audience_of, plausible, spellings
from storage.queries.search import texts_by_id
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


class _Clause(NamedTuple):
    text_id: int
    confirmed: bool


@dataclass(frozen=True, slots=True, eq=False)
class _Sample:
    pairs: dict[MerchantRef, list[Pair]]
    holders: dict[int, MerchantRef]  # by version

    def every_pair(self) -> Iterator[Pair]:
        return chain.from_iterable(self.pairs.values())


_ORDER = {course: place for place, course in enumerate(Course)}
_Held = dict[int, list[_Clause]]  # by version
_Side = list[tuple[Pair, _Clause]]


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
    sample = _sample(session, Window(day, within, until), sector)
    held = (
        _on_topic(session, topic, sample) if topic else _flagged(session, sample).get(entry.slug if entry else ANY, {})
    )
    sides = {merchant: _sides(sample.pairs[merchant], held) for merchant in {sample.holders[id] for id in held}}
    courses, named = _without_it(session, sample, not topic).copy(), []
    kept = {} if topic else _already_there(session, sample, {who: new for who, (old, new) in sides.items() if not old})
    sees_all = bool(topic) or audience_of(session).sees_unreviewed
    for merchant, (old, new) in sides.items():
        pairs = sample.pairs[merchant]
        course = _course(pairs, bool(old), bool(new), judged=not topic)
        if course is Course.GAINED and kept.get(merchant):
            course, new = Course.OVERTAKEN, kept[merchant]
        courses[_course(pairs, False, False, judged=not topic)] -= 1
        courses[course] += 1
        if course is not Course.UNKNOWN:
            pair, clause = max(new or old, key=lambda each: each[1].confirmed)
            # To say that it kept it is to speak of the earlier finding too.
            confirmed = clause.confirmed and (course is not Course.KEPT or any(each.confirmed for _, each in old))
            if sees_all or confirmed:
                named.append((course, merchant, pair, clause._replace(confirmed=confirmed)))
    named.sort(key=lambda each: (_ORDER[each[0]], each[1].slug))
    listed = cut(named, page)
    texts = texts_by_id(session, [clause.text_id for *_, clause in listed.items]) if listed.items else {}
    compared = tuple(
        Compared(
            company=merchant,
            course=course,
            quote=texts[clause.text_id],
            confirmed=clause.confirmed,
            version_before=pair.before.public_id,
            seen_before=local_date(pair.before.seen_at),
            version_after=pair.after.public_id,
            seen_after=month_of(pair.after.seen_at),
        )
        for course, merchant, pair, clause in listed.items
    )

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
    return BeforeAfter(
        entry, topic, day, within, until, LAW_DATES, companies, shown, Paged(compared, page, listed.more, listed.total)
    )


@remembered
def _sample(session: Session, window: Window, sector: str | None) -> _Sample:
    names = spellings(session, sector) if sector else None
    everyone = seen_on_both_sides(session, window)
    pairs = {merchant: its for merchant, its in everyone.items() if names is None or merchant.sector in names}
    holders = {side.version_id: who for who, its in pairs.items() for pair in its for side in (pair.before, pair.after)}
    return _Sample(pairs, holders)


def _sides(pairs: Sequence[Pair], held: _Held) -> tuple[_Side, _Side]:
    """Return a merchant's clauses before the day, and those after."""
    return (
        [(pair, clause) for pair in pairs for clause in held.get(pair.before.version_id, ())],
        [(pair, clause) for pair in pairs for clause in held.get(pair.after.version_id, ())],
    )


@remembered
def _without_it(session: Session, sample: _Sample, judged: bool) -> Counter[Course]:
    """Count the merchants' courses for a subject that none of them has, so that each subject visits only its own."""
    return Counter(_course(pairs, False, False, judged=judged) for pairs in sample.pairs.values())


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


@remembered
def _flagged(session: Session, sample: _Sample) -> dict[str, _Held]:
    """Return the clauses with a likely or confirmed finding, for each category and for any."""
    readings = (reading for pair in sample.every_pair() for reading in (pair.before, pair.after))
    found: dict[str, _Held] = defaultdict(lambda: defaultdict(list))
    for ids in batches(sorted({each.version_id for each in readings if each.standing is not Standing.HISTORY_ONLY})):
        findings = reviewed_findings(ids)
        query = select(*findings.c["version_id", "category", "text_id", "decision"]).where(findings.c.counted)
        for id, category, text_id, decision in session.connection().execute(query.order_by(findings.c.position)).all():
            clause = _Clause(text_id, decision is not None)
            found[category][id].append(clause)
            found[ANY][id].append(clause)
    return found


def _on_topic(session: Session, topic: Topic, sample: _Sample) -> _Held:
    """Return the clauses that match the topic's query."""
    readings = {pair.document_id: (pair.before, pair.after) for pair in sample.every_pair()}
    query = topic_uses(session, topic).add_columns(VersionRow.document_id)
    query = query.join(ClauseRow, ClauseRow.id == UseRow.clause_id).join(VersionRow)
    found: _Held = defaultdict(list)
    for use in session.connection().execute(query) if readings else ():
        for reading in readings.get(use.document_id, ()):
            if use.since <= reading.fetched_at and (use.until is None or reading.fetched_at < use.until):
                found[reading.version_id].append(_Clause(use.text_id, False))
    return found


def _already_there(session: Session, sample: _Sample, flagged: Mapping[MerchantRef, _Side]) -> dict[MerchantRef, _Side]:
    """Return, of each merchant's flagged clauses, those whose wording it had before the day."""
    same, kept = aliased(ClauseTextRow), dict[MerchantRef, _Side]()
    query = select(ClauseRow.version_id, same.id).join_from(ClauseRow, ClauseTextRow)
    query = query.join(same, same.normal_hash == ClauseTextRow.normal_hash)
    for merchants in batches(flagged):
        earlier = [pair.before.version_id for who in merchants for pair in sample.pairs[who]]
        wanted = {clause.text_id for who in merchants for _, clause in flagged[who]}
        # Adding zero keeps SQLite from starting at a wording that thousands of merchants share.
        rows = session.connection().execute(query.where(ClauseRow.version_id.in_(earlier), (same.id + 0).in_(wanted)))
        had = {(sample.holders[version_id], text_id) for version_id, text_id in rows}
        kept |= {who: [each for each in flagged[who] if (who, each[1].text_id) in had] for who in merchants}
    return kept
