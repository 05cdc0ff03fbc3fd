import pytest
from sqlalchemy import select, update

from domain.errors import ArchiveError, BadInput
from letrachica.operations import backups
from letrachica.research.queries import Research, as_plain
from letrachica.settings import load_settings
from storage.archive import Archive
from storage.locks import AlreadyRunning, run_lock
from storage.models import Base, ClauseTextRow, MerchantRow, SnapshotRow
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, Watch


@pytest.fixture
def settings(archive, database):
    watch = Watch(archive)
    watch.sees(PAYMENT, DELIVERY, GUARANTEE)
    watch.sees(PAYMENT, DELIVERY, NO_LIABILITY)
    return load_settings(db=database)


def contents(database):
    tables = [table for table in Base.metadata.sorted_tables if not table.info.get("derived")]
    with Archive(database) as archive, archive.read() as session:
        return {table.name: sorted(map(repr, session.execute(select(table)))) for table in tables}


def test_a_backup_restores_whole(settings, tmp_path):
    file = backups.backup(settings, tmp_path)
    before = file.read_bytes()
    assert backups.restore(load_settings(), file)["versions"] == 2
    assert contents(load_settings().database) == contents(settings.database)
    assert file.read_bytes() == before


def test_nothing_is_overwritten(settings, tmp_path):
    file = backups.backup(settings, tmp_path / "backup.db")
    with pytest.raises(BadInput, match="never overwritten"):
        backups.backup(settings, file)
    with pytest.raises(BadInput, match="never overwritten"):
        backups.restore(settings, file)


def test_a_copy_in_postgresql_equals_the_source_and_goes_on_from_it(settings, postgres):
    target = postgres.new_database()
    backups.copy(settings, target)
    assert contents(target) == contents(settings.database)
    with Research(db=target) as research:
        assert "perjuicios" in str(as_plain(research.search("danos")))
    with Archive(target) as archive:
        assert Watch(archive, "Otra", "https://otra.example/").sees(PAYMENT, GUARANTEE) == "new"


def test_a_copy_that_arrives_different_is_undone(settings, tmp_path):
    with Archive(tmp_path / "target.db") as target, target.write() as session:
        trigger = "CREATE TRIGGER spoil AFTER INSERT ON merchants BEGIN UPDATE merchants SET name = 'Otra'; END"
        session.connection().exec_driver_sql(trigger)
    with pytest.raises(ArchiveError, match="merchants differs"):
        backups.copy(settings, str(tmp_path / "target.db"))
    assert contents(tmp_path / "target.db")[MerchantRow.__tablename__] == []


def test_damage_is_found_and_a_damaged_backup_is_not_restored(settings, archive, tmp_path):
    assert backups.verify(settings) == backups.Verification(2, [])
    with archive.write() as session:
        first, second = session.scalars(select(SnapshotRow))
        first.body = second.body
        session.execute(update(ClauseTextRow).filter_by(text=PAYMENT).values(text="Otra cosa."))
    assert [problem.split()[0] for problem in backups.verify(settings).problems] == ["snapshot", "clause"]
    with pytest.raises(ArchiveError, match="nothing was restored"):
        backups.restore(load_settings(), backups.backup(settings, tmp_path))


def test_an_empty_database_does_not_pass_for_sound_or_backed_up(archive, database, tmp_path):
    for command in (backups.verify, lambda settings: backups.backup(settings, tmp_path)):
        with pytest.raises(BadInput, match="holds no merchants"):
            command(load_settings(db=database))


def test_a_backup_folder_that_is_not_there_does_not_become_a_file(cli, tmp_path):
    assert "there is no folder" in cli("backup", f"{tmp_path}/unmounted/", status=2).stderr


def test_an_archive_in_use_is_restored_with_its_last_writes(tmp_path):
    with Archive(tmp_path / "live.db") as archive:
        Watch(archive).sees(PAYMENT, DELIVERY)
        assert backups.restore(load_settings(), archive.path)["versions"] == 1


def test_a_copy_is_refused_during_a_run_and_onto_itself(settings, archive, tmp_path):
    with run_lock(archive), pytest.raises(AlreadyRunning):
        backups.copy(settings, str(tmp_path / "target.db"))
    with pytest.raises(BadInput, match="the archive itself"):
        backups.copy(settings, settings.database)
