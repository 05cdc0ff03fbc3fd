"""Exports of a generated archive of 10,000 merchants, 3 years and a million stored clauses.

    python -m benchmarks.exports [--db PATH_OR_URL] [--merchants N] [--tables A,B] [--formats A,B]

An empty or missing database is filled first; a filled one is reused. Each export runs in a process of its own, with
its whole history, and is thrown away. The peer dumps the stored clauses as JSON, straight from the cursor. It fails if
an export's peak memory grows by more than 50 MB after its first tenth.
"""

import argparse
import io
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import select

from reports.exports.dictionary import tables
from reports.exports.formats import WRITERS
from storage.archive import Archive
from storage.exports.scope import Scope, streamed
from storage.models import ClauseRow, ClauseTextRow, MerchantRow

MOST_GROWTH_MB = 50  # the database's cache and one Parquet row group
SAMPLE_EVERY = 250  # rows
PEER = "peer"


class Discard(io.BytesIO):
    def write(self, data: Any) -> int:
        return len(data)


def measure(db: str, table: str, format: str) -> tuple[int, float, float, float]:
    """Rows, seconds of CPU, and the peak megabytes in the first tenth and in all."""
    process, count = psutil.Process(), 0
    sizes = [process.memory_info().rss]

    def sampled(rows: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        nonlocal count
        for count, row in enumerate(rows, 1):
            if count % SAMPLE_EVERY == 0:
                sizes.append(process.memory_info().rss)
            yield row

    with Archive(db) as archive, archive.read() as session:
        start, sink = time.process_time(), Discard()
        if table == PEER:
            for row in sampled(streamed(session, select(ClauseRow.__table__, ClauseTextRow.text).join(ClauseTextRow))):
                sink.write(json.dumps(row).encode())
        else:
            WRITERS[format](tables()[table], sampled(tables()[table].rows(session, Scope(history=True))), sink)
        seconds = time.process_time() - start
    return count, seconds, max(sizes[: len(sizes) // 10 + 1]) / 2**20, max(sizes) / 2**20


def fill_if_empty(db: str, merchants: int) -> None:
    with Archive(db) as archive:
        with archive.read() as session:
            if session.scalar(select(MerchantRow.id).limit(1)):
                return
        from benchmarks.archive import generate  # not at the top, where it would count in each export's memory
        from storage.summaries.refresh import refresh

        generate(archive, merchants)
        refresh(archive)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db")
    parser.add_argument("--merchants", type=int, default=10_000)
    parser.add_argument("--tables", default="versions,changes,clauses,findings,checks")
    parser.add_argument("--formats", default=",".join(WRITERS))
    options = parser.parse_args()
    cases = [(table, format) for table in options.tables.split(",") for format in options.formats.split(",")]
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        db = options.db or str(Path(scratch) / "archive.db")
        fill_if_empty(db, options.merchants)
        print(f"{'export':<18}{'rows':>12}{'rows/s':>10}{'of peer':>9}{'MB, a tenth':>13}{'MB, all':>9}")
        peer_rate, growth = 0.0, 0.0
        for table, format in [(PEER, ""), *cases]:
            count, seconds, early, peak = pool.submit(measure, db, table, format).result()
            rate = count / seconds
            peer_rate, growth = peer_rate or rate, max(growth, peak - early)
            figures = f"{count:>12,}{rate:>10,.0f}{rate / peer_rate:>9.2f}{early:>13.0f}{peak:>9.0f}"
            print(f"{table + ' ' + format:<18}{figures}", flush=True)
    return int(growth > MOST_GROWTH_MB)


if __name__ == "__main__":
    sys.exit(main())
