"""Copying a whole archive into an empty one, of either kind, and proving that the two are equal."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

from sqlalchemy import Column, MetaData, Table, bindparam, delete, func, insert, inspect, select, text, update
from sqlalchemy.orm import Session

from domain.errors import ArchiveError, BadInput
from storage.archive import Archive
from storage.models import Base
from storage.models.operations import IdentityRow

ROWS_AT_ONCE = 2000
LARGE_ROWS_AT_ONCE = 20  # each may take megabytes
LARGE_TABLES = ("snapshots", "studies")
_NOT_COPIED = ("alembic_", "clause_search", "procrastinate_")  # prefixes; the full-text index differs by database
Rows = Sequence[dict[str, Any]]


def copy_archive(source: Archive, target: Archive, on_table: Callable[[int, int], None]) -> dict[str, int]:
    """Returns the rows of each table. The target is left empty unless every row arrives and reads back equal.

    Both must have the same schema, which may be an earlier one. Derived tables are left for `refresh` to rebuild.
    """
    counts = {}
    with source.read() as reading, target.write() as writing:
        sources, targets = _stored_tables(reading), _stored_tables(writing)
        _require_empty(writing, targets, target.name)
        if IdentityRow.__tablename__ in targets:
            writing.execute(delete(IdentityRow))  # the copy is the same archive, and takes its id
        for done, (name, table) in enumerate(targets.items(), 1):
            # A row may point to a later one of its own table, so those links are set afterwards.
            links = [key.parent for key in table.foreign_keys if key.column.table is table]
            unlinked = dict.fromkeys(link.name for link in links)
            sent = counts[name] = 0
            for rows in _chunks(reading, sources[name]):
                writing.connection().execute(insert(table), [row | unlinked for row in rows])
                sent += _digest(rows)
                counts[name] += len(rows)
            for link in links:
                _copy_links(reading, sources[name], writing, link)
            if sent != sum(map(_digest, _chunks(writing, table))):
                raise ArchiveError(f"the table {name} differs after copying; {target.name} was left empty")
            if not target.path:
                _continue_numbering(writing, table)
            on_table(done, len(targets))
    return counts


def copy_pages(source: Archive, target: Archive) -> dict[str, int]:
    """Copy one SQLite archive into an empty one, whole or not at all. Its derived tables come along."""
    with target.read() as session:
        _require_empty(session, _stored_tables(session), target.name)
    with closing(source.engine.raw_connection()) as reading, closing(target.engine.raw_connection()) as writing:
        try:
            reading.backup(writing.driver_connection)
        except sqlite3.Error as error:
            raise ArchiveError(f"cannot write to the database {target.name}: {error}") from None
    with target.read() as session:
        tables = _stored_tables(session).items()
        return {name: session.scalar(select(func.count()).select_from(table)) or 0 for name, table in tables}


def _require_empty(session: Session, tables: Mapping[str, Table], name: str) -> None:
    filled = {each for each, table in tables.items() if session.execute(select(table).limit(1)).first()}
    if filled - {IdentityRow.__tablename__}:
        raise BadInput(f"{name} already holds an archive, and is never overwritten")


def _stored_tables(session: Session) -> dict[str, Table]:
    """Return the tables as the database has them, each after those that it points to."""
    derived = {name for name, table in Base.metadata.tables.items() if table.info.get("derived")}
    names = inspect(session.connection()).get_table_names()
    found = MetaData()
    found.reflect(
        session.connection(), only=[name for name in set(names) - derived if not name.startswith(_NOT_COPIED)]
    )
    return {table.name: table for table in found.sorted_tables}


def _chunks(session: Session, table: Table) -> Iterator[Rows]:
    size = LARGE_ROWS_AT_ONCE if table.name in LARGE_TABLES else ROWS_AT_ONCE
    for rows in session.connection().execute(select(table), execution_options={"yield_per": size}).partitions(size):
        yield [row._asdict() for row in rows]


def _copy_links(reading: Session, source: Table, writing: Session, link: Column[Any]) -> None:
    linking = update(link.table).where(link.table.c.id == bindparam("row")).values({link: bindparam("link")})
    for rows in _chunks(reading, source):
        writing.connection().execute(linking, [{"row": row["id"], "link": row[link.name]} for row in rows])


def _digest(rows: Rows) -> int:
    """Sum the rows' hashes, so that the result does not depend on their order, which differs by database."""
    encoded = (json.dumps(row, sort_keys=True, default=_plain).encode() for row in rows)
    return sum(int.from_bytes(hashlib.sha256(row).digest()) for row in encoded)


def _plain(value: object) -> str:
    return hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else str(value)


def _continue_numbering(session: Session, table: Table) -> None:
    column = table.autoincrement_column
    if column is not None and (highest := session.scalar(select(func.max(column)))):
        session.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), highest)))
    session.execute(text(f'ANALYZE "{table.name}"'))
