"""A whole visit: the terms, then the returns policy. Whatever goes wrong, it ends in a Visit."""

import logging
from contextlib import suppress
from dataclasses import replace

from crawler.failures import NotRead
from crawler.locating import ANSWER
from crawler.network.answers import same_address
from crawler.network.cookies import Cookies
from crawler.network.fetcher import Fetcher
from crawler.visiting.home import Home
from crawler.visiting.reader import ELSEWHERE, Document, Reader, Same, has_scripts, is_modal
from crawler.visiting.search import Found, Search
from crawler.visiting.tools import Tools
from domain.documents import Presentation
from domain.kinds import RETURNS, TERMS
from domain.outcomes import Outcome
from domain.visits import FoundBy, Hints, KnownDocument, Location, Reading, Target, Visit

log = logging.getLogger(__name__)

# While the home page still links a dead address, the fault is probably passing, and another text found elsewhere
# would be a false alarm. After this many checks it is believed.
CHECKS_TO_GIVE_UP_A_LINK = 3
_DEAD = {*ELSEWHERE, Outcome.TOO_MANY_REDIRECTS, Outcome.REFUSED_ADDRESS}
_SITE_IS_SHUT = {Outcome.BLOCKED, Outcome.BACKED_OFF}
_GUESSED = {FoundBy.SITEMAP, FoundBy.USUAL_PATH}


class Visitor:
    def __init__(self, tools: Tools, fetcher: Fetcher, target: Target) -> None:
        self._tools, self._target = tools, target
        self.fetcher = fetcher
        self._home = Home(tools, self.fetcher, target.home_url)
        self._wordings: dict[str, str | None] = {}

    async def visit(self) -> Visit:
        known = {document.kind: document for document in self._target.documents}
        terms = await self._check(known.get(TERMS) or KnownDocument(TERMS))
        readings = [terms]
        if returns := known.get(RETURNS):
            if terms.outcome in _SITE_IS_SHUT:
                readings.append(Reading(returns.kind, terms.outcome, terms.detail))
            else:
                readings.append(await self._check(returns))
        elif self._home.views and terms.outcome not in _SITE_IS_SHUT:
            reading = await self._check(KnownDocument(RETURNS))
            # Some shops keep both on one page, whose every change would then be told twice.
            if reading.outcome.was_read and self._wordings[reading.kind] != self._wordings.get(terms.kind):
                readings.append(reading)
        return Visit(self._target.merchant_id, tuple(readings), self._home.was_read, self.fetcher.retry_after)

    async def _check(self, known: KnownDocument) -> Reading:
        self._wordings[known.kind] = known.wording_hash
        try:
            location, read = await self._locate_and_read(known)
            return await self._judge(known, location, read)
        except NotRead as failure:
            return Reading(known.kind, failure.outcome, failure.detail)
        except Exception as error:
            log.warning("Reading %s failed: %r", self._target.home_url, error, exc_info=log.isEnabledFor(logging.DEBUG))
            return Reading(known.kind, Outcome.UNREADABLE, f"unexpected error: {error!r:.200}")

    async def _locate_and_read(self, known: KnownDocument) -> tuple[Location, Document | Same]:
        search = Search(self._tools, self.fetcher, self._home, _at_a_new_address(known))
        location, home_due = known.location, self._target.home_due
        if location is None:
            found = await search.find()
            return found.location, found.document
        # With no version there is nothing to be the same as. Some servers answer 304 wrongly, so once a week we look.
        hints = known.hints if known.wording_hash else Hints(needs_browser=known.hints.needs_browser)
        try:
            read = await Reader(self._tools, self.fetcher, known).read_again(
                location.url, hints, conditional=not home_due
            )
        except NotRead as failure:
            if location.pinned or not (elsewhere := await self._relocate(known, search, failure)):
                raise
            return elsewhere.location, elsewhere.document
        if home_due:
            with suppress(NotRead):
                await self._home.plain()
                newer = None if location.pinned else await search.find_newer()
                if newer and not same_address(newer.location.url, read.address):
                    return newer.location, newer.document
        return location if location.pinned else replace(location, url=read.address), read

    async def _relocate(self, known: KnownDocument, search: Search, failure: NotRead) -> Found | None:
        if failure.outcome is Outcome.BACKED_OFF:
            return None
        with suppress(NotRead):
            if failure.outcome not in _DEAD:
                # The old host may be gone, or the old file closed to us, while the home page links a new one.
                worth_a_look = self._target.home_due or failure.outcome is Outcome.UNREACHABLE
                return await search.find_newer() if worth_a_look else None
            found = await search.find()
            given_up = known.last_outcome is failure.outcome and known.streak + 1 >= CHECKS_TO_GIVE_UP_A_LINK
            if not search.known_is_linked or given_up or known.wording_hash in (None, found.document.wording_hash):
                return found
        return None

    async def _judge(self, known: KnownDocument, location: Location, read: Document | Same) -> Reading:
        reading = Reading(
            known.kind,
            Outcome.UNCHANGED,
            location=None if location == known.location else location,
            hints=None if read.hints == known.hints else read.hints,
            presentation=self._presentation(known.kind, location, read),
        )
        if isinstance(read, Same) or read.wording_hash == known.wording_hash:
            return reading
        if known.wording_hash is not None:
            await self._confirm(known if reading.location is None else _at_a_new_address(known), read)
        self._wordings[known.kind] = read.wording_hash
        outcome = Outcome.NEW if known.wording_hash is None else Outcome.CHANGED
        return replace(
            reading, outcome=outcome, location=location, hints=read.hints, pages=read.pages, extraction=read.extraction
        )

    async def _confirm(self, known: KnownDocument, first: Document) -> None:
        self.fetcher.cookies = Cookies()  # a cookie would hold us to the same variant of an A/B test
        reader = Reader(self._tools, self.fetcher, known)
        try:
            second = await reader.read_again(first.address, first.hints, conditional=False)
        except NotRead as failure:
            raise NotRead(Outcome.UNSTABLE, f"the wording differs, but a second fetch failed: {failure}") from None
        if isinstance(second, Document) and second.wording_hash != first.wording_hash:
            raise NotRead(Outcome.UNSTABLE, f"two fetches of {first.address} gave different wordings")

    def _presentation(self, kind: str, location: Location, read: Document | Same) -> Presentation:
        return Presentation(
            linked_from_home=self._is_linked(kind, location),
            smallest_font_px=read.smallest_font_px if isinstance(read, Document) else None,
            can_be_saved=None if isinstance(read, Same) or is_modal(location.url) else True,
        )

    def _is_linked(self, kind: str, location: Location) -> bool | None:
        """False is an accusation, so it takes a page seen whole, with nothing that even looks like such a link."""
        views = self._home.views
        links = [link for view in views for link in view.survey.links[kind]]
        if any(same_address(link.url, location.url) for link in links) or any(view.survey.modals for view in views):
            return True
        if location.found_by is FoundBy.LINK and any(link.score >= ANSWER for link in links):
            return True
        seen_whole = any(view.page.rendered or not has_scripts(view.page) for view in views)
        nothing_like_it = not links and not any(view.survey.hubs for view in views)
        return False if seen_whole and nothing_like_it and location.found_by in _GUESSED else None


def _at_a_new_address(known: KnownDocument) -> KnownDocument:
    """A shorter text there is a new document, not a half-loaded one."""
    return replace(known, hints=Hints(), length=0)
