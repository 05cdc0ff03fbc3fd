"""Dated copies give the same history in any order."""

import sqlite3
import time
from contextlib import closing
from datetime import date, timedelta
from itertools import count

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sqlalchemy import event, func, select

from analysis.diff import compare
from crawler.parsing.pool import ParserPool
from domain.versions import Source
from letrachica.history import reextraction, work
from letrachica.history.retracting import retract_versions
from letrachica.history.timeline import Timeline
from letrachica.progress import QUIET
from storage.archive import Archive
from storage.models import ChangeRow, DocumentRow, VersionRow
from storage.queries.redlines import redline
from storage.sightings import cited_version, copies_of, dated_copies
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, START, Watch, terms_page

SHORTER = GUARANTEE.replace("6 meses", "3 meses")
A, B = (PAYMENT, DELIVERY, GUARANTEE), (PAYMENT, DELIVERY, SHORTER)
WORDINGS = (A, B, (DELIVERY, SHORTER, NO_LIABILITY), (f"{PAYMENT} {DELIVERY}", GUARANTEE, NO_LIABILITY))
NUMBERS = count()
AROUND_REFORMS = [
    (date.fromisoformat(day) - START.date()).days
    for day in ("2021-03-01", "2021-09-01", "2022-02-01", "2022-05-01", "2022-09-01", "2023-03-01")
]


def add(watch, day, paragraphs, source=Source.FILE):
    page = terms_page(*paragraphs, fetched_at=START + timedelta(days=day))
    return Timeline(watch.archive, watch.document.id, source).add(page)


def history(watch):
    """All that is said of the versions, without the numbers of rows, which depend on the order."""
    places, lineages = {version.id: place for place, version in enumerate(watch.versions)}, {}
    with watch.archive.read() as session:
        copies = [
            (c.at, c.source, places[c.version_id], not c.sighting_id) for c in copies_of(session, watch.document.id)
        ]
        changes = select(ChangeRow.kind, ChangeRow.material, ChangeRow.before, ChangeRow.after).order_by(
            ChangeRow.position
        )
        versions = [
            (
                (v.wording_hash, places.get(v.previous_id), v.material, v.technical, v.cause),
                (v.last_seen_before, v.valid_until, v.id == watch.document.current_version_id),
                session.execute(changes.filter_by(version_id=v.id)).all(),
                [lineages.setdefault(clause.lineage, len(lineages)) for clause in watch.clauses(v)],
            )
            for v in watch.versions
        ]
    return copies, versions


@pytest.fixture(scope="module")
def one_archive(tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("orders") / "archive.db") as archive:
        yield archive


COPY = st.tuples(st.sampled_from(WORDINGS), st.sampled_from([Source.FILE, Source.FILE, Source.OPEN_TERMS_ARCHIVE]))


@pytest.mark.parametrize("days", [range(6), AROUND_REFORMS], ids=["one law", "three laws"])
@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(COPY, min_size=3, max_size=6).flatmap(lambda copies: st.permutations(list(enumerate(copies)))))
@example([(0, (A, Source.FILE)), (2, (A, Source.FILE)), (1, (B, Source.FILE))])
def test_any_order_of_the_same_copies_gives_the_same_history(one_archive, days, copies):
    histories = []
    for order in (sorted(copies), copies):
        watch = Watch(one_archive, "Pudú", f"https://{next(NUMBERS)}.example/")
        for day, (paragraphs, source) in order:
            add(watch, days[day], paragraphs, source)
        histories.append(history(watch))
    assert histories[0] == histories[1]
    assert len(histories[0][0]) == len(copies)


@pytest.mark.parametrize("order", [(0, 1, 3, 4), (4, 3, 1, 0), (0, 4, 3, 1)])
def test_a_text_seen_again_after_a_reform_is_judged_anew_and_is_no_change(archive, order):
    watch, job = Watch(archive), work.Work()
    for place in order:
        add(watch, AROUND_REFORMS[place], B)
    assert [(f"{v.fetched_at:%Y-%m}", v.cause, v.material) for v in watch.versions] == [
        ("2021-03", None, False),
        ("2022-05", "reform", False),
    ]

    def retract_the_first(session):
        document, first = session.get(DocumentRow, watch.document.id), session.get(VersionRow, watch.versions[0].id)
        retract_versions(session, document, [first], "a mistake", job)

    job.write(archive, retract_the_first)
    assert not watch.versions


def test_a_reform_between_two_versions_does_not_make_an_edit_ours(archive):
    watch = Watch(archive)
    for place, paragraphs in ((0, B), (3, B), (4, A)):
        add(watch, AROUND_REFORMS[place], paragraphs)
    first, _, last = (version.public_id for version in watch.versions)
    with archive.read() as session:
        assert not redline(session, first, last, compare=compare).technical


