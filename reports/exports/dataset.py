"""The dataset to publish and cite: every table from one moment of the archive, its dictionary and checksums."""

import hashlib
import io
import json
import stat
import tempfile
import zipfile
from collections.abc import Callable
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import IO

from sqlalchemy.orm import Session

from reports.exports.credit import Credit
from reports.exports.dictionary import as_markdown, tables
from reports.exports.formats import write_table
from storage.discovery import sources_used
from storage.exports.scope import Scope
from storage.identity import archive_id

README = """# Letra Chica dataset, {day}

The terms of service of the merchants in one Letra Chica archive, version by version, and the clauses flagged as
potentially abusive under Chile's Ley 19.496. Findings come from models and rules unless `reviewed` is true. They can
be wrong, none is a legal verdict, and a grade with `provisional` true rests on one that nobody has reviewed.
`LICENCE.md` says whose each part is, and `CITATION.cff` how to cite it.

`manifest.json` gives each file's rows. Check the files with `sha256sum -c SHA256SUMS`.
{formats}

## Data dictionary

{dictionary}"""
NOTES = {
    "csv": "CSV has semicolons, decimal commas and Santiago's time. An apostrophe guards a cell that a spreadsheet "
    "would not read as text, and a cell past Excel's limit is cut and ends in `[…]`.",
    "jsonl": "Each line is one JSON object, and times are in UTC.",
    "xlsx": "Times are Santiago's. A cell past Excel's limit is cut and ends in `[…]`.",
    "parquet": "Times are in UTC.",
}


def dataset_name(day: date) -> str:
    return f"letrachica-{day}"


def write_dataset(
    session: Session,
    day: date,
    format: str,
    credit: Credit,
    file: IO[bytes],
    scratch: Path,
    on_table: Callable[[int, int], None],
) -> dict[str, int]:
    """Write the dataset as a zip, and return each table's number of rows.

    The same archive on the same day gives the same bytes.
    """
    counts, sums = {}, {}
    with zipfile.ZipFile(file, "w") as bundle:

        def add(name: str, content: IO[bytes]) -> None:
            entry = zipfile.ZipInfo(f"{dataset_name(day)}/{name}", (day.year, day.month, day.day, 0, 0, 0))
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            entry.compress_type = zipfile.ZIP_STORED if name.endswith((".parquet", ".xlsx")) else zipfile.ZIP_DEFLATED
            entry.file_size = content.seek(0, io.SEEK_END)  # tells it whether the entry needs 64-bit sizes
            content.seek(0)
            digest = hashlib.sha256()
            with bundle.open(entry, "w") as target:
                while block := content.read(io.DEFAULT_BUFFER_SIZE):
                    digest.update(block)
                    target.write(block)
            sums[name] = digest.hexdigest()

        for done, table in enumerate(tables().values(), 1):
            with tempfile.TemporaryFile(dir=scratch) as content:
                counts[table.name] = write_table(session, table, Scope(history=True, publishing=True), format, content)
                add(f"{table.name}.{format}", content)
            on_table(done, len(tables()))
        manifest = {"date": str(day), "letrachica": version("letrachica"), "format": format, "rows": counts}
        readme = README.format(day=day, formats=NOTES[format], dictionary=as_markdown())
        add("manifest.json", io.BytesIO(json.dumps(manifest, indent=2).encode() + b"\n"))
        add("README.md", io.BytesIO(readme.encode()))
        add("LICENCE.md", io.BytesIO(credit.note(sources_used(session)).encode()))
        add("CITATION.cff", io.BytesIO(credit.citation(day, archive_id(session)).encode()))
        add("SHA256SUMS", io.BytesIO("".join(f"{sha256}  {name}\n" for name, sha256 in sums.items()).encode()))
    return counts
