"""Who uses a clause or one like it, and who had it first."""

import re
from dataclasses import dataclass
from datetime import datetime

from rapidfuzz import fuzz
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.errors import BadInput, NotInArchive
from domain.text import normal_hash
from storage.models import ClauseRow, ClauseTextRow, MerchantRow
from storage.models.summaries import FlagRow, TextBandRow, UseRow
from storage.queries.paging import Paged, cut
from storage.queries.scope import MerchantRef, published, shown_if
from storage.queries.search import texts_by_id
from storage.queries.timelines import CLAUSE_ID, find_clause
from storage.queries.versions import versions_named
from storage.shapes import AnyRow
from storage.summaries.fulltext import matching, text_of
from storage.summaries.search_terms import Phrase, Search, words_of

ALIKE = 0.75  # the share of characters in common and in order: another shop's name or deadline, not another clause
MOST_CANDIDATES = 2000  # wordings compared, the closest first
SHORTEST_PASSAGE = 5  # words; fewer are a search, not a clause
WORDS_ASKED = 32  # of a passage, to find the clauses that may hold it; they are then checked for all of it
LONGEST_TEXT = 10_000  # characters; no clause is cut longer
_HASH = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True, slots=True)
class Use:
    company: MerchantRef
    clause: str  # its id where the company first had it
    text: str
    similarity: float  # 1 for the same words, whatever their accents and punctuation
    within: bool  # the text asked for stands word for word inside this longer clause
    since: datetime
    already_there: bool  # it was there when we first looked, so it may be much older
    until: datetime | None  # None while the company still has this very wording
    reworded_as: str | None  # if it no longer has, the clause like it in its latest version


@dataclass(frozen=True, slots=True)
class Users:
    text: str
    categories: tuple[str, ...]  # of the wording's findings; a similar clause is listed only if it shares one
    uses: Paged[Use]  # one for each company, the earliest first
    complete: bool  # False if there were too many variants to compare them all


def clause_users(session: Session, clause: str, page: int = 1) -> Users:
    """The companies that have had this clause or one like it. Give its id, its wording's hash, or a passage of it."""
    text = _text(session, clause.strip())
    similarity, complete = _alike(session, text)
    holders = _texts_containing(session, text) if text == clause.strip() else {}
    categories, similarity = _with_the_same_fault(session, holders | similarity)
    complete &= len(holders) < MOST_CANDIDATES
    query = select(UseRow.__table__).join(MerchantRow, MerchantRow.id == UseRow.merchant_id).where(published(session))
    query = query.where(UseRow.text_id.in_(similarity)).order_by(UseRow.since, UseRow.clause_id)
    by_merchant: dict[int, list[AnyRow]] = {}
    for use in session.connection().execute(query):
        by_merchant.setdefault(use.merchant_id, []).append(use)
    same = (use.text_id for own in by_merchant.values() for use in own if similarity[use.text_id] == 1)
    if text == clause.strip() and (spelled := next(same, None)):  # or missing accents would be marked as differences
        text = session.get_one(ClauseTextRow, spelled).text
    shown = cut(list(by_merchant.values()), page)
    places = select(ClauseRow.id, ClauseRow.version_id, ClauseRow.position)
    firsts = [own[0].clause_id for own in shown.items]
    clauses = {row.id: row for row in session.execute(places.where(ClauseRow.id.in_(firsts)))}
    versions = versions_named(session, [row.version_id for row in clauses.values()])
    texts = texts_by_id(session, {use.text_id for own in shown.items for use in own})
    uses = []
    for own in (own for own in shown.items if own[0].clause_id in clauses):
        first, place = own[0], clauses[own[0].clause_id]
        ends = [use.until for use in own if words_of(texts[use.text_id]) == words_of(texts[first.text_id])]
        current = [use.text_id for use in own if use.until is None]
        until = max(ends) if all(ends) else None
        uses.append(
            Use(
                company=versions[place.version_id].company,
                clause=f"{versions[place.version_id].id}-{place.position}",
                text=texts[first.text_id],
                similarity=similarity[first.text_id],
                within=first.text_id in holders,
                since=first.since,
                already_there=first.added_in is None,
                until=until,
                reworded_as=texts[max(current, key=similarity.__getitem__)] if until and current else None,
            )
        )
    return Users(text, categories, Paged(tuple(uses), page, shown.more, shown.total), complete)


