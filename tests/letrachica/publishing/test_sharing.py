import sqlite3
import zlib
from contextlib import closing

import pytest
from sqlalchemy import select, update

from domain.errors import ArchiveError
from letrachica.operations import backups
from letrachica.publishing.exporting import export_archive, export_rows
from letrachica.research.studies import StudyRequest, run_study
from letrachica.settings import load_settings
from storage import sharing
from storage.archive import Archive
from storage.identity import archive_id
from storage.models import Base, CaptureRow, CheckRow, DocumentRow, MerchantRow, SnapshotRow, VersionRow
from storage.models.reviews import ReviewerRow
from tests.support.history import rows, settings_of
from tests.support.stories import ARBITRATION, FAIR, SHARING, Story, at

NEVER_SHARED = {
    "archived_captures",
    "backfilled",
    "deliveries",
    "failures",
    "identity",
    "marks",
    "set_aside",
    "sites",
    "verdicts",
}


def everything_in(file):
    with closing(sqlite3.connect(file)) as database:
        packed = database.execute("SELECT body FROM snapshots UNION ALL SELECT content FROM studies").fetchall()
    return b"".join([file.read_bytes(), *(zlib.decompress(body) for (body,) in packed if body)]).lower()


def test_a_co_author_gets_a_working_archive_and_nothing_private(archive, tmp_path):
    story, settings = Story(archive), settings_of(archive)
    first = story.night(
        "2026-01-10", pudu=(*FAIR, ARBITRATION), loica=(*FAIR, SHARING), secreta=(ARBITRATION, "Su cláusula secreta.")
    )
    story.slot_in("pudu", "2025-01-10", FAIR)
    story.review(f"{first['secreta']}-0-access-to-justice", "confirm", reviewer="Ana Secreta", all_merchants=True)
    study = run_study(settings, StudyRequest())
    story.set("secreta", withheld=True)
    with archive.write() as session:
        saved = select(VersionRow.id).filter_by(public_id=first["loica"]).scalar_subquery()
        capture = session.scalar(select(CaptureRow).where(CaptureRow.version_id == saved))
        capture.private, capture.file_name, private_hash = True, "reclamo de Secreta.html", capture.sha256
        session.add(ReviewerRow(name="Ana Secreta", token_hash="secreta", added_at=at("2026-01-01")))
        session.execute(update(CheckRow).values(detail="/home/secreta"))
        session.execute(update(DocumentRow).values(last_detail="/home/secreta"))
        session.execute(update(MerchantRow).values(listed_in="/home/secreta/lista.csv"))

    file = export_archive(settings, tmp_path / "compartido.db")
    assert b"secreta" not in everything_in(file) and b"sin licencia" not in everything_in(file)
    theirs = load_settings(db=file)
    assert backups.verify(theirs).problems == []
    for table in ("merchants", "versions", "changes", "findings"):
        assert list(export_rows(theirs, table)) == rows(archive, table)
    assert run_study(theirs, StudyRequest(id=study[0]["study"])) == study
    with Archive(file) as shared, shared.write() as session, archive.read() as own:
        assert session.get(SnapshotRow, private_hash).body == b""
        assert archive_id(session) != archive_id(own)
    backups.restore(load_settings(), file)

    with Archive(file) as shared, shared.write() as session:
        session.execute(update(SnapshotRow).values(body=b""))
    with pytest.raises(ArchiveError, match="damaged"):
        backups.restore(load_settings(db=tmp_path / "other.db"), file)


def test_every_table_is_either_shared_or_kept_back_on_purpose(tmp_path):
    with Archive(tmp_path / "archive.db") as archive, archive.read() as session:
        shared = sharing._rules(session).keys()
    stored = {name for name, table in Base.metadata.tables.items() if not {"derived", "private"} & table.info.keys()}
    assert stored - NEVER_SHARED == shared
