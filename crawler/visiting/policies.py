"""A merchant's documents beside its general terms: checking the known ones, and following links to new ones."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from crawler.failures import NotRead, OutOfTime
from crawler.locating import Candidate, confirm
from crawler.locating.addresses import is_signed
from crawler.locating.countries import CHILE, country_of
from crawler.locating.keywords import PROMOTIONS
from crawler.locating.policies import PolicyLinks, policy_links
from crawler.locating.ranking import HELP_HUB
from crawler.network.answers import same_address
from crawler.visiting.checking import Checker, failed
from crawler.visiting.documents import ELSEWHERE, Document
from crawler.visiting.reader import Reader, is_modal
from domain.documents import Page
from domain.kinds import KINDS, TERMS
from domain.outcomes import Outcome
from domain.visits import FoundBy, KnownDocument, Location, Reading

MOST_OF_A_KIND = 3  # linked at one time
MOST_DOCUMENTS = 20  # of one merchant, with those that still answer and are no longer linked
_TRIES_OF_A_KIND = 5
_KEY_LENGTH = 8
_TOLD_ANYWAY = {Outcome.ROBOTS, Outcome.SCANNED_PDF}  # the document is there, and we cannot read it


class Policies:
    """Checks and finds a merchant's other documents.

    `terms` is the general terms' address and `terms_pages` what was fetched of them tonight, if they were read.
    """

    def __init__(
        self,
        checker: Checker,
        known: Sequence[KnownDocument],
        terms: str | None,
        terms_pages: Sequence[Page],
        wordings: set[str | None],
    ) -> None:
        self._checker, self._home, self._parsers = checker, checker.home, checker.tools.parsers
        self._known, self._terms, self._terms_pages = list(known), terms, terms_pages
        self._wordings = wordings | {document.wording_hash for document in known}
        self._readings: dict[tuple[str, str], Reading] = {}
        self._taken = [*filter(None, [terms]), *(page.url for page in terms_pages)]
        self._linked: list[str] = []
        self.finished = True  # False if the search for new ones was cut short

    async def check(self) -> list[Reading]:
        for known in self._known:
            if known.location:
                self._taken.append(known.location.url)
                self._keep(await self._checker.guarded(known, self._check_known(known, known.location)))
        if any(self._has_died(known) for known in self._known):
            await self._home.look()
        if self._home.views and not self._home.sent_abroad:
            try:
                await self._follow_links()
            except NotRead:
                self.finished = False
        return list(self._readings.values())

    async def _check_known(self, known: KnownDocument, location: Location) -> Reading:
        read = await self._checker.read_known(known, location)
        self._taken += [read.address, *(page.url for page in read.pages)]
        if isinstance(read, Document) and read.wording_hash != known.wording_hash:
            if read.wording_hash in self._wordings and read.redirects and not location.pinned:
                raise NotRead(Outcome.NOT_TERMS, f"{location.url} now leads to another of the merchant's documents")
            self._wordings.add(read.wording_hash)
        location = location if location.pinned else replace(location, url=read.address)
        return await self._checker.reading(known, location, read)

    async def _follow_links(self) -> None:
        sources, saw_all = await self._link_sources()
        self._linked = [url for _, source in sources for url in source.addresses]
        for kind in KINDS:
            if kind != TERMS:
                await self._follow_kind(kind, [(by, link) for by, source in sources for link in source.by_kind[kind]])
        for known in self._known:
            if reading := self._readings.get((known.kind, known.key)):
                self._keep(replace(reading, linked=self._is_linked(known) or (False if saw_all else None)))

    async def _link_sources(self) -> tuple[list[tuple[FoundBy, PolicyLinks]], bool]:
        """The links of the home page, the terms and the legal index; and whether all of those were seen."""
        sources = [(FoundBy.LINK, view.survey.policies) for view in self._home.views]
        pages, saw_all = list(self._terms_pages), True
        legal_hubs = [hub.url for view in self._home.views for hub in view.survey.hubs if hub.score > HELP_HUB][:1]
        terms = [self._terms] if self._terms and not pages and not is_modal(self._terms) else []
        for url in (*terms, *(hub for hub in legal_hubs if not self._is_taken(hub))):
            try:
                pages.append((await self._checker.fetcher.get(url)).page)
            except NotRead as failure:
                saw_all &= failure.outcome in (*ELSEWHERE, Outcome.ROBOTS)
        return sources + [(FoundBy.HUB, await self._parsers.run(policy_links, page)) for page in pages], saw_all

    async def _follow_kind(self, kind: str, leads: list[tuple[FoundBy, Candidate]]) -> None:
        found: list[tuple[Location, Document | NotRead]] = []
        own = [known for known in self._known if known.kind == kind]
        tries = _TRIES_OF_A_KIND
        while leads and tries and len(found) + sum(map(self._is_linked, own)) < MOST_OF_A_KIND:
            found_by, link = leads.pop(0)
            if self._is_taken(link.url) or country_of(link.url) not in (None, CHILE, country_of(self._terms or "")):
                continue
            self._taken.append(link.url)
            tries -= 1
            try:
                document = await Reader(self._checker.tools, self._checker.fetcher, KnownDocument(kind)).read(link.url)
                confidence = await self._parsers.run(confirm, link, document.extraction, kind)
            except NotRead as failure:
                if isinstance(failure, OutOfTime) or failure.outcome is Outcome.BACKED_OFF:
                    raise
                if failure.outcome in _TOLD_ANYWAY:
                    found.append((Location(link.url, found_by, link.score), failure))
                elif failure.outcome is Outcome.NOT_TERMS:
                    leads += await self._listed_at(link.url, kind)
                continue
            self._linked.append(document.address)
            is_known = document.address != link.url and self._is_taken(document.address)
            self._taken += [document.address, *(page.url for page in document.pages)]
            if confidence and not is_known:
                found.append((Location(document.address, found_by, confidence), document))
        for location, read in found:
            await self._adopt(kind, location, read, is_alone=len(found) == 1)

    async def _listed_at(self, url: str, kind: str) -> list[tuple[FoundBy, Candidate]]:
        """Return the documents of this kind that an index page links, as a list of promotions does."""
        with suppress(NotRead):
            listed = await self._parsers.run(policy_links, (await self._checker.fetcher.get(url)).page)
            self._linked += listed.addresses
            return [(FoundBy.HUB, link) for link in listed.by_kind[kind]]
        return []

    async def _adopt(self, kind: str, location: Location, read: Document | NotRead, *, is_alone: bool) -> None:
        """Take what a link led to as a known document that has moved, or as a new one."""
        known = self._moved_document(kind, location, read, is_alone) if isinstance(read, Document) else None
        if known is None:
            # Some shops keep several on one page, whose every change would then be told twice.
            is_a_copy = isinstance(read, Document) and read.wording_hash in self._wordings
            if is_a_copy or sum(not reading.gone for reading in self._readings.values()) + 1 >= MOST_DOCUMENTS:
                return
            known = self._new_document(kind, location)
        if isinstance(read, NotRead):
            self._keep(replace(failed(known, read), location=location))
        else:
            self._wordings.add(read.wording_hash)
            self._keep(await self._checker.guarded(known, self._checker.reading(known, location, read)))

    def _moved_document(self, kind: str, location: Location, read: Document, is_alone: bool) -> KnownDocument | None:
        """Return the known document that has moved to this location, or None.

        Two texts are compared only if they are surely one document: otherwise the difference would be invented.
        """
        own = [known for known in self._known if known.kind == kind and known.location]
        for known in own:
            assert known.location
            if known.location.pinned or self._is_linked(known):
                continue
            same_file = same_address(known.location.url.partition("?")[0], location.url.partition("?")[0])
            gave_way = self._has_died(known) or known.location.found_by is location.found_by
            replaces_it = gave_way and is_alone and len(own) == 1 and kind != PROMOTIONS
            if known.wording_hash == read.wording_hash or (same_file and is_signed(location.url)) or replaces_it:
                return known
        return None

    def _new_document(self, kind: str, location: Location) -> KnownDocument:
        keys = {known.key for known in self._known if known.kind == kind and known.location}
        key = hashlib.sha256(location.url.encode()).hexdigest()[:_KEY_LENGTH] if "" in keys else ""
        self._known.append(KnownDocument(kind, location, key=key))
        return KnownDocument(kind, key=key)

    def _has_died(self, known: KnownDocument) -> bool:
        reading = self._readings.get((known.kind, known.key))
        if reading is None or reading.was_read or known.location is None or not known.wording_hash:
            return False
        return reading.outcome in ELSEWHERE or (reading.outcome is Outcome.BLOCKED and is_signed(known.location.url))

    def _is_linked(self, known: KnownDocument) -> bool:
        reading = self._readings.get((known.kind, known.key))
        locations = [one for one in (known.location, reading.location if reading else None) if one]
        return any(same_address(url, location.url) for location in locations for url in self._linked)

    def _is_taken(self, url: str) -> bool:
        return any(same_address(url, taken) for taken in self._taken)

    def _keep(self, reading: Reading) -> None:
        self._readings[reading.kind, reading.key] = reading
