import socket
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from domain.documents import Presentation
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.visits import Reading, Visit
from letrachica.history import reextraction
from letrachica.models.analyzers import load_analyzer
from letrachica.nightly import assessing
from letrachica.progress import QUIET
from letrachica.settings import Settings, load_settings
from storage.assessments import active_analyzer
from storage.models import AnalyzerRow, AssessmentRow, DocumentRow
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, Watch


@pytest.fixture(scope="module")
def analyzer(tmp_path_factory):
    return load_analyzer(Settings.model_construct(home=tmp_path_factory.mktemp("home")))


@pytest.fixture
def watch(archive):
    watch = Watch(archive)
    watch.sees(PAYMENT, DELIVERY, GUARANTEE)
    watch.sees(PAYMENT, DELIVERY, NO_LIABILITY)
    return watch


def in_use(archive):
    with archive.read() as session:
        return session.scalar(select(AnalyzerRow.version).where(AnalyzerRow.id == active_analyzer()))


def test_a_text_that_trips_the_analyzer_costs_only_its_version(watch, archive, analyzer, monkeypatch, caplog):
    identify = assessing.identify_seller
    monkeypatch.setattr(assessing, "identify_seller", lambda c: 1 / 0 if c[-1].text == GUARANTEE else identify(c))
    summary = assessing.assess_pending(archive, analyzer, QUIET)
    assert (summary.versions, summary.pending) == (1, 1)
    assert watch.versions[0].public_id in caplog.text


def test_a_page_that_trips_a_new_extractor_does_not_stop_the_night(watch, archive, monkeypatch, caplog):
    with archive.write() as session:
        session.execute(update(DocumentRow).values(extracted_with="older"))
    monkeypatch.setattr(reextraction, "extract", lambda *_, **__: [][0])
    reextraction.reextract(archive, QUIET)
    assert "electro-pudu" in caplog.text


def test_reports_keep_their_analyzer_while_another_is_dead_and_after_going_back(watch, archive, analyzer):
    assessing.assess_pending(archive, analyzer, QUIET)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        dead = load_analyzer(
            load_settings(classifier="ollama", ollama_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
        )
        assert assessing.assess_pending(archive, dead, QUIET).pending
    assert in_use(archive) == analyzer.version

    other = load_analyzer(load_settings(), rules=False)
    assert assessing.assess_pending(archive, other, QUIET).versions == 2
    assert in_use(archive) == other.version != analyzer.version
    assert assessing.assess_pending(archive, analyzer, QUIET).versions == 0
    assert in_use(archive) == analyzer.version


def test_a_shop_that_adds_the_missing_link_is_cleared_without_changing_its_terms(archive, analyzer):
    def linked():
        with archive.read() as session:
            checks = session.scalars(select(AssessmentRow.formal_checks)).one()
        return next(check["result"] for check in checks if check["name"] == "linked")

    def weekly(found):
        reading = Reading(TERMS, Outcome.UNCHANGED, presentation=Presentation(linked_from_home=found))
        watch.store(days=7).record([Visit(watch.id, (reading,))])
        return linked()

    watch = Watch(archive)
    first = replace(watch.visit(PAYMENT, DELIVERY).readings[0], presentation=Presentation(linked_from_home=False))
    watch.store().record([Visit(watch.id, (first,))])
    assessing.assess_pending(archive, analyzer, QUIET)
    revision = watch.document.revision
    assert [weekly(found) for found in (None, True, False, True)] == ["fail", "pass", "pass", "pass"]
    assert watch.document.revision == revision + 1
