"""Parquet, typed by the dictionary so that an empty table has its schema too."""

import io
from collections.abc import Iterable, Iterator
from typing import IO

import arro3.io
from arro3.core import DataType, Field, RecordBatch, RecordBatchReader, Schema

from reports.exports.dictionary import Column, Table, Type
from reports.exports.json_lines import write_json_lines
from storage.bulk import batches
from storage.exports.scope import Record

ROWS_AT_ONCE = 200  # turned into Arrow's compact form before more are read
GROUP_ROWS = 10_000  # a row group is held in memory whole; much smaller ones compress badly
_TYPES = {
    Type.TEXT: DataType.string(),
    Type.INTEGER: DataType.int64(),
    Type.NUMBER: DataType.float64(),
    Type.BOOLEAN: DataType.bool(),
    Type.DATE: DataType.date32(),
    Type.TIME: DataType.timestamp("us", tz="UTC"),
    Type.TEXTS: DataType.list(Field("element", DataType.string())),
}


def write_parquet(table: Table, rows: Iterable[Record], file: IO[bytes]) -> None:
    schema, errors = Schema(list(map(_field, table.columns)), metadata={"about": table.about}), []

    def converted() -> Iterator[RecordBatch]:
        try:
            for some in batches(rows, ROWS_AT_ONCE):
                lines = io.BytesIO()  # arro3 builds dates and nested values only from JSON
                write_json_lines(table, some, lines)
                yield from arro3.io.read_json(io.BytesIO(lines.getvalue()), schema)
        except (Exception, KeyboardInterrupt) as error:
            errors.append(error)
            raise

    try:
        reader = RecordBatchReader.from_batches(schema, converted())
        arro3.io.write_parquet(reader, file, compression="zstd(3)", max_row_group_size=GROUP_ROWS)
    except Exception as error:  # arro3 turns every error, ours and the disk's, into a bare Exception
        raise errors[0] if errors else OSError(f"cannot write Parquet: {error}") from None


def _field(column: Column) -> Field:
    if column.fields:
        type = DataType.list(Field("element", DataType.struct(list(map(_field, column.fields)))))
    else:
        type = _TYPES[column.type]
    return Field(column.name, type, metadata={"meaning": column.meaning})
