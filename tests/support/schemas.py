"""Empty SQLite archives without the cost of every migration: they run once, and their result is copied."""

import sqlite3
from contextlib import suppress
from functools import cache
from unittest import mock
from uuid import uuid4

from sqlalchemy import Pool, create_engine, event

from storage import schema

_migrate = schema.migrate


def copied_schemas():
    return mock.patch.object(schema, "migrate", _copy_or_migrate)


@event.listens_for(Pool, "connect")
def _never_wait_for_the_disk(connection, _):
    """No test cuts the power. PostgreSQL runs without fsync too."""
    if isinstance(connection, sqlite3.Connection):
        with suppress(sqlite3.DatabaseError):  # a damaged file is for the product to report
            connection.execute("PRAGMA synchronous = OFF")


def _copy_or_migrate(connection, revision="head"):
    whole = connection.dialect.name == "sqlite" and revision == schema.LATEST
    if not whole or connection.exec_driver_sql("SELECT 1 FROM sqlite_master").first():
        _migrate(connection, revision)
        return
    for statement in _statements(revision):
        connection.exec_driver_sql(statement)
    connection.exec_driver_sql(f"UPDATE identity SET id = '{uuid4()}'")


@cache
def _statements(revision):
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        _migrate(connection, revision)
        # A search index makes and fills its own tables.
        own = "sql IS NOT NULL AND name NOT GLOB 'clause_search_*' AND name NOT GLOB 'sqlite_*'"
        made = connection.exec_driver_sql(f"SELECT name, sql FROM sqlite_master WHERE {own} ORDER BY rowid").all()
        inserts = tuple(f'INSERT INTO "{name}" ' for name, _ in made)
        rows = [line for line in connection.connection.driver_connection.iterdump() if line.startswith(inserts)]
    engine.dispose()
    return [sql for _, sql in made] + rows
