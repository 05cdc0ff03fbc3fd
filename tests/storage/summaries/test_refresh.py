from importlib import import_module

from sqlalchemy import delete, select, text

from storage.archive import Archive
from storage.models import Base
from storage.queries.search import search
from storage.summaries.refresh import refresh
from tests.support.stories import ARBITRATION, FAIR, Story, market

DERIVED = [table for table in Base.metadata.sorted_tables if table.info.get("derived")]


def contents(archive):
    # Which terms found a family depends on the order in which they were met, and a correction on what was said.
    columns = {
        table.name: [c for c in table.c if c.name not in ("family", "corrected_at")]
        for table in DERIVED
        if "famil" not in table.name
    }
    del columns["read_months"], columns["text_bands"]
    with archive.read() as session:
        return {name: sorted(map(repr, session.execute(select(*its)))) for name, its in columns.items()}


def test_only_changed_merchants_are_summarised_again(archive):
    story = Story(archive)
    story.night("2026-01-10", pudu=FAIR, huemul=FAIR)
    assert (refresh(archive), refresh(archive)) == (2, 0)
    story.night("2026-01-11", pudu=FAIR, huemul=FAIR)
    assert refresh(archive) == 0
    story.night("2026-01-12", pudu=FAIR[:2], huemul=FAIR)
    assert refresh(archive) == 1
    story.night("2026-02-01", pudu=FAIR[:2], huemul=FAIR)
    assert refresh(archive) == 2  # a new month for the trends
    story.assess("second")
    assert refresh(archive) == 2


def test_refreshing_night_by_night_gives_what_a_rebuild_gives(archive, monkeypatch):
    assess = Story.assess
    monkeypatch.setattr(Story, "assess", lambda self: (refresh(archive), assess(self), refresh(archive)))
    market(archive)
    incremental = contents(archive)
    with archive.write() as session:
        for table in DERIVED:
            session.execute(delete(table))
    refresh(archive)
    assert contents(archive) == incremental
    assert all(incremental.values())


def test_a_copy_without_the_full_text_index_gets_it_back(archive):
    story = market(archive)
    refresh(archive)
    with archive.write() as session:
        emptying = "INSERT INTO clause_search (clause_search) VALUES ('delete-all')"
        session.execute(text(emptying if archive.path else "DELETE FROM clause_search"))
    assert len(story.ask(search, "arbitro").hits.items) == 1


def test_a_review_or_a_new_analyzer_leaves_the_search_tables_alone(archive, monkeypatch):
    story = Story(archive)
    version = story.night("2026-01-10", pudu=(ARBITRATION,))["pudu"]
    refresh(archive)
    monkeypatch.setattr("storage.summaries.refresh.use_rows", None)
    story.review(f"{version}-0-access-to-justice", "dismiss")
    story.assess("second")
    assert refresh(archive) == 1
    assert len(story.ask(search, "arbitro").hits.items) == 1


def test_the_migration_lists_the_decisions_that_a_refresh_would(archive):
    market(archive)
    refresh(archive)
    refreshed = contents(archive)["awaiting"]
    with archive.write() as session:
        session.execute(text("DELETE FROM awaiting"))
        session.execute(text(import_module("storage.migrations.versions.0011_reviewing").FILL))
    assert contents(archive)["awaiting"] == refreshed != []


def test_an_archive_is_gone_through_again_only_once_somebody_has_written(archive, database, monkeypatch):
    Story(archive).night("2026-01-10", pudu=FAIR)
    assert (refresh(archive), refresh(archive)) == (1, 0)
    with Archive(database) as another_program:
        Story(another_program).night("2026-01-11", huemul=FAIR)
    assert (refresh(archive), refresh(archive)) == (1, 0)
    if archive.path:  # a PostgreSQL server has writers of its own
        monkeypatch.setattr("storage.summaries.refresh._stale", None)
        assert refresh(archive) == 0
