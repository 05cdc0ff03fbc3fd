"""Writing a table in any of the formats."""

from collections.abc import Iterator
from typing import IO

from sqlalchemy.orm import Session

from reports.exports.dictionary import Table
from reports.exports.json_lines import write_json_lines
from reports.exports.parquet import write_parquet
from reports.exports.spreadsheet import write_csv
from reports.exports.workbook import write_xlsx
from storage.exports.scope import Record, Scope

WRITERS = {"csv": write_csv, "jsonl": write_json_lines, "parquet": write_parquet, "xlsx": write_xlsx}


def write_table(session: Session, table: Table, scope: Scope, format: str, file: IO[bytes]) -> int:
    """Write the table in this format, and return the number of rows."""
    table, count = table.in_scope(session, scope), 0

    def counted() -> Iterator[Record]:
        nonlocal count
        for row in table.rows(session, scope):
            count += 1
            yield row

    WRITERS[format](table, counted(), file)
    return count
