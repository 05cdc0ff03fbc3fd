"""Bringing a database to the current schema, and refusing one that is not ours to touch."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, Engine, inspect, text

from domain.clock import now
from domain.errors import ArchiveError
from storage.sqlite_files import PRIVATE, copy_sqlite, make_private

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parent / "migrations"
MIGRATION_LOCK = 19496_01  # any number that no other PostgreSQL advisory lock uses


def revisions() -> list[str]:
    """Return the migrations' ids, oldest first, from the file names: importing Alembic would slow every command."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


LATEST = revisions()[-1]


def revision_of(engine: Engine, name: str) -> str | None:
    """Return the schema's revision, or None if it is empty. Refuse a foreign database, or a newer release's."""
    with engine.connect() as connection:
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


def upgrade(engine: Engine, name: str, revision: str, *, keep_copy: bool) -> None:
    """Migrate in one transaction. With `keep_copy`, a SQLite archive is first copied to a file beside it."""
    sqlite = engine.dialect.name == "sqlite"
    with (
        _sqlite_prepared(engine, name, revision, keep_copy) if sqlite else nullcontext(),
        engine.execution_options(writing=True).begin() as connection,
    ):
        if not sqlite:
            _require_utf8(connection, name)
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
        migrate(connection, revision)


def migrate(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


@contextmanager
def _sqlite_prepared(engine: Engine, name: str, revision: str, keep_copy: bool) -> Iterator[None]:
    path = Path(str(engine.url.database))
    with FileLock(f"{path}.setup.lock", mode=PRIVATE):
        make_private(path)  # only now, so that permissions which the operator grants later stay
        with closing(engine.raw_connection()) as raw:  # this does not wait for other processes, hence the lock
            raw.cursor().execute("PRAGMA journal_mode = WAL").fetchall()
        old = revision_of(engine, name)  # another process may have migrated it meanwhile
        if not keep_copy or old in (None, revision):
            yield
            return
        copy = path.with_name(f"{path.stem}-before-upgrade-{now():%Y%m%dT%H%M%SZ}.db")
        copy_sqlite(path, copy)
        try:
            yield
        except BaseException:
            if revision_of(engine, name) == old:  # nothing changed, and each new try would add a copy
                copy.unlink()
            raise
        log.info("Upgraded %s. The earlier release can still open the copy %s.", path, copy.name)


def _require_utf8(connection: Connection, name: str) -> None:
    """Refuse a database in another encoding, which would fail on the first letter that it lacks."""
    if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
        raise ArchiveError(f"the database {name} is {encoding}; make one with `createdb -E UTF8 -T template0`")
