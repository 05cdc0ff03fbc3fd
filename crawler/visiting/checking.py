"""The steps that every document's check shares: read its known address, confirm a change, make the reading."""

import logging
from collections.abc import Awaitable
from dataclasses import replace

from crawler.failures import BadStatus, NotRead
from crawler.locating import ANSWER
from crawler.network.answers import same_address
from crawler.network.cookies import Cookies
from crawler.network.fetcher import Fetcher
from crawler.visiting.documents import FETCHABLE_GAPS, SHUT_DOWN, Document, Same, has_scripts
from crawler.visiting.home import Home
from crawler.visiting.reader import Reader, is_modal
from crawler.visiting.tools import Tools
from domain.documents import Presentation
from domain.outcomes import Outcome
from domain.visits import FoundBy, Hints, KnownDocument, Location, Reading

log = logging.getLogger(__name__)

# Raise it when the crawler comes to read other parts of the same documents. What they add is then no change.
METHOD = 1
CHECKS_TO_GIVE_UP_A_PART = 3
_GUESSED = {FoundBy.SITEMAP, FoundBy.USUAL_PATH}


class Checker:
    def __init__(self, tools: Tools, fetcher: Fetcher, home: Home, *, thorough: bool) -> None:
        self.tools, self.fetcher, self.home, self._thorough = tools, fetcher, home, thorough

    async def guarded(self, known: KnownDocument, check: Awaitable[Reading]) -> Reading:
        """Return the check's reading. Whatever goes wrong in it costs this document alone."""
        try:
            return await check
        except NotRead as failure:
            return failed(known, failure)
        except Exception as error:
            log.warning("Reading %s failed: %r", self.home.url, error, exc_info=log.isEnabledFor(logging.DEBUG))
            return Reading(known.kind, Outcome.UNREADABLE, f"unexpected error: {error!r:.200}", key=known.key)

    async def read_known(self, known: KnownDocument, location: Location) -> Document | Same:
        """Read the document where it was last time."""
        hints, reader = known.hints, Reader(self.tools, self.fetcher, known)
        if not known.wording_hash or hints.method != METHOD or (self._thorough and hints.may_need_browser):
            hints = Hints(needs_browser=hints.needs_browser)
        if known.hints.needs_cookies:
            await self.home.look()
        try:
            # Some servers answer 304 wrongly, and markup alone can bring in a text, so once a week we look.
            return await reader.read_again(location.url, hints, conditional=not self._thorough, thorough=self._thorough)
        except NotRead as failure:
            if failure.outcome is not Outcome.OTHER_COUNTRY or self.home.was_asked:
                raise
            await self.home.look()  # which is where a site learns a visitor's country
            if not self.home.sets_cookies:
                raise
        document = await reader.read(location.url)
        return replace(document, hints=replace(document.hints, needs_cookies=True))

    async def reading(self, known: KnownDocument, location: Location, read: Document | Same) -> Reading:
        """Return what to tell the archive. A text that differs from the known one is confirmed first."""
        has_moved = location != known.location
        if isinstance(read, Document) and read.wording_hash != known.wording_hash and known.wording_hash:
            _raise_if_part_is_missing(known, read)
            read = await self._confirmed(at_a_new_address(known) if has_moved else known, read)
        hints, detail = read.hints, ""
        if isinstance(read, Document):
            was_seen_whole = read.wording_hash == known.wording_hash and known.hints.method and not known.hints.unread
            hints = replace(
                hints,
                needs_cookies=hints.needs_cookies or known.hints.needs_cookies,
                country=read.foreign.code if read.foreign else "",
                unread="" if was_seen_whole else read.unread,
                method=METHOD,
            )
        if hints.unread:
            cause = f" ({read.gap_cause})" if isinstance(read, Document) and read.gap_cause else ""
            detail = f"not read whole: {hints.unread}{cause}"
        reading = Reading(
            known.kind,
            Outcome.UNCHANGED,
            detail,
            location=location if has_moved else None,
            hints=None if hints == known.hints else hints,
            presentation=self._presentation(known.kind, location, read),
            key=known.key,
        )
        # With the same wording, the archive only has to hear that the text is whole after all, or is not.
        if isinstance(read, Same) or (read.wording_hash == known.wording_hash and hints.unread == known.hints.unread):
            return reading
        return replace(
            reading,
            outcome=None,
            location=location,
            hints=hints,
            pages=read.pages,
            extraction=read.extraction,
            redirects=read.redirects,
            technical=_read_other_parts(known, read),
        )

    async def _confirmed(self, known: KnownDocument, first: Document) -> Document:
        """Fetch it again as a new visitor who starts at the home page: a cookie would hold us to one A/B variant."""
        came_by_the_home_page = self.home.was_asked
        self.fetcher.cookies = Cookies()
        if not came_by_the_home_page or self.home.sets_cookies:
            await (Home(self.tools, self.fetcher, self.home.url) if came_by_the_home_page else self.home).look()
        is_pinned = known.location is not None and known.location.pinned
        if (failure := self.home.failure) and failure.outcome in SHUT_DOWN and not is_pinned:
            raise failure
        reader = Reader(self.tools, self.fetcher, known)
        cookies_are_new = self.home.sets_cookies and not came_by_the_home_page
        try:
            second = await reader.confirm(first)
            if isinstance(second, Same) or second.wording_hash == first.wording_hash:
                return first
            if cookies_are_new:
                second = replace(second, hints=replace(second.hints, needs_cookies=True))
                return second if second.wording_hash == known.wording_hash else await self._confirmed(known, second)
        except NotRead as failure:
            if failure.outcome is Outcome.UNSTABLE:
                raise
            raise NotRead(Outcome.UNSTABLE, f"the wording differs, but a second fetch failed: {failure}") from None
        raise NotRead(Outcome.UNSTABLE, f"two fetches of {first.address} gave different wordings")

    def _presentation(self, kind: str, location: Location, read: Document | Same) -> Presentation:
        return Presentation(
            linked_from_home=self._is_linked_from_home(kind, location),
            smallest_font_px=read.smallest_font_px if isinstance(read, Document) else None,
            can_be_saved=None if isinstance(read, Same) or is_modal(location.url) else True,
        )

    def _is_linked_from_home(self, kind: str, location: Location) -> bool | None:
        """Whether the home page links the document, or None if unsure.

        False is published as a fault, so it needs a fully read page with nothing that resembles such a link.
        """
        views = self.home.views
        links = [link for view in views for link in view.survey.links[kind]]
        if any(same_address(link.url, location.url) for link in links) or any(view.survey.modals for view in views):
            return True
        if location.found_by is FoundBy.LINK and any(link.score >= ANSWER for link in links):
            return True
        seen_whole = any(view.page.rendered or not has_scripts(view.page) for view in views)
        nothing_like_it = not links and not any(view.survey.hubs for view in views)
        return False if seen_whole and nothing_like_it and location.found_by in _GUESSED else None


