import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from domain.errors import ArchiveError, BadInput
from domain.merchants import Merchant, Origin
from storage.archive import Archive
from storage.locks import AlreadyRunning, run_lock
from storage.merchants import register
from storage.models import Base, MerchantRow
from tests.support.nights import START

SHOP = Merchant("Electro\x00 Pudú", "https://pudu.example/")


def test_the_migrations_build_every_table_column_and_index_of_the_models(archive):
    with archive.engine.connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), Base.metadata)
    # Full-text indexes differ by database, so only the migrations know of them.
    assert [each for each in differences if not str(each[0]).startswith("remove_")] == []


def test_times_and_text_come_back_the_same_on_each_database(archive):
    with archive.write() as session:
        register(session, [SHOP], Origin.LIST, START)
    with archive.read() as session:
        assert session.execute(select(MerchantRow.name, MerchantRow.added_at)).one() == ("Electro Pudú", START)


def test_a_failed_transaction_leaves_nothing(archive):
    with pytest.raises(ArchiveError, match="cannot write"), archive.write() as session:
        register(session, [SHOP], Origin.LIST, START)
        session.execute(text("SELECT * FROM no_such_table"))
    with archive.read() as session:
        assert session.scalar(select(MerchantRow)) is None


@pytest.mark.slow
def test_several_processes_may_create_it_at_once(database, cli):
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda n: cli("merchant", "add", f"Tienda {n}", f"t{n}.example", "--db", database, timeout=120),
                range(3),
            )
        )
    assert len(cli("merchant", "list", "--json", "--db", database).stdout.splitlines()) == 3


def test_a_newer_release_s_database_is_refused(archive, database):
    with archive.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(ArchiveError, match="newer release"):
        Archive(database)


def test_files_that_are_not_ours_are_left_untouched(tmp_path):
    notes, other = tmp_path / "notes.db", tmp_path / "other.db"
    notes.write_text("These are my notes, and they are not a database.")
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    for path, cause in ((notes, "not a database"), (other, "not a Letra Chica archive")):
        before = path.read_bytes()
        with pytest.raises(ArchiveError, match=cause):
            Archive(path)
        assert path.read_bytes() == before


def test_a_missing_archive_is_not_made_by_a_typo(tmp_path):
    with pytest.raises(BadInput, match="no archive"):
        Archive(tmp_path / "typo.db", create=False)
    assert not (tmp_path / "typo.db").exists()


def test_a_password_stays_out_of_errors(postgres):
    with pytest.raises(ArchiveError) as raised:
        Archive(postgres.url("missing").replace("postgres@", "postgres:hunter2@"))
    assert "missing" in str(raised.value)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_cannot_hold_every_letter_is_refused(postgres, encoding):
    postgres.execute(f"CREATE DATABASE {encoding} ENCODING '{encoding}' TEMPLATE template0")
    with pytest.raises(ArchiveError, match=f"postgresql://.* is {encoding}; .*UTF8"):
        Archive(postgres.url(encoding.lower()))


def test_two_runs_never_overlap(archive, database):
    with Archive(database) as second:
        with run_lock(archive), pytest.raises(AlreadyRunning), run_lock(second):
            pass
        with run_lock(second):
            pass
