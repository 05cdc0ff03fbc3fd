import socket
from dataclasses import replace

import pytest
from sqlalchemy import func, select, update

from domain.clock import now
from domain.documents import Presentation
from domain.kinds import TERMS
from domain.merchants import Merchant, Origin
from domain.outcomes import Outcome
from domain.visits import Reading, Visit
from letrachica.models.analyzers import load_analyzer
from letrachica.nightly import assessing
from letrachica.progress import QUIET
from letrachica.settings import Settings, load_settings
from storage.assessments import active_analyzer
from storage.merchants import register
from storage.models import AnalyzerRow, AssessmentRow, DocumentRow, FindingRow, MerchantRow, ReviewRow, VerdictRow
from storage.reviews import add_reviews, reviewed_findings
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, Watch

FORUM = "Las partes se someten exclusivamente a los tribunales de la ciudad de Talca."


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


def stored(archive, *columns):
    with archive.read() as session:
        return sorted(map(tuple, session.execute(select(*columns))))


def test_a_new_version_costs_only_its_new_clauses(watch, archive, analyzer):
    assert assessing.assess_pending(archive, analyzer, QUIET).texts_judged == 4
    watch.sees(PAYMENT, DELIVERY, NO_LIABILITY, FORUM, days=40)
    assert assessing.assess_pending(archive, analyzer, QUIET).texts_judged == 1
    assert stored(archive, FindingRow.category) == [("forum-choice",), ("liability-limit",), ("liability-limit",)]


def test_two_faults_of_one_category_in_a_clause_are_both_stored(archive, analyzer):
    Watch(archive).sees(PAYMENT, DELIVERY, f"{NO_LIABILITY} La tienda no responde por daños de ningún tipo.")
    assessing.assess_pending(archive, analyzer, QUIET)
    assert stored(archive, FindingRow.category) == [("liability-limit",)] * 2


def test_the_merchants_sector_reaches_the_rules(watch, archive, analyzer, monkeypatch):
    with archive.write() as session:
        session.execute(update(MerchantRow).values(sector="insurance"))
    asked, decide = [], analyzer.decide
    monkeypatch.setattr(analyzer, "decide", lambda clauses: asked.extend(clauses) or decide(clauses))
    assessing.assess_pending(archive, analyzer, QUIET)
    assert asked and all("insurance" in context.trades for _, context in asked)


def test_a_new_sector_has_the_stored_versions_judged_again(archive, analyzer):
    Watch(archive).sees(PAYMENT, "Para cerrar su cuenta deberá pagar previamente el saldo adeudado.", GUARANTEE)

    def listed_as(sector):
        with archive.write() as session:
            row = session.scalars(select(MerchantRow)).one()
            register(session, [Merchant(row.name, row.url, sector)], Origin.LIST, now())
        versions = assessing.assess_pending(archive, analyzer, QUIET).versions
        return versions, ("rights-obstacle",) in stored(archive, FindingRow.category)

    assert [listed_as(sector) for sector in ("telecom", "finance", "finance", "")] == [
        (1, True),
        (1, False),
        (0, False),
        (0, False),
    ]


def test_a_privacy_policy_gets_no_findings_and_is_not_called_analysed(watch, archive, analyzer):
    with archive.write() as session:
        session.execute(update(DocumentRow).filter_by(kind=TERMS).values(kind="privacy"))
    assert assessing.assess_pending(archive, analyzer, QUIET) == assessing.AssessSummary(versions=2)
    assert (stored(archive, FindingRow.id), set(stored(archive, AssessmentRow.status))) == ([], {("history-only",)})


def test_an_upgrade_keeps_reviews_makes_no_version_and_prunes_the_rest(watch, archive, analyzer):
    watch.sees(PAYMENT, DELIVERY, NO_LIABILITY, FORUM)
    earlier = load_analyzer(load_settings(), rules=False)
    assessing.assess_pending(archive, earlier, QUIET)
    wording = watch.clauses(watch.versions[-1])[-1].normal_hash
    review = {"normal_hash": wording, "category": "forum-choice", "decision": "dismiss", "reviewed_at": watch.when}
    with archive.write() as session:
        add_reviews(session, [ReviewRow(merchant_id=watch.id, **review)])
    versions = [version.public_id for version in watch.versions]

    summary = assessing.assess_pending(archive, analyzer, QUIET)
    assert [version.public_id for version in watch.versions] == versions
    found = reviewed_findings(set_aside=True).c
    assert stored(archive, found.category, func.coalesce(found.decision, "")) == [
        ("forum-choice", "dismiss"),
        *[("liability-limit", "")] * 2,
    ]
    (old,), (new,) = stored(archive, AnalyzerRow.id)
    assert [row for row in stored(archive, FindingRow.analyzer_id, FindingRow.category) if row[0] == old] == [
        (old, "forum-choice")
    ]
    assert set(stored(archive, AssessmentRow.analyzer_id)) == {(new,)}
    assert len(stored(archive, VerdictRow.key)) == summary.texts_judged

    assessing.assess_pending(archive, earlier, QUIET)
    assert stored(archive, reviewed_findings(set_aside=True).c.category).count(("forum-choice",)) == 1


@pytest.mark.slow
def test_a_backlog_is_shared_among_processes(watch, archive, database, analyzer, monkeypatch):
    Watch(archive, "Otra Tienda", "https://otra.example/").sees(PAYMENT, DELIVERY, GUARANTEE)
    monkeypatch.setattr(assessing, "DOCUMENTS_PER_PROCESS", 1)
    monkeypatch.setattr(assessing, "VERSIONS_PER_BATCH", 1)
    monkeypatch.setattr(assessing, "cores", lambda: 2)
    monkeypatch.setattr(assessing, "assess_versions", None)  # this process must have nothing left to do
    summary = assessing.assess_pending(archive, analyzer, QUIET, load_settings(db=database))
    assert (summary.versions, summary.pending) == (3, 0)
    assert stored(archive, FindingRow.category) == [("liability-limit",)]


def test_one_documents_history_starts_no_processes(watch, archive, database, analyzer, monkeypatch):
    monkeypatch.setattr(assessing, "DOCUMENTS_PER_PROCESS", 1)
    monkeypatch.setattr(assessing, "cores", lambda: 2)
    monkeypatch.setattr(assessing, "call_in_subprocess", None)
    assert assessing.assess_pending(archive, analyzer, QUIET, load_settings(db=database)).versions == 2


def test_a_text_that_trips_the_analyzer_costs_only_its_version(watch, archive, analyzer, monkeypatch, caplog):
    identify = assessing.identify_seller
    monkeypatch.setattr(assessing, "identify_seller", lambda c: 1 / 0 if c[-1].text == GUARANTEE else identify(c))
    summary = assessing.assess_pending(archive, analyzer, QUIET)
    assert (summary.versions, summary.pending) == (1, 1)
    assert watch.versions[0].public_id in caplog.text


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
    assert assessing.assess_pending(archive, analyzer, QUIET).versions == 2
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
