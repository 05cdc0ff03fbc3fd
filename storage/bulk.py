"""Statements over many rows, the same on both databases."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Insert, Select, bindparam, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from storage.models import Base, ClauseTextRow, ExplanationRow

T = TypeVar("T")
BATCH = 500  # well under either database's limit on parameters


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_missing(session: Session, model: type[Base], rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows, except those that another writer already has."""
    if rows:
        session.connection().execute(_insert_missing(session.get_bind().dialect.name, model), list(rows))


def ids_by_hash(
    session: Session, model: type[ClauseTextRow | ExplanationRow], rows: Mapping[str, Mapping[str, Any]]
) -> dict[str, int]:
    """The ids of rows that are stored once under their hash, adding those that are new."""

    def stored(hashes: Iterable[str]) -> dict[str, int]:
        query, execute = _by_hash(model), session.connection().execute
        return {key: id for some in batches(hashes) for key, id in execute(query, {"hashes": some}).all()}

    ids = stored(rows)
    missing = sorted(rows.keys() - ids.keys())  # in one order, so that two writers seldom deadlock
    insert_missing(session, model, [{"sha256": key, **rows[key]} for key in missing])
    return ids | stored(missing)


@cache
def _insert_missing(dialect: str, model: type[Base]) -> Insert:
    insert = postgresql.insert(model) if dialect == "postgresql" else sqlite.insert(model)
    return insert.on_conflict_do_nothing()


@cache
def _by_hash(model: type[ClauseTextRow | ExplanationRow]) -> Select[str, int]:
    return select(model.sha256, model.id).where(model.sha256.in_(bindparam("hashes", expanding=True)))
