"""Parquet, typed by the dictionary so that an empty table has its schema too."""

from collections.abc import Iterable
from typing import IO, Any

from reports.exports.dictionary import Column, Table, Type
from storage.bulk import batches
from storage.exports.scope import Record

ROWS_AT_ONCE = 200  # turned into Arrow's compact form before more are read
GROUP_BYTES = 8 * 2**20  # a row group is held in memory whole; much smaller ones compress badly


def write_parquet(table: Table, rows: Iterable[Record], file: IO[bytes]) -> None:
    import pyarrow  # a third of a second, which the other formats should not pay
    import pyarrow.parquet

    schema = pyarrow.schema(map(_field, table.columns), metadata={"about": table.about})
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        held, size = [], 0
        for some in batches(rows, ROWS_AT_ONCE):
            held.append(pyarrow.RecordBatch.from_pylist(some, schema))
            size += held[-1].nbytes
            if size >= GROUP_BYTES:
                writer.write_table(pyarrow.Table.from_batches(held))
                held, size = [], 0
        if held:
            writer.write_table(pyarrow.Table.from_batches(held))


def _field(column: Column) -> Any:
    import pyarrow

    types = {
        Type.TEXT: pyarrow.string(),
        Type.INTEGER: pyarrow.int64(),
        Type.NUMBER: pyarrow.float64(),
        Type.BOOLEAN: pyarrow.bool_(),
        Type.DATE: pyarrow.date32(),
        Type.TIME: pyarrow.timestamp("us", "UTC"),
        Type.TEXTS: pyarrow.list_(pyarrow.string()),
        Type.RECORDS: pyarrow.list_(pyarrow.struct(map(_field, column.fields))),
    }
    return pyarrow.field(column.name, types[column.type], metadata={"meaning": column.meaning})
