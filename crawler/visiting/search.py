"""Looking for the terms' address: the likeliest places first, each confirmed by reading it."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

from crawler.failures import NotRead, OutOfTime
from crawler.locating import ANSWER, Candidate, confirm, sitemap_candidates, usual_paths
from crawler.locating.addresses import listed_folder
from crawler.locating.countries import CHILE, country_of
from crawler.locating.ranking import HELP_HUB
from crawler.locating.sitemaps import best_sitemaps
from crawler.network.answers import parse_address, same_address
from crawler.network.fetcher import Fetcher
from crawler.visiting.documents import ELSEWHERE, Document
from crawler.visiting.home import Home, Surveyed, survey_address
from crawler.visiting.reader import Reader, is_modal, modal_address
from crawler.visiting.tools import Tools
from domain.documents import PageKind
from domain.outcomes import Outcome
from domain.visits import FoundBy, KnownDocument, Location

# Shares of the budget, so that no single source can use it up.
MOST_LINKS = 3  # from one page
MOST_HUBS = 3
MOST_SITEMAPS = 4
MOST_LISTED = 200  # sitemaps in robots.txt; a multinational has one for each country
HUB_STEPS = 2  # help centre, then its legal section
CLEARLY_BETTER = 0.15  # in score; within this, a known address that is still linked keeps its place
GUESS_SCORE = 0.3  # of an address that nothing links
PLATFORM_SCORE = 0.4  # of the address at which the site's own platform keeps the terms
# These say nothing against the site's other pages, where a readable copy may be.
_WORTH_LOOKING_FURTHER = {
    Outcome.ROBOTS,
    Outcome.OTHER_COUNTRY,
    Outcome.PARKED,
    Outcome.REFUSED_ADDRESS,
    Outcome.NEEDS_BROWSER,
    Outcome.BROWSER_FAILED,
    Outcome.SCANNED_PDF,
    Outcome.TOO_MANY_REDIRECTS,
}
_TELLING = {Outcome.OTHER_COUNTRY, Outcome.CLOSED}  # also at an address that was only a guess


@dataclass(frozen=True, slots=True)
class Found:
    location: Location
    document: Document


@dataclass(frozen=True, slots=True)
class _Lead:
    candidate: Candidate
    found_by: FoundBy

    @property
    def sure(self) -> bool:
        return self.candidate.score >= ANSWER


class Search:
    def __init__(self, tools: Tools, fetcher: Fetcher, home: Home, known: KnownDocument) -> None:
        self._tools, self._fetcher, self._home, self._known = tools, fetcher, home, known
        self._reader = Reader(tools, fetcher, known)
        self._budget = tools.options.search_budget
        self._tried: list[str] = []
        self._hubs_left = MOST_HUBS
        self._obstacle: NotRead | None = None  # what kept us from a place where the document probably is
        self._dead_end: NotRead | None = None  # why a link that names the document did not lead to it
        self.known_is_linked = False
        self.has_ended = False  # every place was tried
        self.forbidden: Location | None = None  # where the document probably is, if robots.txt keeps us from it

    async def find(self) -> Found:
        """Search for the document anywhere but at its known address, or raise NotRead with the likeliest reason."""
        if found := await self._follow(only_newer=False):
            return found
        self.has_ended = self._obstacle is None
        detail = f"no {self._known.kind} found from {self._home.url}"
        if self._dead_end:
            detail += f", though a link promises them ({self._dead_end})"
        raise self._obstacle or NotRead(Outcome.NOT_FOUND, detail)

    async def find_newer(self) -> Found | None:
        """A document that the site now links in place of the known one."""
        return await self._follow(only_newer=True)

    async def _follow(self, *, only_newer: bool) -> Found | None:
        async with aclosing(self._leads(only_newer)) as groups:
            async for leads in groups:
                kept = max((lead.candidate.score for lead in leads if self._is_known(lead.candidate.url)), default=0)
                self.known_is_linked |= kept > 0
                for lead in leads[:MOST_LINKS]:
                    if only_newer and (not lead.sure or lead.candidate.score <= kept + CLEARLY_BETTER):
                        break
                    if found := await self._try(lead):
                        return found
                if (only_newer and kept) or self._budget <= 0 or self._is_shut_out():
                    break
        return None

    async def _leads(self, only_newer: bool) -> AsyncGenerator[list[_Lead], None]:
        plain = await self._home.plain()
        async for leads in self._linked_from(plain):
            yield leads
        if rendered := await self._rendered_home():
            async for leads in self._linked_from(rendered):
                yield leads
        for view in self._home.views:
            yield [
                _Lead(Candidate(modal_address(view.page.url, t), t, ANSWER), FoundBy.MODAL) for t in view.survey.modals
            ]
        if only_newer:
            return
        for view in self._home.views:
            yield [lead for lead in self._links(view, FoundBy.LINK) if not lead.sure]
        if plain.survey.kind is PageKind.TERMS:  # the list gave the terms' own address, or the site is one page
            yield [_Lead(Candidate(plain.page.url, "", GUESS_SCORE), FoundBy.LINK)]
        async for leads in self._in_sitemaps(plain):
            yield leads
        for number, url in enumerate(usual_paths(plain.page.url, plain.survey.platform, self._folder(plain))):
            score = PLATFORM_SCORE if plain.survey.platform and not number else GUESS_SCORE
            yield [_Lead(Candidate(url, "", score), FoundBy.USUAL_PATH)]
        if plain.survey.kind is PageKind.SHELL and not rendered and not self._obstacle:
            self._obstacle = NotRead(Outcome.NEEDS_BROWSER, f"{plain.page.url} has no links until its scripts run")

    async def _linked_from(self, view: Surveyed, step: int = 0) -> AsyncIterator[list[_Lead]]:
        links = self._links(view, FoundBy.HUB if step else FoundBy.LINK)
        yield [lead for lead in links if lead.sure or self._is_known(lead.candidate.url)]
        # A "terms" link that led to no terms is often an index of them, and a frameset's links are in its frames.
        indexes = [lead.candidate.url for lead in links if lead.sure and not self._is_known(lead.candidate.url)][:1]
        legal_hubs = [hub.url for hub in view.survey.hubs if hub.score > HELP_HUB]
        framed = view.survey.frames if view.survey.kind is PageKind.SHELL else ()
        for url in (*indexes, *framed, *(hub.url for hub in view.survey.hubs)) if step < HUB_STEPS else ():
            if self._hubs_left and self._spend(f"hub {url}"):
                self._hubs_left -= 1
                try:
                    hub = await survey_address(self._tools, self._fetcher, url)
                except NotRead as failure:
                    self._note(failure, matters=False)
                    is_forbidden = failure.outcome is Outcome.ROBOTS and url in (*indexes, *legal_hubs)
                    self._obstacle = self._obstacle or (failure if is_forbidden else None)
                    continue
                if hub.survey.kind is PageKind.TERMS:
                    yield [_Lead(Candidate(url, "", ANSWER), FoundBy.HUB)]
                async for leads in self._linked_from(hub, step + 1):
                    yield leads

    async def _in_sitemaps(self, home: Surveyed) -> AsyncIterator[list[_Lead]]:
        site = parse_address(home.page.url)
        folder = self._folder(home)
        stated = (await self._fetcher.rules(site)).sitemaps[:MOST_LISTED]
        own = [str(site.with_path(path + "sitemap.xml")) for path in (folder, "/")]
        pending = best_sitemaps(stated, str(site.with_path(folder))) or list(dict.fromkeys(own))
        for _ in range(MOST_SITEMAPS):
            if pending and self._spend(url := pending.pop(0)):
                try:
                    page = (await self._fetcher.get(url)).page
                    listed, children = await self._tools.parsers.run(
                        sitemap_candidates, page, str(site.with_path(folder))
                    )
                except NotRead as failure:
                    self._note(failure, matters=False)
                    continue
                pending[:0] = children
                yield [_Lead(candidate, FoundBy.SITEMAP) for candidate in listed]

    async def _rendered_home(self) -> Surveyed | None:
        try:
            return await self._home.rendered()
        except NotRead as failure:
            self._note(failure, matters=True)
            return None

    async def _try(self, lead: _Lead) -> Found | None:
        url = lead.candidate.url
        if self._is_known(url) or self._is_shut_out() or not self._spend(url):
            return None
        try:
            document = await self._reader.read(url, promising=lead.sure)
            if document.foreign and self._home.sent_abroad:
                raise NotRead(Outcome.OTHER_COUNTRY, f"{url}: {document.foreign.reason}")
        except NotRead as failure:
            is_forbidden = failure.outcome is Outcome.ROBOTS and lead.candidate.score > GUESS_SCORE
            if is_forbidden and not self.forbidden:
                self.forbidden = Location(url, lead.found_by, lead.candidate.score)
            self._note(failure, matters=lead.sure or is_forbidden or failure.outcome in _TELLING)
            return None
        confidence = await self._tools.parsers.run(confirm, lead.candidate, document.extraction, self._known.kind)
        found_by = FoundBy.LINK if is_modal(url) and not is_modal(document.address) else lead.found_by
        return Found(Location(document.address, found_by, confidence), document) if confidence else None

    def _folder(self, home: Surveyed) -> str:
        """The listed folder, or Chile's if the site led us to one."""
        listed, reached = listed_folder(self._home.url), listed_folder(home.page.url)
        return reached if listed == "/" and country_of(reached) == CHILE else listed

    def _links(self, view: Surveyed, found_by: FoundBy) -> list[_Lead]:
        return [_Lead(candidate, found_by) for candidate in view.survey.links[self._known.kind]]

    def _is_known(self, url: str) -> bool:
        return self._known.location is not None and same_address(url, self._known.location.url)

    def _spend(self, url: str) -> bool:
        if self._budget <= 0 or url in self._tried:
            return False
        self._budget -= 1
        self._tried.append(url)
        return True

    def _note(self, failure: NotRead, *, matters: bool) -> None:
        if isinstance(failure, OutOfTime) or failure.outcome is Outcome.BACKED_OFF:
            raise self._obstacle or failure
        if matters and failure.outcome not in ELSEWHERE:
            self._obstacle = self._obstacle or failure
        elif matters:
            self._dead_end = self._dead_end or failure

    def _is_shut_out(self) -> bool:
        """Whether to stop: after a block another page would evade it, and after a passing fault be a worse answer."""
        return self._obstacle is not None and self._obstacle.outcome not in _WORTH_LOOKING_FURTHER
