"""Searching every clause that the archive has held."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import ColumnElement, exists, func, or_, select
from sqlalchemy.orm import Session

from domain.clock import end_of_day, start_of_day
from domain.errors import BadInput
from storage.models import ClauseRow, ClauseTextRow, MerchantRow, VersionRow
from storage.models.summaries import FlagRow, UseRow
from storage.queries.paging import Paged, cut, one_page
from storage.queries.scope import COMPANY, MerchantRef, find_category, find_shown_merchant, in_sector, plausible
from storage.summaries import fulltext

HITS = 20  # on a page
PLACES_SHOWN = 3  # companies under a text that many share
LONGEST_SEARCH = 1000  # characters; the rest is ignored

# The ids of the stored texts closest in meaning to a query, best first, among these texts or all; and how many
# texts are not indexed yet.
Meaning = Callable[[str, Collection[int] | None], tuple[Sequence[int], int]]


@dataclass(frozen=True, slots=True)
class Place:
    company: MerchantRef
    clause: str
    since: datetime
    until: datetime | None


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

    Quote a phrase, and put a minus before a word to leave out. The dates keep texts that stood at some time between.
    """
    q, not_indexed = q[:LONGEST_SEARCH], 0
    used = _filters(session, company, sector, category, since, until)
    texts = select(UseRow.text_id).where(*used)
    if by_meaning and meaning is None:
        raise BadInput("search by meaning needs the semantic extra, and the setting semantic turned on")
    if by_meaning and meaning and fulltext.words_of(q):
        filtered = company or sector or category or since or until
        closest, not_indexed = meaning(q, set(session.scalars(texts)) if filtered else None)
        allowed = set(session.scalars(texts.where(UseRow.text_id.in_(closest))))
        found = cut([id for id in closest if id in allowed], page, HITS)
    elif terms := fulltext.parse_search(q):
        matches = fulltext.matching(session, terms)
        id = matches.selected_columns[0]
        if company:  # few texts pass this filter or the next, so the index is only asked about those
            query = texts.where(UseRow.text_id.in_(matches)).distinct().order_by(UseRow.text_id.desc())
        elif category:
            # As EXISTS, PostgreSQL would misjudge the join of flags and uses, and read every use.
            in_use = texts.correlate(FlagRow).limit(1).scalar_subquery().is_not(None)
            query = select(FlagRow.text_id).where(FlagRow.category == find_category(category).slug, in_use)
            query = query.where(FlagRow.text_id.in_(matches)).distinct().order_by(FlagRow.text_id.desc())
        else:
            query = matches.where(exists().where(UseRow.text_id == id, *used)).order_by(id.desc())
        rows = one_page(session, query, page, HITS, count=False)
        found = rows.of([row[0] for row in rows.rows])
    else:
        found = cut([], page, HITS)
    return Results(q, by_meaning, Paged(_hits(session, found.items, used), page, found.more, found.total), not_indexed)


def _filters(
    session: Session,
    company: str | None,
    sector: str | None,
    category: str | None,
    since: date | None,
    until: date | None,
) -> list[ColumnElement[bool]]:
    if since and until and since > until:
        raise BadInput(f"the first day, {since}, is after the last, {until}")
    used = [MerchantRow.id == UseRow.merchant_id, in_sector(session, sector)]
    if company:
        used.append(UseRow.merchant_id == find_shown_merchant(session, company).id)
    if category:
        used += [FlagRow.text_id == UseRow.text_id, FlagRow.merchant_id == UseRow.merchant_id]
        used.append(FlagRow.category == find_category(category).slug)
    if since:
        used.append(or_(UseRow.until.is_(None), UseRow.until > start_of_day(plausible(since))))
    if until:
        used.append(UseRow.since < end_of_day(plausible(until)))
    return used


def _hits(session: Session, text_ids: Sequence[int], used: Sequence[ColumnElement[bool]]) -> tuple[Hit, ...]:
    if not text_ids:
        return ()
    theirs = (UseRow.text_id.in_(text_ids), *used)
    counts = select(UseRow.text_id, func.count(UseRow.merchant_id.distinct())).where(*theirs).group_by(UseRow.text_id)
    companies = dict(session.execute(counts).all())
    order = func.row_number().over(partition_by=UseRow.text_id, order_by=(UseRow.since, UseRow.clause_id))
    uses = select(UseRow, order.label("place")).where(*theirs).subquery()
    query = (
        select(uses.c.text_id, uses.c.since, uses.c.until, COMPANY, VersionRow.public_id, ClauseRow.position)
        .select_from(uses)
        .join(MerchantRow, MerchantRow.id == uses.c.merchant_id)
        .join(ClauseRow, ClauseRow.id == uses.c.clause_id)
        .join(VersionRow, VersionRow.id == ClauseRow.version_id)
        .where(uses.c.place <= PLACES_SHOWN)
    )
    places: dict[int, list[Place]] = {id: [] for id in text_ids}
    for id, since, until, company, version, position in session.execute(query.order_by(uses.c.place)):
        places[id].append(Place(MerchantRef(*company), f"{version}-{position}", since, until))
    texts = {row.id: row for row in session.scalars(select(ClauseTextRow).where(ClauseTextRow.id.in_(text_ids)))}
    return tuple(Hit(texts[id].text, texts[id].normal_hash, companies[id], tuple(places[id])) for id in text_ids)


def searchable_texts(session: Session) -> Sequence[int]:
    """The ids of all texts that some document has had, the newest first."""
    return session.scalars(select(UseRow.text_id).distinct().order_by(UseRow.text_id.desc())).all()


def texts_by_id(session: Session, ids: Collection[int]) -> dict[int, str]:
    query = select(ClauseTextRow.id, ClauseTextRow.text).where(ClauseTextRow.id.in_(ids))
    return dict(session.execute(query).all())
