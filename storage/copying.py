"""Copying a whole archive into an empty one, of either kind, and proving that the two are equal."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sqlalchemy import Row, Table, delete, func, insert, select, text
from sqlalchemy.orm import Session

from domain.errors import ArchiveError, BadInput
from storage.archive import Archive
from storage.models import Base
from storage.models.operations import IdentityRow

ROWS_AT_ONCE = 2000
SNAPSHOTS_AT_ONCE = 20  # each may take megabytes
# A version points to an earlier one of its document, which must be there first.
_ORDER = {"versions": ("fetched_at", "reextracted", "id")}


def copy_archive(source: Archive, target: Archive, on_table: Callable[[int, int], None]) -> dict[str, int]:
    """Returns the rows of each table. The target is left empty unless every row arrives and reads back equal.

    Derived tables are left for `refresh` to rebuild, along with the full-text index that differs by database.
    """
    tables = [table for table in Base.metadata.sorted_tables if not table.info.get("derived")]
    counts = {}
    with source.read() as reading, target.write() as writing:
        writing.execute(delete(IdentityRow))  # the copy is the same archive
        if any(writing.execute(select(table).limit(1)).first() for table in tables):
            raise BadInput(f"{target.name} already holds an archive, and is never overwritten")
        for done, table in enumerate(tables, 1):
            sent = counts[table.name] = 0
            for rows in _chunks(reading, table):
                writing.connection().execute(insert(table), [row._asdict() for row in rows])
                sent += _digest(rows)
                counts[table.name] += len(rows)
            if sent != sum(map(_digest, _chunks(writing, table))):
                raise ArchiveError(f"the table {table.name} differs after copying; {target.name} was left empty")
            if not target.path:
                _continue_numbering(writing, table)
            on_table(done, len(tables))
    return counts


def _chunks(session: Session, table: Table) -> Iterator[Sequence[Row[Any]]]:
    query = select(table).order_by(*(table.c[name] for name in _ORDER.get(table.name, ())))
    size = SNAPSHOTS_AT_ONCE if table.name == "snapshots" else ROWS_AT_ONCE
    yield from session.connection().execute(query, execution_options={"yield_per": size}).partitions(size)


def _digest(rows: Sequence[Row[Any]]) -> int:
    """A sum, so that it does not depend on the order, in which the databases differ."""
    encoded = (json.dumps(tuple(row), sort_keys=True, default=_plain).encode() for row in rows)
    return sum(int.from_bytes(hashlib.sha256(row).digest()) for row in encoded)


def _plain(value: object) -> str:
    return hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else str(value)


def _continue_numbering(session: Session, table: Table) -> None:
    column = table.autoincrement_column
    if column is not None and (highest := session.scalar(select(func.max(column)))):
        session.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), highest)))
    session.execute(text(f'ANALYZE "{table.name}"'))
