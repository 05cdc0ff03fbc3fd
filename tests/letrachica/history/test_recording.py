from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from domain.clock import now
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.visits import FoundBy, Location, Reading
from letrachica.history import recording, reextraction, work
from letrachica.nightly.crawl_store import ArchiveCrawlStore, CrawlJob
from letrachica.progress import QUIET
from storage.checks import had_outcome_since, watched
from storage.documents import document_of, pin
from storage.models import CheckRow, DocumentRow, SnapshotRow, VersionRow
from storage.queries.merchants import merchant_profile
from storage.runs import open_run
from tests.support.nights import (
    DELIVERY,
    GUARANTEE,
    NO_LIABILITY,
    PAYMENT,
    START,
    TERMS_URL,
    Watch,
    without_first_clause,
)
from tests.support.stories import ARBITRATION, Story
from tests.support.web import CLAUSES

SHORTER = GUARANTEE.replace("6 meses", "3 meses")


@pytest.fixture
def watch(archive):
    watch = Watch(archive)
    assert watch.sees(PAYMENT, DELIVERY, GUARANTEE) == "new"
    return watch


def count(archive, model):
    with archive.read() as session:
        return session.scalar(select(func.count()).select_from(model))


def test_a_quiet_night_stores_only_a_check(watch, archive):
    assert watch.sees(PAYMENT, DELIVERY, GUARANTEE) == "unchanged"
    assert (len(watch.versions), count(archive, SnapshotRow), count(archive, CheckRow)) == (1, 1, 2)


def test_a_change_lies_between_the_last_good_reading_and_this_one(watch):
    last_read = watch.document.last_read_at
    watch.fails(Outcome.UNREACHABLE)
    assert watch.sees(PAYMENT, DELIVERY, SHORTER) == "changed"
    first, second = watch.versions
    assert (second.material, second.previous_id, second.last_seen_before) == (True, first.id, last_read)
    assert first.valid_until == second.fetched_at


def test_a_new_order_is_stored_without_an_alarm(watch):
    assert watch.sees(GUARANTEE, PAYMENT, DELIVERY) == "unchanged"
    assert [version.material for version in watch.versions] == [False, False]


def test_a_page_that_swaps_every_night_stops_alarming(watch):
    outcomes = [watch.sees(PAYMENT, DELIVERY, text) for text in [SHORTER, GUARANTEE] * 18]
    assert outcomes[:2] == ["changed", "changed"]
    assert set(outcomes[2:]) == {"alternating", "unchanged"}
    assert watch.sees(PAYMENT, NO_LIABILITY, GUARANTEE) == "changed"


IN_ENGLISH = [
    "The prices are in Chilean pesos and include tax, and you agree to the total that is shown before you pay.",
    "We deliver from Monday to Friday, and we are liable for the goods until they reach the address that you gave.",
    "If a product fails within six months, the law lets you choose a repair, a replacement or a refund of the price.",
]
ON_PRIVACY = [
    f"El titular podrá pedir que {verb} sus datos personales, conforme a la ley y sin costo alguno para él."
    for verb in ("corrijamos", "borremos", "bloqueemos", "traslademos", "mostremos", "ocultemos", "separemos")
]


@pytest.mark.parametrize(("other", "pinned"), [(IN_ENGLISH, False), (ON_PRIVACY, True)], ids=["translation", "policy"])
def test_another_text_in_the_terms_place_never_alarms(watch, archive, other, pinned):
    if pinned:
        with archive.write() as session:
            pin(session, document_of(session, watch.id, TERMS), TERMS_URL, START)
    hints = watch.document.hints
    assert [watch.sees(*other) for _ in range(2)] == ["not-terms"] * 2
    assert (len(watch.versions), watch.document.hints) == (1, hints)
    assert watch.sees(PAYMENT, DELIVERY, GUARANTEE) == "unchanged"
    assert [watch.sees(*other) for _ in range(3)] == ["not-terms", "not-terms", "new"]
    assert [(version.technical, version.material) for version in watch.versions] == [(False, False), (True, False)]


def test_terms_written_anew_alarm_at_once(watch):
    assert watch.sees(*(text for _, text in CLAUSES)) == "changed"


