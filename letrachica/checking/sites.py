"""Finding and fetching one site's terms with the crawler, and keeping nothing."""

from urllib.parse import urljoin, urlsplit

from crawler.connectivity import ensure_online
from crawler.options import CrawlOptions
from domain.errors import LetraChicaError, UnreadableDocument
from domain.kinds import TERMS
from domain.merchants import web_address
from domain.outcomes import Outcome
from domain.visits import FoundBy, KnownDocument, Location, Reading, Target
from letrachica.subprocesses import Tell, call_in_subprocess


class SiteNotRead(UnreadableDocument):
    """The address is valid, but no terms could be read from it."""

    exit_status = 1


def fetch_terms(address: str, options: CrawlOptions, selector: str | None = None) -> Reading:
    """The terms at this address or, if it is any other page of a site, those that the crawler finds from it."""
    url = web_address(address)
    parts = urlsplit(url)
    ensure_online([parts.hostname or ""], options)
    # As a known address it is read first, and the search begins only if it does not hold the terms.
    location = Location(url, FoundBy.LINK) if parts.path != "/" or parts.query or selector else None
    known = KnownDocument(TERMS, location, selector)
    reading = call_in_subprocess(_visit, Target(0, url, url, (known,), home_due=False, terms_only=True), options)
    if reading.outcome is not None:
        failure = UnreadableDocument if reading.outcome is Outcome.REFUSED_ADDRESS else SiteNotRead
        is_inner_page = reading.outcome is Outcome.NOT_FOUND and parts.path != "/"
        advice = f"; try the home page, {urljoin(url, '/')}" if is_inner_page else ""
        raise failure(reading.outcome, f"{address}: {reading.outcome}: {reading.detail}{advice}")
    return reading


def _visit(_: Tell, target: Target, options: CrawlOptions) -> Reading:
    from crawler.run import crawl
    from crawler.store import MemoryCrawlStore

    store = MemoryCrawlStore([target])
    if not crawl(store, options):
        raise LetraChicaError("the crawl was stopped")
    return store.visits[0].readings[0]
