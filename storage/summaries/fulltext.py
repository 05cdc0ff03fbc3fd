"""The full-text index: FTS5 on SQLite, a GIN index on PostgreSQL.

It holds passages: a clause's text with the heading that it stands under. We cut and fold the words ourselves, so that
both databases answer alike and no typed character reaches their parsers.
"""

import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, cast, column, func, literal, select, table, text
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import Session

from storage.bulk import batches
from storage.summaries.search_terms import Phrase, Search

LAST_POSITION = 16383  # PostgreSQL's
SAMPLED, COMMON_HITS = 2000, 20  # of the newest texts; at that rate, reading backwards soon fills a page
HEADINGS_OF_A_TEXT = 2**24  # a passage's id is its text's, followed by this many values of its heading's hash
_INDEX = table("clause_search", column("rowid", BigInteger), column("words"))


def passage_id(text_id: int, heading: str) -> int:
    return text_id * HEADINGS_OF_A_TEXT + zlib.crc32(heading.encode(errors="replace")) % HEADINGS_OF_A_TEXT


def text_of(passage: ColumnElement[int]) -> ColumnElement[int]:
    return passage // HEADINGS_OF_A_TEXT


def matching(session: Session, search: Search) -> Select[Any]:
    """Select the ids of the passages that answer the search, in one column. It must ask for something."""
    if _on_postgres(session):
        return _matching_on_postgres(session, search)
    return select(_INDEX.c.rowid).where(_INDEX.c.words.op("MATCH")(_fts5(search)))


def unindexed(session: Session, passages: Collection[int]) -> set[int]:
    ids = select(_INDEX.c.rowid)
    return set(passages).difference(
        *(session.scalars(ids.where(_INDEX.c.rowid.in_(some))) for some in batches(passages))
    )


def is_empty(session: Session) -> bool:
    return session.scalar(select(_INDEX.c.rowid).limit(1)) is None


def add_passages(session: Session, words: Mapping[int, Sequence[str]]) -> None:
    value, join = ("CAST(:words AS tsvector)", _tsvector) if _on_postgres(session) else (":words", " ".join)
    if words:
        rows = [{"id": passage, "words": join(words[passage])} for passage in sorted(words)]
        session.connection().execute(text(f"INSERT INTO clause_search (rowid, words) VALUES (:id, {value})"), rows)


def _on_postgres(session: Session) -> bool:
    return session.get_bind().dialect.name == "postgresql"


def _matching_on_postgres(session: Session, search: Search) -> Select[Any]:
    """`matching` for PostgreSQL, whose planner would read every text in order to find a rare prefix."""
    ids = select(_INDEX.c.rowid).where(_answers(_INDEX.c.words, _tsquery(search)))
    # The index knows words and not their order, so it is their rarity that makes it the quicker way.
    in_any_order = _tsquery(Search(search.wanted)).replace("<->", "&")
    newest = select(_INDEX.c.words).order_by(_INDEX.c.rowid.desc()).limit(SAMPLED).subquery()
    if session.scalars(select(func.count()).where(_answers(newest.c.words, in_any_order))).one() >= COMMON_HITS:
        return ids
    return select(ids.cte().prefix_with("MATERIALIZED").c.rowid)


def _answers(words: ColumnElement[Any], query: str) -> ColumnElement[bool]:
    return words.bool_op("@@")(cast(literal(query), TSQUERY))


def _tsvector(words: Sequence[str]) -> str:
    return " ".join(f"'{word}':{place}" for place, word in enumerate(words[:LAST_POSITION], 1))


def _tsquery(part: Phrase | Search) -> str:
    if isinstance(part, Phrase):
        return "(" + " <-> ".join(f"'{word}'" for word in part.words) + ":*" * part.prefix + ")"
    wanted = [f"({' | '.join(map(_tsquery, alternatives))})" for alternatives in part.wanted]
    return f"({' & '.join([*wanted, *(f'!{_tsquery(each)}' for each in part.unwanted)])})"


def _fts5(part: Phrase | Search) -> str:
    if isinstance(part, Phrase):
        return f'"{" ".join(part.words)}"{"*" * part.prefix}'
    wanted = " AND ".join(f"({' OR '.join(map(_fts5, alternatives))})" for alternatives in part.wanted)
    return f"(({wanted}) NOT ({' OR '.join(map(_fts5, part.unwanted))}))" if part.unwanted else f"({wanted})"
