"""Real crawls of loopback shops, night after night, with the least memory that an archive would keep."""

from dataclasses import replace
from pathlib import Path

from crawler.options import CrawlOptions
from crawler.run import crawl
from crawler.store import MemoryCrawlStore
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.text import wording_hash
from domain.visits import FoundBy, KnownDocument, Location, Target

CHECKOUT = Path(__file__).parents[2]
OPTIONS = CrawlOptions(network="loopback", browser="never", delay=0)


def no_lookups(host, *_):
    raise AssertionError(f"{host} was looked up")


def target(url, pin=None):
    documents = (KnownDocument(TERMS, Location(pin, FoundBy.PINNED)),) if pin else ()
    return Target(0, "Tienda Quillay", url, documents, home_due=not pin)


def night(*targets, resolve=no_lookups, **options):
    """One visit for each target, in the same order."""
    store = MemoryCrawlStore([replace(one, merchant_id=number) for number, one in enumerate(targets)])
    assert crawl(store, replace(OPTIONS, **options), resolve)
    visits = sorted(store.visits, key=lambda visit: visit.merchant_id)
    assert [visit.merchant_id for visit in visits] == list(range(len(targets)))
    assert all(visit.readings[0].kind == TERMS for visit in visits)
    return list(map(_judged, visits, targets))


def _judged(visit, target):
    """The visit with the outcomes that the archive would give to its texts."""
    stored = {(document.kind, document.key) for document in target.documents if document.wording_hash}
    readings = [
        replace(one, outcome=one.outcome or (Outcome.CHANGED if (one.kind, one.key) in stored else Outcome.NEW))
        for one in visit.readings
    ]
    return replace(visit, readings=tuple(readings))


class Watched:
    """A shop, and what is known of it."""

    def __init__(self, shop, pin=None, **options):
        self.shop, self.options = shop, options
        self.target = target(shop.url, pin and shop.url + pin)

    def check(self, home_due=False, **options):
        """The night's reading of the terms. The shop's log then holds that night's requests alone."""
        self.shop.seen.clear()
        [self.visit] = night(replace(self.target, home_due=home_due), **{**self.options, **options})
        known = {(document.kind, document.key): document for document in self.target.documents}
        for reading in self.visit.readings:
            place = reading.kind, reading.key
            known[place] = _after(known.get(place, KnownDocument(reading.kind, key=reading.key)), reading)
        self.target = replace(self.target, documents=tuple(known.values()))
        return self.visit.readings[0]


def text_of(reading):
    assert reading.extraction, (reading.outcome, reading.detail)
    return " ".join(clause.text for clause in reading.extraction.clauses)


def _after(known, reading):
    known = replace(
        known,
        location=reading.location or known.location,
        hints=reading.hints or known.hints,
        last_outcome=reading.outcome,
        streak=known.streak + 1 if reading.outcome is known.last_outcome else 1,
    )
    if read := reading.extraction:
        return replace(known, wording_hash=wording_hash(read.clauses), length=read.length)
    return known
