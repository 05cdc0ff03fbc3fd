from datetime import timedelta

import pytest
from sqlalchemy import select, update

from analysis.diff import compare
from crawler.extraction import extract
from domain.errors import ArchiveError
from domain.kinds import TERMS
from domain.text import normal_hash
from domain.versions import NewVersion, Source
from letrachica.history.timeline import Timeline
from letrachica.reviewing import corrections
from storage.documents import document_of
from storage.models import ReviewRow, SnapshotRow
from storage.snapshots import pages_of
from storage.versions import add_version
from tests.support.history import settings_of
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, START, Watch, terms_page

SHORTER = GUARANTEE.replace("6 meses", "3 meses")


@pytest.fixture
def watch(archive):
    return Watch(archive)


def add(watch, day, *paragraphs, headers=None, **more):
    pages = (terms_page(*paragraphs, fetched_at=START + timedelta(days=day), headers=headers or {}),)
    with watch.archive.write() as session:
        document = document_of(session, watch.id, TERMS)
        return add_version(session, document, NewVersion(pages, extract(pages), "test", **more), compare)


def lineages(watch):
    """Numbered in the order in which they first appear: only which clauses share one has a meaning."""
    numbers = {}
    return [[numbers.setdefault(c.lineage, len(numbers)) for c in watch.clauses(version)] for version in watch.versions]


def test_lineage_follows_edits_and_moves_and_is_never_reused(watch):
    add(watch, 0, PAYMENT, GUARANTEE, DELIVERY)
    add(watch, 1, SHORTER, PAYMENT)
    add(watch, 2, SHORTER, PAYMENT, NO_LIABILITY)
    assert lineages(watch) == [[0, 1, 2], [1, 0], [1, 0, 3]]


def test_older_versions_slot_in(watch):
    newest = add(watch, 9, PAYMENT, SHORTER, source=Source.FILE)
    add(watch, 1, DELIVERY, PAYMENT, GUARANTEE, source=Source.FILE)
    add(watch, 5, PAYMENT, GUARANTEE, source=Source.FILE)
    assert lineages(watch) == [[0, 1, 2], [1, 2], [1, 2]]
    assert [version.material for version in watch.versions] == [False, True, True]
    assert (watch.document.current_version_id, watch.versions[-1].public_id) == (newest.id, newest.public_id)


def test_the_seam_is_technical_and_an_import_hides_no_crawled_change(watch):
    add(watch, 10, PAYMENT, GUARANTEE)
    add(watch, 20, PAYMENT, SHORTER)
    add(watch, 1, DELIVERY, GUARANTEE, source=Source.FILE)
    add(watch, 15, DELIVERY, GUARANTEE, source=Source.WARC)
    marks = [(version.technical, version.material) for version in watch.versions]
    assert marks == [(False, False), (True, False), (True, False), (False, True)]


def test_a_review_follows_its_evidence_through_a_new_cut_but_not_through_an_edit(watch, archive):
    add(watch, 0, PAYMENT, f"{DELIVERY} {NO_LIABILITY}")
    with archive.write() as session:
        review = {"category": "liability-limit", "decision": "dismiss", "evidence": NO_LIABILITY, "reviewed_at": START}
        session.add(ReviewRow(merchant_id=watch.id, normal_hash=normal_hash(f"{DELIVERY} {NO_LIABILITY}"), **review))
    add(watch, 0, PAYMENT, DELIVERY, NO_LIABILITY, reextracted=True)
    add(watch, 1, PAYMENT, DELIVERY, NO_LIABILITY.replace("en ningún caso", "jamás"))
    with archive.read() as session:
        reviewed = session.scalars(select(ReviewRow.normal_hash).order_by(ReviewRow.id)).all()
    assert reviewed[1:] == [normal_hash(NO_LIABILITY)]


def test_evidence_comes_back_whole_without_cookies_and_damage_is_noticed(watch, archive):
    version = add(watch, 0, PAYMENT, headers={"ETag": "a\x00", "Set-Cookie": "session=1"})
    with archive.write() as session:
        (page,) = pages_of(session, version.id)
        assert page == terms_page(PAYMENT, fetched_at=START, headers={"ETag": "a\x00"})
        session.execute(update(SnapshotRow).values(body=b"damaged"))
        with pytest.raises(ArchiveError, match="damaged"):
            pages_of(session, version.id)


def test_the_parts_of_a_split_clause_go_their_own_ways_when_a_version_comes_between(watch):
    add(watch, 0, f"{PAYMENT} {DELIVERY}", GUARANTEE)
    add(watch, 5, PAYMENT, DELIVERY, GUARANTEE)
    add(watch, 9, PAYMENT, DELIVERY.replace("5", "9"), GUARANTEE)
    assert lineages(watch) == [[0, 1], [0, 0, 1], [0, 0, 1]]
    add(watch, 3, PAYMENT, GUARANTEE)
    assert lineages(watch) == [[0, 1], [0, 1], [0, 2, 1], [0, 2, 1]]


def test_sightings_retraction_and_its_undoing(watch, archive):
    """The whole path, on each database."""
    for text in (GUARANTEE, SHORTER, SHORTER):
        watch.sees(PAYMENT, DELIVERY, text)
    timeline = Timeline(archive, watch.document.id, Source.FILE)
    for day, text in ((-1, GUARANTEE), (-9, GUARANTEE), (-5, NO_LIABILITY)):
        timeline.add(terms_page(PAYMENT, DELIVERY, text, fetched_at=START + timedelta(days=day)))
    before = [(version.public_id, version.material) for version in watch.versions]
    assert [material for _, material in before] == [False, True, True, False, True]
    highest = max(version.id for version in watch.versions)
    for place in (1, 4):
        corrections.retract(settings_of(archive), before[place][0], "mal leída")
    assert [version.public_id for version in watch.versions] == [before[0][0], before[3][0]]
    assert watch.document.last_outcome == "not-terms"
    for place in (4, 1):
        corrections.accept(settings_of(archive), before[place][0])
    assert [(version.public_id, version.material) for version in watch.versions] == before
    assert (watch.document.last_outcome, watch.versions[-1].id > highest) == ("unchanged", True)
