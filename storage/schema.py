"""Bringing a database to the current schema, and refusing one that is not ours to touch."""

from contextlib import closing
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, Engine, inspect, text

from domain.errors import ArchiveError

MIGRATIONS = Path(__file__).parent / "migrations"
MIGRATION_LOCK = 19496_01  # any number that no other PostgreSQL advisory lock uses


def revisions() -> list[str]:
    """Oldest first. Read from the file names, since importing Alembic would slow every command."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def bring_up_to_date(engine: Engine, name: str) -> None:
    with engine.connect() as connection:
        if _revision(connection, name) == revisions()[-1]:
            return
    if engine.dialect.name == "sqlite":
        # Changing the journal mode does not wait for other processes, as transactions do.
        with FileLock(f"{engine.url.database}.setup.lock"), closing(engine.raw_connection()) as raw:
            raw.cursor().execute("PRAGMA journal_mode = WAL").fetchall()
    with engine.execution_options(writing=True).begin() as connection:
        if engine.dialect.name == "postgresql":
            _require_utf8(connection, name)
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
        migrate(connection)


def migrate(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def _require_utf8(connection: Connection, name: str) -> None:
    """Another encoding would work until the first clause with a letter that it lacks."""
    if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
        raise ArchiveError(f"the database {name} is {encoding}; make one with `createdb -E UTF8 -T template0`")


def _revision(connection: Connection, name: str) -> str | None:
    # The job queue keeps its own tables beside ours.
    tables = {table for table in inspect(connection).get_table_names() if not table.startswith("procrastinate_")}
    if not tables:
        return None
    if not {"alembic_version", "merchants"} <= tables:
        raise ArchiveError(f"the database {name} is not a Letra Chica archive: it holds other tables")
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision not in revisions():
        raise ArchiveError(f"the database {name} is from a newer release (schema {revision}); upgrade Letra Chica")
    return revision
