"""Requests to one web archive, through the guarded fetcher and at the archive's pace."""

import asyncio
import time
from dataclasses import dataclass
from datetime import datetime

from yarl import URL

from crawler.failures import NotRead
from crawler.network.answers import page_of
from crawler.network.fetcher import Fetcher
from crawler.network.rate_limits import retry_after
from crawler.network.web import Web
from crawler.wayback.index import Row, index_address, read_index, usable
from crawler.wayback.limits import MOST_FAULTS, TRIES, ArchiveUnavailable, Pace
from crawler.wayback.memento import Unusable, is_capture, read_replay, replay_address
from domain.clock import now
from domain.documents import Page
from domain.errors import BadInput
from domain.outcomes import Outcome

MOST_INDEX_PAGES = 100  # half a million captures of one address; the busiest shops have a tenth of that


@dataclass(frozen=True, slots=True)
class Replayed:
    page: Page
    redirects: tuple[str, ...] = ()  # the site's own addresses that led to it


class Wayback:
    """A client for a web archive. Use one for a whole run, since the rate limits cover all its requests."""

    def __init__(self, web: Web, archive: str, pace: Pace) -> None:
        self._web, self.archive, self._pace = web, archive, pace
        self._last = {True: float("-inf"), False: float("-inf")}  # when the index, and a capture, was last asked for
        self._paused_at, self._paused_until = float("-inf"), float("-inf")
        self._refusals = self._faults = 0  # in a row

    async def captures(self, url: str, since: datetime, until: datetime) -> list[Row]:
        """Return the usable captures of an address, oldest first, or raise NotRead."""
        rows: list[Row] = []
        keys: list[str | None] = [None]
        while len(keys) <= MOST_INDEX_PAGES:
            status, answer = await self._ask(index_address(self.archive, url, since, keys[-1]), of_index=True)
            page = await asyncio.to_thread(read_index, status, answer.body)
            rows += page.rows
            if page.resume_key is None:
                return await asyncio.to_thread(usable, rows, url, since, until)
            if page.resume_key in keys:
                break
            keys.append(page.resume_key)
        raise NotRead(Outcome.TOO_LARGE, "the archive's index goes on without end")

    async def replay(self, row: Row) -> Replayed:
        """Return the page that a capture leads to, which may be of another time, or raise NotRead."""
        at, url, redirects, asked = row.at, row.url, list[str](), set[str]()
        while (address := replay_address(self.archive, at, url)) not in asked:
            if len(asked) > self._web.options.max_redirects:
                break
            asked.add(address)
            found = read_replay(*await self._ask(address, of_index=False))
            if isinstance(found, Page):
                return Replayed(found, tuple(redirects))
            redirects += [url] * found.archived
            at, url = found.at, found.url
        raise Unusable(Outcome.TOO_MANY_REDIRECTS, "its captures redirect without end")

    async def _ask(self, address: str, *, of_index: bool) -> tuple[int, Page]:
        url, tries = URL(address, encoded=True), 0
        while True:
            asked_at = await self._turn(of_index)
            try:
                with Fetcher(self._web) as fetcher:
                    response = await fetcher.ask_once(url)
                status, answer = response.status, page_of(url, response)
                if status == 429 and not is_capture(answer.headers):
                    self._pause(asked_at, answer)
                    continue
                if status >= 500 and not is_capture(answer.headers):
                    raise NotRead(Outcome.UNREACHABLE, f"the archive answers {status}")
            except NotRead as failure:
                if failure.outcome is Outcome.REFUSED_ADDRESS:
                    raise BadInput(f"cannot use the web archive {self.archive}: {failure}") from None
                if failure.outcome is Outcome.TOO_LARGE:
                    raise Unusable(failure.outcome, failure.detail) from None
                self._faults, tries = self._faults + 1, tries + 1
                if self._faults >= MOST_FAULTS:
                    raise ArchiveUnavailable(f"the web archive is not answering ({failure})") from None
                if tries == TRIES:
                    raise
                await asyncio.sleep(self._pace.index * tries)
            else:
                self._faults, self._refusals = 0, 0 if asked_at > self._paused_at else self._refusals
                return status, answer

    async def _turn(self, of_index: bool) -> float:
        spacing = self._pace.index if of_index else self._pace.capture
        while (wait := max(self._last[of_index] + spacing, self._paused_until) - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._last[of_index] = time.monotonic()
        return self._last[of_index]

    def _pause(self, asked_at: float, answer: Page) -> None:
        if asked_at > self._paused_at:  # a request that was already on its way is no new refusal
            self._refusals += 1
            until = retry_after(answer.headers.get("retry-after"))
            seconds = self._pace.pause_after(self._refusals, (until - now()).total_seconds() if until else None)
            self._paused_at = time.monotonic()
            self._paused_until = self._paused_at + seconds