def test_a_copy_loads_only_the_versions_beside_it(archive):
    watch, loaded = Watch(archive), set()
    for day in range(5):
        add(watch, day, WORDINGS[day % 2])

    def note(version, _context):
        loaded.add(version.fetched_at)

    event.listen(VersionRow, "load", note)
    try:
        add(watch, 5, B)
    finally:
        event.remove(VersionRow, "load", note)
    *_, before, last = watch.versions
    assert loaded == {before.fetched_at}
    assert (last.previous_id, before.valid_until) == (before.id, last.fetched_at)


def test_a_cited_version_keeps_its_id_through_earlier_copies(archive):
    watch = Watch(archive)
    cited = add(watch, 9, A).version.public_id
    first = add(watch, 1, A).version.public_id
    with archive.read() as session:
        assert (len(watch.versions), cited_version(session, cited)) == (1, first)
        assert session.scalar(select(func.count()).select_from(dated_copies())) == 2
    add(watch, 5, B)
    assert (watch.versions[-1].public_id, watch.versions[-1].material, add(watch, 9, A)) == (cited, True, None)


def test_a_copy_between_two_nights_does_not_displace_what_they_read(archive):
    watch = Watch(archive)
    for _ in range(3):
        watch.sees(*A, days=10)
    add(watch, 15, B)
    assert [(v.source, (v.fetched_at - START).days, v.material) for v in watch.versions][1:] == [
        ("file", 15, False),
        ("crawl", 20, False),
    ]
    assert watch.sees(*A) == "unchanged"


def test_a_translated_copy_is_no_change_by_the_merchant(archive):
    watch = Watch(archive)
    english = [
        f"You agree that we are not liable for the {thing}, and that these terms apply to it." for thing in "abcd"
    ]
    add(watch, 2, english), add(watch, 1, A)
    assert [(version.material, version.cause) for version in watch.versions] == [(False, None), (False, "unrelated")]


def test_an_earlier_copy_is_compared_only_with_its_neighbours(archive, monkeypatch):
    watch, pairs, compare = Watch(archive), set(), work.Work.compare
    for day in range(10, 20):
        add(watch, day, (PAYMENT, DELIVERY, GUARANTEE.replace("6", str(day))))
    monkeypatch.setattr(work.Work, "compare", lambda self, *pair: pairs.add(pair) or compare(self, *pair))
    add(watch, 1, (NO_LIABILITY, *A))
    assert len(pairs) == 1
    assert len({watch.clauses(version)[-1].lineage for version in watch.versions}) == 1


def test_a_newer_extractor_hides_no_change_between_copies(archive, monkeypatch):
    watch = Watch(archive)
    add(watch, 1, A), add(watch, 9, (*A[:2], NO_LIABILITY))
    monkeypatch.setattr(work, "EXTRACTOR_VERSION", "next")
    add(watch, 5, B)
    assert [version.material for version in watch.versions] == [False, True, True]


def test_a_reextraction_with_the_same_wording_makes_no_version(archive, monkeypatch):
    watch = Watch(archive)
    watch.sees(*A)
    for module in (work, reextraction):
        monkeypatch.setattr(module, "EXTRACTOR_VERSION", "next")
    reextraction.reextract(archive, QUIET)
    assert (len(watch.versions), watch.sees(*B)) == (1, "changed")


def endless(*_):
    time.sleep(60)


def test_an_endless_comparison_costs_only_its_page_and_never_holds_the_lock(archive, monkeypatch):
    watch, other, free = Watch(archive), Watch(archive, "Otra", "https://otra.example/"), []
    watch.sees(*A)
    add(other, 1, A)

    def wait(jobs):
        with closing(sqlite3.connect(archive.path, timeout=0)) as connection:
            free.append(connection.execute("BEGIN IMMEDIATE") is not None)
        return [job.exception() for job in jobs]

    with ParserPool(seconds=0.5) as hasty:
        submit = work.shared_pool().submit
        monkeypatch.setattr(work, "compare", endless)
        monkeypatch.setattr(work, "wait", wait)
        monkeypatch.setattr(
            work.shared_pool(), "submit", lambda job: (hasty.submit if job.func is endless else submit)(job)
        )
        hints = watch.document.hints
        assert (watch.sees(*B), watch.document.hints) == ("timeout", hints)
        assert add(other, 2, B).result.outcome == "timeout"
    assert free and len(watch.versions) == len(other.versions) == 1


def test_files_of_one_day_show_no_change_and_their_order_decides_nothing(archive):
    stories = set()
    for order in (WORDINGS[:3], WORDINGS[2::-1], (B, A, WORDINGS[2])):
        watch = Watch(archive, "Pudú", f"https://{next(NUMBERS)}.example/")
        for paragraphs in order:
            add(watch, 1, paragraphs)
        assert [(v.cause, v.material) for v in watch.versions][1:] == [("same-day", False)] * 2
        stories.add(tuple(version.wording_hash for version in watch.versions))
    assert len(stories) == 1