def _text(session: Session, clause: str) -> str:
    if CLAUSE_ID.fullmatch(clause):
        return session.get_one(ClauseTextRow, find_clause(session, clause)[1].text_id).text
    if _HASH.fullmatch(clause):
        query = select(ClauseTextRow.text).join(UseRow, UseRow.text_id == ClauseTextRow.id)
        query = query.join(MerchantRow, MerchantRow.id == UseRow.merchant_id).where(published(session))
        text = session.scalar(query.where(ClauseTextRow.normal_hash == clause).order_by(ClauseTextRow.id).limit(1))
        if text is None:
            raise NotInArchive(f"no wording {clause}")
        return text
    if not clause or len(clause) > LONGEST_TEXT:
        raise BadInput(f"give a clause's id, or its text in at most {LONGEST_TEXT} characters")
    return clause


def _alike(session: Session, text: str) -> tuple[dict[int, float], bool]:
    from storage.summaries.sketches import clause_bands  # it loads NumPy, which the static site can spare

    sharing = select(TextBandRow.text_id).where(TextBandRow.band.in_(clause_bands(words_of(text))))
    closest = sharing.group_by(TextBandRow.text_id).order_by(func.count().desc(), TextBandRow.text_id)
    texts = select(ClauseTextRow.id, ClauseTextRow.text)
    rows = session.connection().execute(texts.where(ClauseTextRow.id.in_(closest.limit(MOST_CANDIDATES)))).all()
    spelled = " ".join(words_of(text))
    ratios = {id: fuzz.ratio(spelled, " ".join(words_of(other)), score_cutoff=100 * ALIKE) for id, other in rows}
    alike = {id: int(ratio) / 100 for id, ratio in ratios.items() if ratio}  # down, so that only the same words reach 1
    same = session.scalars(select(ClauseTextRow.id).where(ClauseTextRow.normal_hash == normal_hash(text)))
    return alike | dict.fromkeys(same, 1.0), len(rows) < MOST_CANDIDATES


def _texts_containing(session: Session, passage: str) -> dict[int, float]:
    """Find the texts that contain the passage.

    People paste one quoted sentence, which does not resemble its whole clause.
    """
    words = words_of(passage)
    if len(words) < SHORTEST_PASSAGE:
        return {}
    passages = matching(session, Search(((Phrase(tuple(words[:WORDS_ASKED])),),))).subquery()
    matches = select(text_of(passages.c.rowid))
    query = select(ClauseTextRow.id, ClauseTextRow.text).where(ClauseTextRow.id.in_(matches))
    rows = session.connection().execute(query.order_by(ClauseTextRow.id).limit(MOST_CANDIDATES))
    wanted, spelled = " ".join(words), ((id, " ".join(words_of(other))) for id, other in rows)
    return {
        id: int(fuzz.ratio(wanted, other)) / 100
        for id, other in spelled
        if other != wanted and f" {wanted} " in f" {other} "
    }


def _with_the_same_fault(session: Session, similarity: dict[int, float]) -> tuple[tuple[str, ...], dict[int, float]]:
    """Return the clause's categories, and the similar texts that share one.

    This leaves out lawful look-alikes: six months of guarantee reads much like thirty days.
    """
    query = select(FlagRow.text_id, FlagRow.category).join(MerchantRow, MerchantRow.id == FlagRow.merchant_id)
    # Naming every category lets the primary key, which starts with it, find the texts.
    query = query.where(
        FlagRow.category.in_(taxonomy.categories()), FlagRow.text_id.in_(similarity), published(session)
    )
    flags = session.execute(query.where(shown_if(session, FlagRow.reviewed)).distinct()).all()
    categories = {category for id, category in flags if similarity[id] == 1}
    sharing = {id for id, category in flags if category in categories}
    kept = {id: ratio for id, ratio in similarity.items() if not categories or ratio == 1 or id in sharing}
    return tuple(sorted(categories)), kept
