"""A merchant's home page for Chile, fetched at most once in a visit and rendered at most once."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from crawler.failures import BadStatus, NotRead, OutOfTime
from crawler.locating.countries import CHILE, country_of
from crawler.network.addresses import literal
from crawler.network.answers import parse_address
from crawler.network.fetcher import Fetcher
from crawler.parsing.jobs import Survey, survey
from crawler.visiting.documents import MOST_DETOURS, SHUT_DOWN, has_scripts
from crawler.visiting.tools import Tools
from domain.documents import Page
from domain.kinds import TERMS
from domain.outcomes import Outcome

T = TypeVar("T")

_NO_CONNECTION = {Outcome.UNREACHABLE, Outcome.TIMEOUT, Outcome.TOO_MANY_REDIRECTS}
_WRONG_HOST = {Outcome.NOT_FOUND, *SHUT_DOWN}  # a host's default page often answers for the name without www


@dataclass(frozen=True, slots=True)
class Surveyed:
    page: Page
    survey: Survey


async def survey_address(tools: Tools, fetcher: Fetcher, address: str) -> Surveyed:
    """Return the page's links, after any meta refresh."""
    for _ in range(MOST_DETOURS + 1):
        found = await _surveyed(tools, (await fetcher.get(address)).page)
        if not found.survey.refresh:
            return found
        address = found.survey.refresh
    raise NotRead(Outcome.TOO_MANY_REDIRECTS, f"refreshes lead on and on, through {address}")


class Home:
    def __init__(self, tools: Tools, fetcher: Fetcher, url: str) -> None:
        self._tools, self._fetcher, self.url = tools, fetcher, url
        self._plain: Surveyed | NotRead | None = None
        self._rendered: Surveyed | NotRead | None = None
        self.ended_at: str | None = None  # where the listed address led
        self.sets_cookies = False

    @property
    def views(self) -> list[Surveyed]:
        """Return the plain and the rendered readings of the page that exist so far."""
        return [view for view in (self._plain, self._rendered) if isinstance(view, Surveyed)]

    @property
    def was_asked(self) -> bool:
        return self._plain is not None

    @property
    def failure(self) -> NotRead | None:
        return self._plain if isinstance(self._plain, NotRead) else None

    @property
    def sent_abroad(self) -> bool:
        """Whether the listed address led to another country's site, with no way back to Chile's."""
        countries = {country_of(view.page.url) for view in self.views}
        return bool(countries) and countries.isdisjoint({None, CHILE, country_of(self.url)})

    @property
    def was_read(self) -> bool:
        """Whether the page was read, or is missing or forbidden to robots, which a retry would not change."""
        return self.failure.outcome in (Outcome.NOT_FOUND, Outcome.ROBOTS) if self.failure else self.was_asked

    async def plain(self) -> Surveyed:
        if self._plain is None:
            try:
                listed = await at_any_spelling(self._fetcher, self.url, self._survey)
                self.ended_at = listed.page.url
                self._plain = await self._for_chile(listed)
                self.sets_cookies = bool(self._fetcher.cookies)
            except NotRead as failure:
                self._plain = failure
        if isinstance(self._plain, NotRead):
            raise self._plain
        return self._plain

    async def look(self) -> None:
        """Read the page if that can be done."""
        with suppress(NotRead):
            await self.plain()

    async def rendered(self) -> Surveyed | None:
        """Return the page as a browser renders it, or None if there is no browser or the page has no scripts."""
        page = (await self.plain()).page
        if self._rendered is None and has_scripts(page) and self._tools.renderer:
            try:
                rendered = await self._tools.renderer.render(self._fetcher, page)
                self._rendered = await self._for_chile(await _surveyed(self._tools, rendered.page or page))
            except NotRead as failure:
                self._rendered = failure
        if isinstance(self._rendered, NotRead):
            raise self._rendered
        return self._rendered

    async def _survey(self, address: str) -> Surveyed:
        try:
            return await survey_address(self._tools, self._fetcher, address)
        except BadStatus as failure:
            # A platform answers 404 for a shop that it no longer hosts.
            if (
                failure.page
                and failure.outcome is Outcome.NOT_FOUND
                and (closed := await self._tools.web.closure(failure.page))
            ):
                raise NotRead(closed[0], f"{failure}: {closed[1]}") from None
            raise

    async def _for_chile(self, view: Surveyed) -> Surveyed:
        if view.survey.chile and country_of(view.page.url) != CHILE:
            with suppress(NotRead):
                chilean = await survey_address(self._tools, self._fetcher, view.survey.chile)
                if chilean.survey.links[TERMS] or not view.survey.links[TERMS]:
                    return chilean
        return view


async def at_any_spelling(fetcher: Fetcher, url: str, read: Callable[[str], Awaitable[T]]) -> T:
    """Read the address; if that fails, try with or without www and with the other scheme. A block is not retried."""
    try:
        return await read(url)
    except OutOfTime:
        raise
    except NotRead as failure:
        first, silent_host = failure, fetcher.silent_host
    for address in _other_spellings(url, first):
        try:
            return await read(address)
        except NotRead as failure:
            if failure.outcome not in _NO_CONNECTION | _WRONG_HOST | {Outcome.REFUSED_ADDRESS}:
                raise
            if failure.outcome in SHUT_DOWN and first.outcome not in SHUT_DOWN:
                first = failure
            if failure.outcome in (Outcome.TIMEOUT, *SHUT_DOWN):
                break
        finally:
            fetcher.silent_host = silent_host
    raise first


def _other_spellings(address: str, failure: NotRead) -> list[str]:
    if failure.outcome not in _NO_CONNECTION | _WRONG_HOST:
        return []
    url = parse_address(address)
    name, hosts = url.host or "", [url]
    if "." in name and not literal(name):
        hosts.append(url.with_host(name.removeprefix("www.") if name.startswith("www.") else f"www.{name}"))
    answered = failure.outcome in _WRONG_HOST or isinstance(failure, BadStatus)
    other_scheme = [] if answered else [one.with_scheme("http" if url.scheme == "https" else "https") for one in hosts]
    return [str(one) for one in (*hosts[1:], *other_scheme)]


async def _surveyed(tools: Tools, page: Page) -> Surveyed:
    found = await tools.parsers.run(survey, page)
    if found.shut:
        raise NotRead(found.shut[0], f"{page.url}: {found.shut[1]}")
    return Surveyed(page, found)
