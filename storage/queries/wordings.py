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
from storage.queries.scope import MerchantRef, published
from storage.queries.timelines import CLAUSE_ID, find_clause
from storage.queries.versions import Nature, versions_named
from storage.shapes import AnyRow
from storage.summaries.fulltext import MOST_WORDS, Term, matching, words_of
from storage.summaries.sketches import clause_bands

ALIKE = 0.75  # the share of characters in common and in order: another shop's name or deadline, not another clause
MOST_CANDIDATES = 2000  # wordings compared, the closest first
SHORTEST_PASSAGE = 5  # words; fewer are a search, not a clause
LONGEST_TEXT = 10_000  # characters; no clause is cut longer
_HASH = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True, slots=True)
class Use:
    company: MerchantRef
    clause: str  # its id where the company first had it
    text: str
    similarity: float  # 1 for the same wording
    within: bool  # the text asked for stands word for word inside this longer clause
    since: datetime
    already_there: bool  # it was there when we first looked, so it may be much older
    until: datetime | None  # None while the company still has it, or one like it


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
    holders = _holding(session, text) if text == clause.strip() else {}
    categories, similarity = _with_the_same_fault(session, holders | similarity)
    complete &= len(holders) < MOST_CANDIDATES
    query = select(UseRow.merchant_id, UseRow.text_id, UseRow.clause_id, UseRow.since, UseRow.until)
    query = query.join(MerchantRow, MerchantRow.id == UseRow.merchant_id).where(published(session))
    first: dict[int, AnyRow] = {}
    until: dict[int, datetime | None] = {}
    for use in session.connection().execute(
        query.where(UseRow.text_id.in_(similarity)).order_by(UseRow.since, UseRow.clause_id)
    ):
        first.setdefault(use.merchant_id, use)
        latest = until.get(use.merchant_id, use.until)
        until[use.merchant_id] = latest and use.until and max(latest, use.until)
    shown = cut(list(first.values()), page)
    places = select(ClauseRow.id, ClauseRow.version_id, ClauseRow.position, ClauseTextRow.text).join(ClauseTextRow)
    clauses = {
        row.id: row for row in session.execute(places.where(ClauseRow.id.in_([use.clause_id for use in shown.items])))
    }
    versions = versions_named(session, [row.version_id for row in clauses.values()])
    uses = []
    for use in shown.items:
        place = clauses[use.clause_id]
        version = versions[place.version_id]
        already_there = version.nature is not Nature.MATERIAL
        uses.append(
            Use(
                version.company,
                f"{version.id}-{place.position}",
                place.text,
                similarity[use.text_id],
                use.text_id in holders,
                use.since,
                already_there,
                until[use.merchant_id],
            )
        )
    return Users(text, categories, Paged(tuple(uses), page, shown.more, shown.total), complete)


def likeness(one: str, other: str) -> float:
    """As a percentage, or 0 if the texts are not alike."""
    return fuzz.ratio(one, other, score_cutoff=100 * ALIKE)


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
    sharing = select(TextBandRow.text_id).where(TextBandRow.band.in_(clause_bands(words_of(text))))
    closest = sharing.group_by(TextBandRow.text_id).order_by(func.count().desc(), TextBandRow.text_id)
    texts = select(ClauseTextRow.id, ClauseTextRow.text)
    rows = session.connection().execute(texts.where(ClauseTextRow.id.in_(closest.limit(MOST_CANDIDATES)))).all()
    lowered = text.lower()
    ratios = {id: likeness(lowered, other.lower()) for id, other in rows}
    # Rounded down, so that only the same wording reaches 1.
    alike = {id: min(int(ratio), 99) / 100 for id, ratio in ratios.items() if ratio}
    same = session.scalars(select(ClauseTextRow.id).where(ClauseTextRow.normal_hash == normal_hash(text)))
    return alike | dict.fromkeys(same, 1.0), len(rows) < MOST_CANDIDATES


def _holding(session: Session, passage: str) -> dict[int, float]:
    """People paste the one sentence that a finding quotes, which is not much like the whole of its clause."""
    words = words_of(passage)
    if len(words) < SHORTEST_PASSAGE:
        return {}
    matches = matching(session, [Term(tuple(words[:MOST_WORDS]), prefix=False, excluded=False)])
    query = select(ClauseTextRow.id, ClauseTextRow.text).where(ClauseTextRow.id.in_(matches))
    rows = session.connection().execute(query.order_by(ClauseTextRow.id).limit(MOST_CANDIDATES))
    wanted, spelled = " ".join(words), ((id, " ".join(words_of(other))) for id, other in rows)
    return {
        id: int(fuzz.ratio(wanted, other)) / 100
        for id, other in spelled
        if other != wanted and f" {wanted} " in f" {other} "
    }


def _with_the_same_fault(session: Session, similarity: dict[int, float]) -> tuple[tuple[str, ...], dict[int, float]]:
    """Six months of guarantee reads much like thirty days. The lawful twin of a flagged clause is no user of it."""
    query = select(FlagRow.text_id, FlagRow.category).join(MerchantRow, MerchantRow.id == FlagRow.merchant_id)
    # Naming every category lets the primary key, which starts with it, find the texts.
    query = query.where(
        FlagRow.category.in_(taxonomy.categories()), FlagRow.text_id.in_(similarity), published(session)
    )
    flags = session.execute(query.distinct()).all()
    categories = {category for id, category in flags if similarity[id] == 1}
    sharing = {id for id, category in flags if category in categories}
    kept = {id: ratio for id, ratio in similarity.items() if not categories or ratio == 1 or id in sharing}
    return tuple(sorted(categories)), kept
