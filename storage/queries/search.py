"""Searching every clause that the archive has held."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from sqlalchemy import SQLColumnExpression, exists, func, or_, select
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.clock import end_of_day, start_of_day
from domain.errors import BadInput
from domain.topics import Topic
from storage.models import ClauseRow, ClauseTextRow, MerchantRow, VersionRow
from storage.models.summaries import FlagRow, UseRow
from storage.queries.paging import Paged, cut
from storage.queries.scope import MERCHANT_COLUMNS, MerchantRef, find_shown_merchant, in_sector, plausible, shown_if
from storage.queries.topics import find_subject
from storage.summaries import fulltext
from storage.summaries.search_terms import Search, parse_search

HITS = 20  # on a page
MOST_AT_ONCE = 1000  # texts asked of the index
PLACES_SHOWN = 3  # companies under a text that many share

# The ids of the stored texts closest in meaning to a query, best first, among these texts or all; and how many
# texts are not indexed yet.
Meaning = Callable[[str, Collection[int] | None], tuple[Sequence[int], int]]


@dataclass(frozen=True, slots=True)
class Place:
    company: MerchantRef
    clause: str
    since: datetime
    until: datetime | None
    heading: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Hit:
    text: str
    wording: str  # the hash under which all its users are listed
    companies: int
    places: tuple[Place, ...]  # the earliest few


@dataclass(frozen=True, slots=True)
class Results:
    q: str
    by_meaning: bool
    hits: Paged[Hit]
    not_indexed: int  # texts that a search by meaning could not consider yet


def search(
    session: Session,
    q: str = "",
    company: str | None = None,
    sector: str | None = None,
    category: str | None = None,
    since: date | None = None,
    until: date | None = None,
    by_meaning: bool = False,
    page: int = 1,
    *,
    meaning: Meaning | None = None,
) -> Results:
    """Clauses with these words, whatever their accents and case, the newest wording first; or the closest in meaning.

    Headings count too. Quote a phrase, put OR between alternatives, and a minus before what to leave out. `category`
    may be a saved topic. The dates keep texts that stood at some time between.
    """
    wanted, not_indexed = parse_search(q), 0
    subject = find_subject(session, category) if category else None
    used = _filters(session, company, sector, subject, since, until)
    if by_meaning and meaning is None:
        raise BadInput("search by meaning needs the semantic extra, and the setting semantic turned on")
    if by_meaning and meaning and wanted.wanted:
        texts, filtered = select(UseRow.text_id).where(*used), company or sector or category or since or until
        closest, not_indexed = meaning(q, set(session.scalars(texts)) if filtered else None)
        allowed = set(session.scalars(texts.where(UseRow.text_id.in_(closest))))
        found = cut([id for id in closest if id in allowed], page, HITS)
    elif wanted.wanted:
        few = bool(company) or isinstance(subject, taxonomy.Category)
        passages = _newest_passages(session, wanted, used, page * HITS + 1, few_pass=few)
        found = cut(list(passages), page, HITS)
        found = replace(found, total=None) if found.more else found
        used.append(UseRow.passage.in_([passage for id in found.items for passage in passages[id]]))
    else:
        found = cut([], page, HITS)
    return Results(q, by_meaning, Paged(_hits(session, found.items, used), page, found.more, found.total), not_indexed)


def _newest_passages(
    session: Session, wanted: Search, used: Sequence[SQLColumnExpression[bool]], texts: int, *, few_pass: bool
) -> dict[int, list[int]]:
    """Return the newest passages that match the search and the filters, by text, up to that many texts."""
    matches = fulltext.matching(session, wanted)
    id = matches.selected_columns[0]
    if few_pass:  # so the index is only asked about those
        query, id = (
            select(UseRow.passage).where(*used, UseRow.passage.in_(matches)).distinct(),
            UseRow.passage.expression,
        )
    else:
        query = matches.where(exists().where(UseRow.text_id == fulltext.text_of(id), UseRow.passage == id, *used))
    found: dict[int, list[int]] = {}
    query, size = query.order_by(id.desc()), 2 * min(texts, MOST_AT_ONCE)
    passages = session.scalars(query.limit(size)).all()
    while True:
        for passage in passages:
            found.setdefault(passage // fulltext.HEADINGS_OF_A_TEXT, []).append(passage)
        if len(passages) < size or len(found) >= texts:
            return found
        passages = session.scalars(query.where(id < passages[-1]).limit(size)).all()


def _filters(
    session: Session,
    company: str | None,
    sector: str | None,
    subject: Topic | taxonomy.Category | None,
    since: date | None,
    until: date | None,
) -> list[SQLColumnExpression[bool]]:
    if since and until and since > until:
        raise BadInput(f"the first day, {since}, is after the last, {until}")
    used: list[SQLColumnExpression[bool]] = [MerchantRow.id == UseRow.merchant_id, in_sector(session, sector)]
    if company:
        used.append(UseRow.merchant_id == find_shown_merchant(session, company).id)
    if isinstance(subject, Topic):
        used.append(UseRow.passage.in_(fulltext.matching(session, parse_search(subject.query)).correlate(None)))
    elif subject:
        used += [FlagRow.text_id == UseRow.text_id, FlagRow.merchant_id == UseRow.merchant_id]
        used += [FlagRow.category == subject.slug, shown_if(session, FlagRow.reviewed)]
    if since:
        used.append(or_(UseRow.until.is_(None), UseRow.until > start_of_day(plausible(since))))
    if until:
        used.append(UseRow.since < end_of_day(plausible(until)))
    return used


def _hits(session: Session, text_ids: Sequence[int], used: Sequence[SQLColumnExpression[bool]]) -> tuple[Hit, ...]:
    if not text_ids:
        return ()
    theirs = (UseRow.text_id.in_(text_ids), *used)
    counts = select(UseRow.text_id, func.count(UseRow.merchant_id.distinct())).where(*theirs).group_by(UseRow.text_id)
    companies = dict(session.execute(counts).all())
    order = func.row_number().over(partition_by=UseRow.text_id, order_by=(UseRow.since, UseRow.clause_id))
    uses = select(UseRow, order.label("place")).where(*theirs).subquery()
    query = (
        select(
            uses.c.text_id,
            uses.c.since,
            uses.c.until,
            MERCHANT_COLUMNS,
            VersionRow.public_id,
            ClauseRow.position,
            ClauseRow.heading,
        )
        .select_from(uses)
        .join(MerchantRow, MerchantRow.id == uses.c.merchant_id)
        .join(ClauseRow, ClauseRow.id == uses.c.clause_id)
        .join(VersionRow, VersionRow.id == ClauseRow.version_id)
        .where(uses.c.place <= PLACES_SHOWN)
    )
    places: dict[int, list[Place]] = {id: [] for id in text_ids}
    for id, since, until, merchant, version, position, heading in session.execute(query.order_by(uses.c.place)):
        places[id].append(Place(MerchantRef(*merchant), f"{version}-{position}", since, until, tuple(heading)))
    texts = {row.id: row for row in session.scalars(select(ClauseTextRow).where(ClauseTextRow.id.in_(text_ids)))}
    return tuple(
        Hit(texts[id].text, texts[id].normal_hash, companies[id], tuple(places[id])) for id in text_ids if places[id]
    )


def searchable_texts(session: Session) -> Sequence[int]:
    """The ids of all texts that some document has had, the newest first."""
    return session.scalars(select(UseRow.text_id).distinct().order_by(UseRow.text_id.desc())).all()


def texts_by_id(session: Session, ids: Collection[int]) -> dict[int, str]:
    query = select(ClauseTextRow.id, ClauseTextRow.text).where(ClauseTextRow.id.in_(ids))
    return dict(session.execute(query).all())
