"""An archive of the first schema, filled by plain SQL as the first release would have, opens whole today."""

import hashlib
import json
import zlib

from sqlalchemy import create_engine, text

from domain.text import normal_hash
from letrachica.operations.backups import verify
from letrachica.research.queries import Research, as_plain
from letrachica.settings import load_settings
from storage import schema
from storage.archive import Archive
from tests.support.nights import NO_LIABILITY, PAYMENT

WHEN = "2026-03-01 06:00:00.000000"
PAGE = f"<h1>Términos y condiciones</h1><p>{PAYMENT}</p><p>{NO_LIABILITY}</p>".encode()
PAGE_HASH = hashlib.sha256(PAGE).hexdigest()
URL = "https://pudu.example/terminos"
RATIONALES = [{"spanish": "Excluye la responsabilidad.", "english": "It excludes liability.", "confidence": 1.0}]


def clause_text(id, words):
    return (id, hashlib.sha256(words.encode()).hexdigest(), normal_hash(words), words)


def version(id, previous_id, until):
    when = WHEN.replace("03-01", f"03-0{id}")
    facts = ("1", False, "Términos", "es", f"wording-{id}", 100, "{}")
    return (id, f"{id:016x}", 1, 1, "crawl", URL, when, None, *facts, previous_id, False, bool(previous_id), until)


# Values in the order of the first schema's columns.
ROWS = {
    "merchants": [
        (1, "pudu", "Pudú", "home", "https://pudu.example/", "list", *[None] * 3, False, False, WHEN, None, None)
    ],
    "merchant_addresses": [("pudu.example", 1, "https://pudu.example/", WHEN)],
    "documents": [(1, 1, "terms", URL, "link", 0.9, None, "{}", 2, "1", 4, "changed", "", 1, WHEN, WHEN)],
    "document_addresses": [(1, 1, URL, "link", 0.9, WHEN)],
    "runs": [(1, "2026-03-01", "all", 1, False, WHEN, WHEN, WHEN, '{"changed": 1}')],
    "checks": [(1, 1, WHEN, "changed", "")],
    "snapshots": [(PAGE_HASH, len(PAGE), zlib.compress(PAGE))],
    "versions": [version(1, None, WHEN.replace("03-01", "03-02")), version(2, 1, None)],
    "captures": [(id, 0, PAGE_HASH, URL, "text/html", "{}", WHEN, False) for id in (1, 2)],
    "clause_texts": [clause_text(1, PAYMENT), clause_text(2, NO_LIABILITY)],
    "clauses": [(1, 1, 0, 1, "[]", "", 0), (2, 2, 0, 1, "[]", "", 0), (3, 2, 1, 2, "[]", "", 1)],
    "changes": [(2, 0, "added", True, "[]", "[1]")],
    "analyzers": [(1, "first", WHEN)],
    "verdicts": [("key", '{"score": 0.1, "findings": [], "status": "analysed"}')],
    "assessments": [(1, id, "analysed", "[]", WHEN) for id in (1, 2)],
    "explanations": [(1, "hash", NO_LIABILITY, "[]", json.dumps(RATIONALES), "[]")],
    "findings": [(1, 1, 2, 3, "liability-limit", 0.9, "likely", "Ley 19.496, art. 16 e)", "model", 1)],
    "reviews": [(1, 1, normal_hash(NO_LIABILITY), "liability-limit", "confirm", None, False, "", "Visto.", "", WHEN)],
}


def first_schema(database, tables):
    """Fill the database, and return its rows."""
    engine = create_engine(
        database.replace("postgresql", "postgresql+psycopg") if "://" in database else f"sqlite:///{database}"
    )
    with engine.begin() as connection:
        schema.migrate(connection, "0001")
        for table, rows in tables.items():
            places = ", ".join(["%s" if "://" in database else "?"] * len(rows[0]))
            connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({places})", rows)
        before = {table: connection.execute(text(f"SELECT * FROM {table}")).mappings().all() for table in ROWS}
    engine.dispose()
    return before


def test_the_first_schema_migrates_with_all_its_rows(database):
    before = first_schema(database, ROWS)
    with Archive(database) as archive, archive.read() as session:
        assert session.scalar(text("SELECT version_num FROM alembic_version")) == schema.revisions()[-1] != "0001"
        for table, rows in before.items():
            columns = ", ".join(f'"{name}"' for name in rows[0])
            assert session.execute(text(f"SELECT {columns} FROM {table}")).mappings().all() == rows
    assert verify(load_settings(db=database)).problems == []
    with Research(db=database) as research:
        assert "perjuicios" in str(as_plain(research.search("danos")))
        assert "Visto." in str(as_plain(research.findings()))


def test_files_imported_by_an_earlier_release_become_private_and_nameless(database):
    name, pdf = "reclamo de Ana.HTML", b"%PDF-1.7"
    printed = hashlib.sha256(pdf).hexdigest()
    saved, technical = list(version(3, None, None)), list(version(4, 3, None))
    saved[4:6], technical[4:6] = ("file", name), ("file", f"{URL}?session=4f9a")
    technical[9], technical[16], technical[17] = True, True, False
    captures = [(3, 0, PAGE_HASH, name, "text/html", "{}", WHEN, False), (4, 0, printed, URL, "", "{}", WHEN, False)]
    more = {"versions": [tuple(saved), tuple(technical)], "captures": captures}
    more["snapshots"] = [(printed, len(pdf), zlib.compress(pdf))]
    first_schema(database, {table: rows + more.get(table, []) for table, rows in ROWS.items()})
    with Archive(database) as archive, archive.read() as session:
        columns = "v.url, c.url, c.private, c.file_name, c.content_type, v.cause"
        found = session.execute(
            text(f"SELECT {columns} FROM versions v JOIN captures c ON c.version_id = v.id ORDER BY v.id")
        )
        assert found.all()[1:] == [
            (URL, URL, False, None, "text/html", None),
            ("archivo.html", "archivo.html", True, name, "text/html", None),
            (URL, URL, True, None, "application/pdf", "unrecorded"),
        ]
