"""From one address to a whole document for Chile: through refreshes, frames, its parts and, if need be, the browser."""

import re
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote, unquote

from crawler.failures import NotRead
from crawler.locating import download_address, is_terms_link
from crawler.locating.addresses import site
from crawler.locating.parts import SHORT_PAGE
from crawler.network.answers import same_address
from crawler.network.fetcher import Fetched, Fetcher
from crawler.parsing import marks
from crawler.parsing.jobs import Examined, examine, examine_again
from crawler.visiting.documents import ELSEWHERE, FETCHABLE_GAPS, MOST_DETOURS, SHUT_DOWN, Document, Same, has_scripts
from crawler.visiting.joining import Joiner
from crawler.visiting.shortcuts import conditional_headers, raw_hash, with_validators
from crawler.visiting.tools import Tools
from domain.documents import Gap, Page, PageKind
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.text import clean
from domain.visits import Hints, KnownDocument

MOST_FRAMES = 2  # tried on one page
_A_CLAUSE = 100  # characters; scripts that add less add a label
_A_BLURB = 300  # characters; a policy this short may only introduce the one that a script brings
_MODAL = "#modal="
_SCRIPTS_MAY_HELP = {Outcome.NOT_TERMS, Outcome.INCOMPLETE}
_BROWSER_GAPS = {Gap.CLOSED_PANELS, Gap.SCRIPT_CONTENT}


def modal_address(page_url: str, trigger: str) -> str:
    return page_url.partition("#")[0] + _MODAL + quote(trigger)


def is_modal(address: str) -> bool:
    return _MODAL in address