def test_a_clause_that_is_put_back_is_the_current_text_by_the_second_night_and_raises_no_alert(watch):
    for text in (SHORTER, GUARANTEE):
        watch.sees(PAYMENT, DELIVERY, text)
    hints = watch.document.hints
    assert watch.sees(PAYMENT, DELIVERY, SHORTER) == "alternating"
    assert (watch.document.hints, watch.document.last_detail[-16:]) == (hints, watch.versions[1].public_id)
    assert [watch.sees(PAYMENT, DELIVERY, SHORTER) for _ in range(2)] == ["new", "unchanged"]
    last = watch.versions[-1]
    assert (last.id, last.material, last.cause) == (watch.document.current_version_id, False, "alternating")
    assert watch.clauses(last)[-1].clause.text == SHORTER


def test_a_page_that_alternates_is_graded_on_its_worse_text_and_has_not_improved(watch, archive):
    story, grades = Story(archive), ""
    for added in [(ARBITRATION,) if mark == "x" else () for mark in "x.x..x......."]:
        watch.sees(PAYMENT, DELIVERY, GUARANTEE, *added)
        story.assess()
        profile = story.ask(merchant_profile, "Electro Pudú")
        grades += "." if profile.grade.letter == "A" else "x"
    assert grades == "x.xxxxxxxxxx."
    assert [version.material for version in watch.versions] == [False, True, True, False, False]
    assert [version.effect for version in profile.documents[0].versions[2:4]] == ["neutral", "worse"]


def test_a_visit_recorded_twice_counts_once(watch, archive):
    store, visit = watch.store(), watch.visit(PAYMENT, DELIVERY, SHORTER)
    store.record([visit])
    store.record([visit])
    assert (len(watch.versions), count(archive, CheckRow), list(store.targets())) == (2, 2, [])


def test_a_visit_that_cannot_be_stored_costs_only_itself(watch, archive):
    other = Watch(archive, "Otra", "https://otra.example/")
    good = watch.visit(PAYMENT, DELIVERY, SHORTER)
    bad = replace(good, merchant_id=other.id, readings=(replace(good.readings[0], pages=()),))
    watch.store().record([bad, good])
    assert (other.document.last_outcome, other.versions, watch.document.last_outcome) == ("not-stored", [], "changed")


def test_a_resumed_run_tries_again_what_could_not_be_stored(watch, archive):
    def resumed():
        with archive.write() as session:
            run_id = open_run(session, [watch.id], now(), resume_crawled=False).id
        return ArchiveCrawlStore(archive, CrawlJob(run_id, [watch.id]), lambda _: None)

    visit = watch.visit(PAYMENT, DELIVERY, SHORTER)
    resumed().record([replace(visit, readings=(replace(visit.readings[0], pages=()),))])
    assert watch.document.last_outcome == "not-stored"
    resumed().record([visit])
    assert (watch.document.last_outcome, count(archive, CheckRow)) == ("changed", 2)


def test_pinning_another_text_is_not_the_merchants_change(watch, archive):
    with archive.write() as session:
        document = document_of(session, watch.id, TERMS)
        pin(session, document, "https://pudu.example/legal", watch.when + timedelta(hours=1))
    assert watch.sees(NO_LIABILITY, url="https://pudu.example/legal") == "new"
    assert (watch.versions[-1].technical, watch.versions[-1].material) == (True, False)


@pytest.fixture
def upgraded(monkeypatch):
    """A next release, whose extractor leaves the first paragraph out."""
    for module in (recording, reextraction, work):
        monkeypatch.setattr(module, "EXTRACTOR_VERSION", "next")
    monkeypatch.setattr(work, "extract", without_first_clause)


def test_a_new_extractor_is_never_a_merchants_change(watch, archive, upgraded):
    reextraction.reextract(archive, QUIET)
    reextraction.reextract(archive, QUIET)
    first, second = watch.versions
    assert (second.technical, second.material, second.fetched_at) == (True, False, first.fetched_at)
    assert [stored.lineage for stored in watch.clauses(second)] == [1, 2]
    assert [watch.sees(DELIVERY, text) for text in (GUARANTEE, SHORTER)] == ["unchanged", "changed"]


