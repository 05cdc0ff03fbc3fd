from datetime import timedelta

import pytest
from sqlalchemy import select, text, update

from domain.errors import ArchiveError, BadInput
from letrachica.operations import backups, doctor
from letrachica.research.queries import Research, as_plain
from letrachica.settings import load_settings
from storage.archive import Archive
from storage.identity import archive_id, has_mark, leave_mark
from storage.locks import AlreadyRunning, run_lock
from storage.models import Base, ClauseTextRow, MerchantRow, SnapshotRow
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, START, Watch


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
    with Archive(load_settings().database) as restored, restored.read() as session:
        assert session.scalar(text("PRAGMA journal_mode")) == "wal"  # or readers would wait for a crawl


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


def revision(database):
    with Archive(database, upgrade_to=None) as archive:
        return archive.revision


def test_looking_after_an_older_archive_never_migrates_it(database, tmp_path):
    with Archive(database, upgrade_to="0004") as old, old.write() as session:
        values = "'pudu', 'Pudú', '', '', 'list', FALSE, FALSE, '2026-03-01 06:00:00.250000'"
        columns = "slug, name, sector, url, origin, paused, withheld, added_at"
        session.execute(text(f"INSERT INTO merchants ({columns}) VALUES ({values})"))
    settings = load_settings(db=database)
    file = backups.backup(settings, tmp_path / "backup.db")
    assert backups.verify(settings).problems == backups.verify(load_settings(db=file)).problems == []
    assert "earlier release" in doctor._database(settings)[1]
    backups.restore(load_settings(), file)
    assert revision(database) == revision(file) == "0004"

    with Archive(database) as upgraded, Archive(load_settings().database) as restored:
        with upgraded.read() as one, restored.read() as other:
            assert archive_id(one) == archive_id(other)
        copies = list(tmp_path.glob("archive-before-upgrade-*.db"))
        assert list(map(revision, copies)) == (["0004"] if upgraded.path else [])


def test_a_migration_that_fails_changes_nothing_and_leaves_no_copy(tmp_path):
    with Archive(tmp_path / "old.db", upgrade_to="0004") as old, old.write() as session:
        session.execute(text("CREATE TABLE identity (x)"))
    with pytest.raises(ArchiveError, match="already exists"):
        Archive(tmp_path / "old.db")
    assert [(file.name, revision(file)) for file in tmp_path.glob("*.db")] == [("old.db", "0004")]


def test_a_backup_lacks_the_marks_left_after_it(settings, archive, tmp_path):
    with archive.write() as session:
        before = leave_mark(session)
    file = backups.backup(settings, tmp_path)
    with archive.write() as session:
        after = leave_mark(session)
    with Archive(file) as old, old.read() as session:
        assert (has_mark(session, before), has_mark(session, after)) == (True, False)


def test_archives_backups_and_their_side_files_are_private(tmp_path):
    Archive(tmp_path / "old.db", upgrade_to="0004").close()
    (tmp_path / "old.db").chmod(0o644)
    with Archive(tmp_path / "old.db") as upgraded, Archive(tmp_path / "new.db") as new, run_lock(new):
        for archive in (upgraded, new):
            Watch(archive)
        backups.backup(load_settings(db=new.path), tmp_path)
        modes = {file.name: file.stat().st_mode & 0o777 for file in tmp_path.glob("*.db*")}
    assert {"old.db-wal", "new.db-shm"} < modes.keys() and set(modes.values()) == {0o600}


def test_only_this_archives_oldest_nightly_backups_are_deleted(home):
    settings = load_settings(backups_kept=2)
    with Archive(settings.database) as archive:
        Watch(archive)
    nights = [START + timedelta(days=day) for day in range(4)]
    made = [backups.nightly_backup(settings, nights[0])]
    others = [backups.backup(settings, home / "backups"), home / "backups" / "nightly-00000000-20200101T000000Z.db"]
    others[1].touch()
    made += [backups.nightly_backup(settings, night) for night in nights[1:]]
    assert backups.nightly_backup(settings, nights[-1]) is None
    assert set((home / "backups").iterdir()) == {*made[2:], *others}
