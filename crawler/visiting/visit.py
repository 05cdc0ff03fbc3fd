"""A whole visit: the terms, then the other documents. Whatever goes wrong, it ends in a Visit."""

from contextlib import suppress
from dataclasses import replace

from crawler.failures import NotRead
from crawler.locating.addresses import is_signed
from crawler.network.answers import same_address
from crawler.network.fetcher import Fetcher
from crawler.visiting.checking import Checker, at_a_new_address, failed
from crawler.visiting.documents import ELSEWHERE, SHUT_DOWN, Document, Same
from crawler.visiting.home import Home
from crawler.visiting.policies import Policies
from crawler.visiting.search import Found, Search
from crawler.visiting.tools import Tools
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.visits import KnownDocument, Location, Reading, Target, Visit

# While the home page still links a dead address, the fault is probably passing, and another text found elsewhere
# would be a false alarm. After this many checks it is believed.
CHECKS_TO_GIVE_UP_A_LINK = 3
_DEAD = {*ELSEWHERE, Outcome.TOO_MANY_REDIRECTS, Outcome.REFUSED_ADDRESS}
_HOST_MAY_HAVE_CHANGED = {Outcome.UNREACHABLE, Outcome.OTHER_COUNTRY, *SHUT_DOWN}
# The other documents are then left alone. A short policy seldom shows which country it is for.
_SITE_IS_SHUT = {Outcome.BLOCKED, Outcome.BACKED_OFF, Outcome.OTHER_COUNTRY, *SHUT_DOWN}


class Visitor:
    def __init__(self, tools: Tools, fetcher: Fetcher, target: Target) -> None:
        self._tools, self._fetcher, self._target = tools, fetcher, target
        self._home = Home(tools, fetcher, target.home_url)
        self._checker = Checker(tools, fetcher, self._home, thorough=target.home_due)
        self._terms: Document | Same | None = None

    async def visit(self) -> Visit:
        documents = self._target.documents
        known = next((one for one in documents if one.kind == TERMS and not one.key), KnownDocument(TERMS))
        others = [one for one in documents if one is not known]
        terms = await self._checker.guarded(known, self._check_terms(known))
        readings, finished = [], True
        if terms.outcome in _SITE_IS_SHUT:
            readings = [Reading(one.kind, terms.outcome, terms.detail, key=one.key) for one in others if one.location]
        elif not self._target.terms_only:
            location, read = terms.location or known.location, self._terms
            wordings = {known.wording_hash, read.wording_hash if isinstance(read, Document) else None}
            address, pages = location.url if location else None, read.pages if read else ()
            policies = Policies(self._checker, others, address, pages, wordings)
            readings, finished = await policies.check(), policies.finished
        home = self._home
        return Visit(
            self._target.merchant_id,
            (terms, *readings),
            home_read=home.was_read and finished and (self._target.home_due or not known.location),
            retry_after=self._fetcher.retry_after,
            home_ended_at=home.ended_at,
        )

    async def _check_terms(self, known: KnownDocument) -> Reading:
        search = Search(self._tools, self._fetcher, self._home, at_a_new_address(known))
        try:
            location, self._terms = await self._locate_and_read(known, search)
        except NotRead as failure:
            reading = failed(known, failure)
            if known.location is None:
                # With the forbidden address stored, later nights only ask robots.txt.
                return replace(reading, location=search.forbidden if failure.outcome is Outcome.ROBOTS else None)
            return replace(reading, linked=search.known_is_linked) if reading.gone and search.has_ended else reading
        return await self._checker.reading(known, location, self._terms)

    async def _locate_and_read(self, known: KnownDocument, search: Search) -> tuple[Location, Document | Same]:
        location = known.location
        if location is None:
            found = await search.find()
            return found.location, found.document
        try:
            read = await self._checker.read_known(known, location)
        except NotRead as failure:
            if not location.pinned and (elsewhere := await self._relocate(known, location, search, failure)):
                return elsewhere.location, elsewhere.document
            shut = self._home.failure
            raise (shut if shut and shut.outcome in SHUT_DOWN else failure) from None
        if self._target.home_due:
            await self._home.look()
            if not location.pinned:
                if (shut := self._home.failure) and shut.outcome is Outcome.PARKED:
                    raise shut  # a file kept on another host outlives the shop
                with suppress(NotRead):
                    newer = await search.find_newer()
                    if newer and not same_address(newer.location.url, read.address):
                        return newer.location, newer.document
        return location if location.pinned else replace(location, url=read.address), read

    async def _relocate(
        self, known: KnownDocument, location: Location, search: Search, failure: NotRead
    ) -> Found | None:
        if failure.outcome is Outcome.BACKED_OFF:
            return None
        with suppress(NotRead):
            never_read = not known.wording_hash and failure.outcome is Outcome.ROBOTS
            if failure.outcome in _DEAD or (never_read and self._target.home_due):
                found = await search.find()
                given_up = known.last_outcome is failure.outcome and known.streak + 1 >= CHECKS_TO_GIVE_UP_A_LINK
                if not search.known_is_linked or given_up or known.wording_hash in (None, found.document.wording_hash):
                    return found
            elif self._target.home_due or failure.outcome in _HOST_MAY_HAVE_CHANGED or is_signed(location.url):
                # The old host may be gone, or the old link expired, while the home page has a new one.
                return await search.find_newer()
        return None