class Reader:
    """Reads documents. Every method returns one that may become a version, or raises NotRead."""

    def __init__(self, tools: Tools, fetcher: Fetcher, known: KnownDocument) -> None:
        self._tools, self._fetcher, self._known = tools, fetcher, known
        self._pinned = known.location is not None and known.location.pinned
        self._joiner = Joiner(tools, fetcher, known)

    async def read(self, address: str, *, promising: bool = True) -> Document:
        """Read the document at an address.

        A guessed one is not `promising`: it is rendered only if it is an empty shell.
        """
        if is_modal(address):
            return self._require_chilean(await self._read_modal(address))
        return self._require_chilean(await self._read(address, promising, MOST_DETOURS))

    async def confirm(self, first: Document) -> Document | Same:
        """Read a document a second time, trusting neither a cache nor its bare text: markup alone can hide a clause."""
        hints = replace(first.hints, fingerprint=marks.blocks_only(first.hints.fingerprint or ""))
        return await self.read_again(first.address, hints, conditional=False, thorough=False)

    async def read_again(self, address: str, hints: Hints, *, conditional: bool, thorough: bool) -> Document | Same:
        """As `read`, but stop early with `Same` if the page has not changed. `thorough` trusts only equal bytes."""
        if is_modal(address):
            return await self.read(address)
        headers = conditional_headers(hints) if conditional else {"Cache-Control": "no-cache"}
        fetched = await self._fetch(address, headers)
        if fetched.not_modified:
            if not conditional:
                raise NotRead(Outcome.UNREACHABLE, f"{address} answers 304 to a plain request")
            return Same(address, hints)
        if hints.raw_hash == raw_hash(fetched.page):
            return Same(fetched.address, with_validators(hints, fetched), (fetched.page,))
        examined = await self._tools.parsers.run(examine_again, fetched.page, self._known, hints.fingerprint, thorough)
        if isinstance(examined, str):
            hints = with_validators(replace(hints, fingerprint=examined), fetched)
            return Same(fetched.address, hints, (fetched.page,))
        if fetched.redirects and self._is_another_policy(examined):
            raise NotRead(Outcome.NOT_TERMS, f"{address} now leads to another policy, {fetched.page.url}")
        return self._require_chilean(await self._follow(fetched, examined, True, hints.needs_browser, MOST_DETOURS))

    def _require_chilean(self, document: Document) -> Document:
        """Return the document, or raise NotRead if it is for another country.

        An operator's pin vouches for the text that it first led to, and not for what replaces it.
        """
        known, foreign = self._known, document.foreign
        if foreign is None:
            return document
        is_new_country = foreign.code != known.hints.country
        replaces_one = is_new_country and known.wording_hash not in (None, document.wording_hash)
        vouched = self._pinned and not (is_new_country and document.redirects)
        if replaces_one or (foreign.sure and not vouched):
            raise NotRead(Outcome.OTHER_COUNTRY, f"{document.pages[0].url}: {foreign.reason}")
        return document

    def _is_another_policy(self, examined: Examined) -> bool:
        """Whether the page behind a redirect is some other policy, and not the terms."""
        if self._pinned or examined.wording_hash == self._known.wording_hash:
            return False
        return self._known.kind == TERMS and examined.extraction.kind in (PageKind.OTHER_LEGAL, PageKind.RETURNS)

    async def _fetch(self, address: str, headers: dict[str, str] | None = None) -> Fetched:
        file = download_address(address)
        fetched = await self._fetcher.get(file, headers)
        return fetched if file == address else replace(fetched, address=address)

    async def _examine(self, page: Page) -> Examined:
        return await self._tools.parsers.run(examine, [page], self._known)

    async def _read(self, address: str, promising: bool, detours: int) -> Document:
        if detours < 0:
            raise NotRead(Outcome.TOO_MANY_REDIRECTS, f"refreshes or frames lead on and on, through {address}")
        fetched = await self._fetch(address)
        return await self._follow(fetched, await self._examine(fetched.page), promising, False, detours)

    async def _follow(
        self, fetched: Fetched, examined: Examined, promising: bool, needs_browser: bool, detours: int
    ) -> Document:
        _stop_at_block(examined, fetched.page)
        if needs_browser and has_scripts(fetched.page):
            document = await self._render(fetched.address, fetched.page, detours)
            still_needed = examined.refusal is not None or document.wording_hash != examined.wording_hash
            document = replace(document, hints=replace(document.hints, needs_browser=still_needed))
        else:
            document = await self._plainly_or_rendered(fetched, examined, promising, detours)
        return replace(document, redirects=(*fetched.redirects, *document.redirects))

    async def _plainly_or_rendered(
        self, fetched: Fetched, examined: Examined, promising: bool, detours: int
    ) -> Document:
        page = fetched.page
        try:
            document = await self._assemble(fetched.address, page, examined, detours)
        except NotRead as failure:
            if failure.outcome is Outcome.NEEDS_BROWSER:
                return await self._render(fetched.address, page, detours)
            if promising and failure.outcome in _SCRIPTS_MAY_HELP and has_scripts(page) and self._tools.renderer:
                return await self._render_or(failure, fetched, detours)
            raise
        if document.pages != (page,):
            return document  # its parts can change while this page stays the same, so it has no shortcuts
        if not _BROWSER_GAPS.isdisjoint(document.extraction.gaps) and self._tools.renderer:
            document = await self._completed_in_browser(document, detours)
        elif self._may_be_partial(document):
            document = await self._longer_in_browser(document, detours) or document
        has_parts = examined.parts.file or not all(_is_a_widget(frame, page) for frame in examined.frames)
        if has_parts or document.hints.needs_browser or not FETCHABLE_GAPS.isdisjoint(document.extraction.gaps):
            return document
        hints = replace(document.hints, raw_hash=raw_hash(page), fingerprint=examined.fingerprint)
        return replace(document, hints=with_validators(hints, fetched))

    def _may_be_partial(self, document: Document) -> bool:
        """Whether new, short terms may be only a beginning that scripts complete, and so need the browser."""
        is_new = document.wording_hash != self._known.wording_hash or not self._known.hints.method
        is_short = document.extraction.length < (SHORT_PAGE if self._known.kind == TERMS else _A_BLURB)
        return is_new and is_short and has_scripts(document.pages[0]) and self._tools.renderer is not None

    async def _longer_in_browser(self, plain: Document, detours: int) -> Document | None:
        with suppress(NotRead):
            rendered = await self._render(plain.address, plain.pages[0], detours)
            if rendered.extraction.length >= plain.extraction.length + _A_CLAUSE:
                return rendered
        return None

    async def _completed_in_browser(self, plain: Document, detours: int) -> Document:
        try:
            rendered = await self._render(plain.address, plain.pages[0], detours)
        except NotRead as failure:
            return replace(plain, gap_cause=failure.detail)
        if rendered.wording_hash != plain.wording_hash:
            return rendered
        return replace(rendered, hints=replace(rendered.hints, needs_browser=False, may_need_browser=True))

    async def _assemble(self, address: str, page: Page, examined: Examined, detours: int) -> Document:
        if examined.refresh:
            return _reached_from(address, page, await self._read(examined.refresh, True, detours - 1))
        if document := await self._version_for_chile(address, page, examined, detours):
            return document
        for frame in examined.frames[:MOST_FRAMES]:
            try:
                framed = await self._read(frame, False, detours - 1)
            except NotRead as failure:
                # A wrapper must not pass for the document on a night when its frame fails.
                matters = failure.outcome not in ELSEWHERE and not _is_a_widget(frame, page)
                if matters and examined.wording_hash != self._known.wording_hash:
                    raise
            else:
                if examined.refusal or framed.extraction.length > examined.extraction.length:
                    return _reached_from(address, page, framed)
        return await self._joiner.join(address, page, examined)

    async def _version_for_chile(self, address: str, page: Page, examined: Examined, detours: int) -> Document | None:
        """Follow a country list, or a selector on a text that is not Chile's own."""
        is_usable = not examined.refusal and not examined.foreign
        if not examined.chile or same_address(examined.chile, address) or not detours or (self._pinned and is_usable):
            return None
        try:
            document = await self._read(examined.chile, not is_usable, 0)
        except NotRead as failure:
            if is_usable or failure.outcome in ELSEWHERE:
                return None
            raise
        return _reached_from(address, page, document) if self._pinned else document

    async def _read_modal(self, address: str) -> Document:
        url, _, trigger = address.partition(_MODAL)
        page = (await self._fetcher.get(url)).page
        _stop_at_block(await self._examine(page), page)
        return await self._render(address, page, MOST_DETOURS, unquote(trigger))

    async def _render(self, address: str, page: Page, detours: int, click: str | None = None) -> Document:
        if self._tools.renderer is None:
            raise NotRead(Outcome.NEEDS_BROWSER, f"{page.url} has no terms until its scripts run")
        rendered = await self._tools.renderer.render(self._fetcher, page, click, unfold=True)
        if rendered.page is None:
            return await self._read(rendered.url, True, detours - 1)
        examined = await self._examine(rendered.page)
        _stop_at_block(examined, rendered.page)
        if examined.refusal and examined.refusal[0] is Outcome.NEEDS_BROWSER:
            examined = replace(examined, refusal=(Outcome.NOT_TERMS, "the page is empty in a browser too"))
        try:
            document = await self._assemble(address, rendered.page, examined, detours)
        except NotRead as failure:
            raise (rendered.obstacle if rendered.obstacle and failure.outcome in ELSEWHERE else failure) from None
        if rendered.unfinished and document.pages[0] == rendered.page:
            document = document.with_gap(rendered.unfinished, rendered.obstacle.detail if rendered.obstacle else "")
        hints = Hints(container=document.hints.container, needs_browser=True)
        return replace(document, hints=hints, smallest_font_px=_smallest_font(rendered.font_sizes, document))

    async def _render_or(self, failure: NotRead, fetched: Fetched, detours: int) -> Document:
        try:
            return await self._render(fetched.address, fetched.page, detours)
        except NotRead as second:
            raise (second if second.outcome in (Outcome.ROBOTS, Outcome.BLOCKED) else failure) from None


def _stop_at_block(examined: Examined, page: Page) -> None:
    """Raise NotRead at a bot challenge or a dead site.

    A challenge must never reach the browser, which might pass it.
    """
    if examined.refusal and examined.refusal[0] in (Outcome.BLOCKED, *SHUT_DOWN):
        raise NotRead(examined.refusal[0], f"{page.url}: {examined.refusal[1]}")


def _is_a_widget(frame: str, page: Page) -> bool:
    """Whether a frame is another site's chat or form, and so cannot be the document."""
    is_a_file = download_address(frame) != frame or re.search(r"\.(?:pdf|docx)\b|download", frame, re.I)
    return site(frame) != site(page.url) and not is_a_file and not is_terms_link(frame)


def _reached_from(address: str, page: Page, document: Document) -> Document:
    hints = Hints(container=document.hints.container)
    return replace(document, address=address, hints=hints, redirects=(page.url, *document.redirects))


def _smallest_font(sizes: list[tuple[str, float]], document: Document) -> float | None:
    text = clean(" ".join(clause.text for clause in document.extraction.clauses))
    return min((size for run, size in sizes if size and clean(run) in text), default=None)
