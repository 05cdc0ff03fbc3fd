"""Nothing that an operator does to a merchant may look like the merchant's change."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import event

from domain.kinds import TERMS
from domain.merchants import Merchant, Origin
from domain.outcomes import Outcome
from letrachica.history import reextraction
from letrachica.merchants import editing
from letrachica.nightly.selection import Candidate, enrol
from letrachica.progress import QUIET
from letrachica.settings import load_settings
from storage.documents import document_of, pin
from storage.merchants import all_merchants
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, Watch
from tests.support.web import CLAUSES

LEGAL = "https://pudu.example/legal"


@pytest.fixture
def watch(archive):
    watch = Watch(archive)
    watch.sees(PAYMENT, DELIVERY, GUARANTEE)
    return watch


def pinned(watch, url):
    with watch.archive.write() as session:
        pin(session, document_of(session, watch.id, TERMS), url, watch.when + timedelta(hours=1))


def test_dropping_a_pin_is_not_the_merchants_change(watch):
    pinned(watch, LEGAL)
    assert watch.sees(NO_LIABILITY, url=LEGAL) == "new"
    pinned(watch, None)
    assert watch.sees(PAYMENT, DELIVERY, GUARANTEE) == "new"
    pinned(watch, LEGAL)
    assert watch.sees(NO_LIABILITY, url=LEGAL) == "new"
    assert not any(version.material for version in watch.versions)


def test_a_rewrite_at_an_address_pinned_long_ago_is_a_change(watch):
    pinned(watch, LEGAL)
    assert watch.sees(PAYMENT, DELIVERY, GUARANTEE, url=LEGAL) == "unchanged"
    assert watch.sees(*(text for _, text in CLAUSES), url=LEGAL) == "changed"


def test_a_selector_set_during_the_visit_is_still_applied_as_technical(watch, database):
    store = watch.store()
    assert list(store.targets())
    editing.pin_document(load_settings(db=database), "electro-pudu", selector="main p:last-child")
    store.record([watch.visit(PAYMENT, DELIVERY, GUARANTEE)])
    reextraction.reextract(watch.archive, QUIET)
    assert watch.sees(GUARANTEE) == "unchanged"
    assert [version.technical for version in watch.versions] == [False, True]


def test_a_merchant_that_was_moved_is_tried_at_once(watch, database):
    for _ in range(5):
        watch.fails(Outcome.UNREACHABLE)
    assert not list(watch.store().targets())
    editing.move_merchant(load_settings(db=database), "electro-pudu", "nuevo.example")
    assert list(watch.store().targets())


def test_a_list_without_names_keeps_the_known_name(watch, archive):
    enrol(archive, [Candidate(Merchant("pudu.example", "https://pudu.example/"), Origin.LIST)])
    assert Merchant("Electro Pudú", "https://pudu.example/", "electronics") == stored(archive)[0][3]


def test_many_merchants_of_one_name_cost_few_queries_each(archive):
    statements = []
    event.listen(archive.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    first = Candidate(Merchant("Tienda", ""), Origin.LIST)
    enrol(archive, [replace(first, merchant=Merchant("Tienda", f"https://{n}.example/")) for n in range(100)])
    assert len(statements) < 25 * 100
    assert [row[1] for row in stored(archive)] == ["tienda", *(f"tienda-{n}" for n in range(2, 101))]


def stored(archive):
    with archive.read() as session:
        return all_merchants(session)