def test_a_snapshot_that_cannot_be_cut_again_makes_the_next_version_technical(watch, archive, upgraded, caplog):
    with archive.write() as session:
        session.execute(update(SnapshotRow).values(body=b"damaged"))
    reextraction.reextract(archive, QUIET)
    assert "electro-pudu" in caplog.text
    assert [watch.sees(DELIVERY, text) for text in (GUARANTEE, SHORTER)] == ["new", "changed"]


def test_a_selector_recuts_the_stored_snapshot(watch, archive):
    with archive.write() as session:
        session.execute(update(DocumentRow).values(selector="main p:last-child"))
    reextraction.reextract(archive, QUIET)
    assert [stored.clause.text for stored in watch.clauses(watch.versions[-1])] == [GUARANTEE]
    assert watch.versions[-1].technical


def night(watch, *others):
    """The terms as ever, and these other documents."""
    visit = watch.visit(PAYMENT, DELIVERY, GUARANTEE)
    watch.store().record([replace(visit, readings=(*visit.readings, *others))])
    with watch.archive.read() as session:
        return watched(session, [watch.id])[watch.id].documents


def policy(watch, kind, key="", text=SHORTER):
    url = f"https://pudu.example/{kind}/{key}"
    reading = watch.visit(PAYMENT, text, url=url).readings[0]
    return replace(reading, kind=kind, key=key, location=Location(url, FoundBy.LINK))


def test_documents_of_one_kind_have_a_history_each(watch):
    night(watch, policy(watch, "promotions"), policy(watch, "promotions", "verano"), policy(watch, "privacy"))
    documents = night(watch, policy(watch, "promotions"), policy(watch, "promotions", "verano", GUARANTEE))
    assert [(name, each.last_outcome) for name, each in documents.items()][1:] == [
        *(("promotions", "unchanged"), ("promotions/verano", "changed"), ("privacy", "new"))
    ]
    assert [known.key for known in next(watch.store().targets()).documents] == ["", "", "verano", ""]


def test_a_document_stops_counting_once_gone_and_unlinked_three_times_in_a_row(watch, archive):
    gone = Reading("returns", Outcome.NOT_FOUND, gone=True, linked=False)
    version_id = night(watch, policy(watch, "returns"))["returns"].current_version_id
    for reading in (gone, gone, replace(gone, linked=True), gone, gone, replace(gone, gone=False), gone, gone):
        assert night(watch, reading)["returns"].current_version_id == version_id
    assert night(watch, gone)["returns"].current_version_id is None
    assert [known.kind for known in next(watch.store().targets()).documents] == ["terms"]
    assert night(watch, policy(watch, "returns"))["returns"].current_version_id > version_id
    with archive.read() as session:
        first = session.get_one(VersionRow, version_id)
        assert first.valid_until == first.withdrawn_at < watch.when - timedelta(days=1)


def test_a_site_that_keeps_failing_is_tried_less_often_but_at_least_weekly(watch):
    tried = []
    for night in range(40):
        if list(watch.store().targets()):
            tried.append(night)
            watch.when -= timedelta(days=1)
            watch.fails(Outcome.UNREACHABLE)
    assert tried == [0, 1, 2, 4, 7, 11, 16, 22, 29, 36]
    assert list(watch.store(asked_for=True).targets())


def test_retry_after_holds_even_for_a_merchant_asked_for_by_name(watch):
    watch.fails(Outcome.BLOCKED, retry_after=now() + timedelta(hours=60))
    assert [len(list(watch.store(asked_for=True).targets())) for _ in range(3)] == [0, 0, 1]


def test_the_home_page_is_due_weekly(watch):
    watch.store().record([replace(watch.visit(PAYMENT, DELIVERY, GUARANTEE), home_read=True)])
    assert [next(watch.store().targets()).home_due for _ in range(7)] == [False] * 6 + [True]


def test_an_outcome_is_found_only_among_the_checks_since_a_time(watch, archive):
    nights = []
    for outcome in (Outcome.TIMEOUT, Outcome.BLOCKED, Outcome.TIMEOUT):
        nights.append(watch.when + timedelta(hours=12))
        watch.fails(outcome)
    with archive.read() as session:
        found = [had_outcome_since(session, watch.document.id, Outcome.BLOCKED, since) for since in nights]
    assert found == [True, True, False]