def failed(known: KnownDocument, failure: NotRead) -> Reading:
    gone = isinstance(failure, BadStatus) and failure.status in (404, 410) and known.location is not None
    return Reading(known.kind, failure.outcome, failure.detail, key=known.key, gone=gone)


def at_a_new_address(known: KnownDocument) -> KnownDocument:
    """Return the document without its old length and hints, so that a shorter text at a new address is accepted."""
    return replace(known, hints=Hints(country=known.hints.country), length=0)


def _raise_if_part_is_missing(known: KnownDocument, read: Document) -> None:
    """Raise NotRead if a part failed to load tonight, so that its clauses do not seem to have been removed."""
    is_missing = read.unread != known.hints.unread and not FETCHABLE_GAPS.isdisjoint(read.extraction.gaps)
    given_up = known.last_outcome is Outcome.INCOMPLETE and known.streak + 1 >= CHECKS_TO_GIVE_UP_A_PART
    if is_missing and read.extraction.length < known.length and known.hints.method and not given_up:
        raise NotRead(Outcome.INCOMPLETE, f"not read whole: {read.unread} ({read.gap_cause or read.address})")


def _read_other_parts(known: KnownDocument, read: Document) -> bool:
    if known.wording_hash in (None, read.wording_hash) or not known.location:
        return False
    if known.hints.method != METHOD:
        # Only a document that is one plain page has the hash of its bytes.
        return read.hints.raw_hash is None or not same_address(read.address, known.location.url)
    if read.unread == known.hints.unread:
        return False
    return read.extraction.length > known.length if known.hints.unread else read.extraction.length < known.length
