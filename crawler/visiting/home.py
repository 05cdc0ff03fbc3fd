"""A merchant's home page, fetched at most once in a visit and rendered at most once."""

from dataclasses import dataclass

from crawler.failures import NotRead
from crawler.network.fetcher import Fetcher
from crawler.parsing.jobs import Survey, survey
from crawler.visiting.reader import MOST_DETOURS, has_scripts
from crawler.visiting.tools import Tools
from domain.documents import Page, PageKind
from domain.outcomes import Outcome


@dataclass(frozen=True, slots=True)
class Surveyed:
    page: Page
    survey: Survey


async def survey_address(tools: Tools, fetcher: Fetcher, address: str) -> Surveyed:
    """The page's links, after any meta refresh."""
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

    @property
    def views(self) -> list[Surveyed]:
        """What has been seen of the page so far."""
        return [view for view in (self._plain, self._rendered) if isinstance(view, Surveyed)]

    @property
    def was_read(self) -> bool:
        """Also when it is missing or forbidden to robots, since tomorrow's answer would be the same."""
        if isinstance(self._plain, NotRead):
            return self._plain.outcome in (Outcome.NOT_FOUND, Outcome.ROBOTS)
        return self._plain is not None

    async def plain(self) -> Surveyed:
        if self._plain is None:
            try:
                self._plain = await survey_address(self._tools, self._fetcher, self.url)
            except NotRead as failure:
                self._plain = failure
        if isinstance(self._plain, NotRead):
            raise self._plain
        return self._plain

    async def rendered(self) -> Surveyed | None:
        """None when there is no browser, or nothing for one to run."""
        page = (await self.plain()).page
        if self._rendered is None and has_scripts(page) and self._tools.renderer:
            try:
                rendered = await self._tools.renderer.render(self._fetcher, page.url)
                self._rendered = await _surveyed(self._tools, rendered.page or page)
            except NotRead as failure:
                self._rendered = failure
        if isinstance(self._rendered, NotRead):
            raise self._rendered
        return self._rendered


async def _surveyed(tools: Tools, page: Page) -> Surveyed:
    found = await tools.parsers.run(survey, page)
    if found.kind is PageKind.CHALLENGE:
        raise NotRead(Outcome.BLOCKED, f"{page.url} answers with a challenge")
    return Surveyed(page, found)
