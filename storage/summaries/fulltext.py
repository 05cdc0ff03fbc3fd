"""The full-text index: FTS5 on SQLite, a GIN index on PostgreSQL.

We cut and fold the words ourselves, so that both databases answer alike and no typed character reaches their parsers.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, cast, column, func, literal, select, table, text
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import Session

from domain.text import fold
from storage.bulk import batches

LONGEST_WORD = 60  # characters kept; PostgreSQL refuses very long ones
LAST_POSITION = 16383  # PostgreSQL's
SHORTEST_PREFIX = 4  # from here a word finds its longer forms too; a shorter one would find half the language
MOST_WORDS = 32  # in one search
SAMPLED, COMMON_HITS = 2000, 20  # of the newest texts; at that rate, reading backwards soon fills a page
WORD = re.compile(r"[^\W_]+")
_TERM = re.compile(r'(-?)(?:["“«]([^"”»]*)["”»]?|([^\s"“«]+))')
_INDEX = table("clause_search", column("rowid"), column("words"))


@dataclass(frozen=True, slots=True)
class Term:
    words: tuple[str, ...]  # several are a phrase
    prefix: bool
    excluded: bool


def words_of(passage: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in WORD.findall(fold(passage))]


def parse_search(typed: str) -> list[Term]:
    """Words, "exact phrases" and -exclusions. Anything else is punctuation. Empty if nothing is asked for."""
    terms, room = [], MOST_WORDS
    for minus, quoted, bare in _TERM.findall(typed):
        if words := tuple(words_of(quoted or bare)[:room]):
            terms.append(Term(words, not quoted and len(words[-1]) >= SHORTEST_PREFIX, bool(minus)))
            room -= len(words)
    return terms if any(not term.excluded for term in terms) else []


def matching(session: Session, terms: Sequence[Term]) -> Select[Any]:
    """The ids of the texts that answer the search, in one column."""
    if _on_postgres(session):
        return _matching_on_postgres(session, terms)
    wanted = " AND ".join(_fts5(term) for term in terms if not term.excluded)
    unwanted = "".join(f" NOT {_fts5(term)}" for term in terms if term.excluded)
    return select(_INDEX.c.rowid).where(_INDEX.c.words.op("MATCH")(f"({wanted}){unwanted}"))


def unindexed(session: Session, text_ids: Collection[int]) -> set[int]:
    ids = select(_INDEX.c.rowid)
    return set(text_ids).difference(
        *(session.scalars(ids.where(_INDEX.c.rowid.in_(some))) for some in batches(text_ids))
    )


def is_empty(session: Session) -> bool:
    return session.scalar(select(_INDEX.c.rowid).limit(1)) is None


def add_texts(session: Session, words: Mapping[int, Sequence[str]]) -> None:
    value, join = ("CAST(:words AS tsvector)", _tsvector) if _on_postgres(session) else (":words", " ".join)
    if words:
        rows = [{"id": text_id, "words": join(words[text_id])} for text_id in sorted(words)]
        session.connection().execute(text(f"INSERT INTO clause_search (rowid, words) VALUES (:id, {value})"), rows)


def _on_postgres(session: Session) -> bool:
    return session.get_bind().dialect.name == "postgresql"


def _matching_on_postgres(session: Session, terms: Sequence[Term]) -> Select[Any]:
    """Its planner takes any prefix for a common one, and would read every text in order to find a rare word."""
    ids = select(_INDEX.c.rowid).where(_answers(_INDEX.c.words, terms))
    # The index knows words and not their order, so it is their rarity that makes it the quicker way.
    words = [Term((word,), term.prefix, excluded=False) for term in terms if not term.excluded for word in term.words]
    newest = select(_INDEX.c.words).order_by(_INDEX.c.rowid.desc()).limit(SAMPLED).subquery()
    if session.scalars(select(func.count()).where(_answers(newest.c.words, words))).one() >= COMMON_HITS:
        return ids
    return select(ids.cte().prefix_with("MATERIALIZED").c.rowid)


def _answers(words: ColumnElement[Any], terms: Sequence[Term]) -> ColumnElement[bool]:
    return words.bool_op("@@")(cast(literal(" & ".join(map(_tsquery, terms))), TSQUERY))


def _tsvector(words: Sequence[str]) -> str:
    return " ".join(f"'{word}':{place}" for place, word in enumerate(words[:LAST_POSITION], 1))


def _tsquery(term: Term) -> str:
    phrase = " <-> ".join(f"'{word}'" for word in term.words)
    return f"{'!' * term.excluded}({phrase}{':*' * term.prefix})"


def _fts5(term: Term) -> str:
    return f'"{" ".join(term.words)}"{"*" * term.prefix}'
