"""From one address to a whole document: through refreshes, frames, further pages and, if need be, the browser."""

import re
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

from crawler.failures import NotRead
from crawler.locating import download_address, is_terms_link
from crawler.locating.addresses import site
from crawler.network.fetcher import Fetched, Fetcher
from crawler.parsing.jobs import Examined, examine, examine_again
from crawler.visiting.shortcuts import conditional_headers, raw_hash, with_validators
from crawler.visiting.tools import Tools
from domain.documents import Extraction, Page, PageKind
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.text import clean
from domain.visits import Hints, KnownDocument

MOST_PAGES = 20  # of one document
MOST_FRAMES = 2  # tried on one page
MOST_DETOURS = 3  # refreshes and frames in a row
ELSEWHERE = {Outcome.NOT_FOUND, Outcome.NOT_TERMS}  # the address is not the document's, as against "not tonight"
_MODAL = "#modal="
_SCRIPTS_MAY_HELP = {Outcome.NOT_TERMS, Outcome.INCOMPLETE}


@dataclass(frozen=True, slots=True)
class Document:
    address: str
    pages: tuple[Page, ...]
    extraction: Extraction
    wording_hash: str
    hints: Hints
    smallest_font_px: float | None = None


@dataclass(frozen=True, slots=True)
class Same:
    """A shortcut showed that the page is the one that the hints describe."""

    address: str
    hints: Hints


def modal_address(page_url: str, trigger: str) -> str:
    return page_url.partition("#")[0] + _MODAL + quote(trigger)


def is_modal(address: str) -> bool:
    return _MODAL in address


class Reader:
    """Every method gives a document that may become a version, or raises NotRead."""

    def __init__(self, tools: Tools, fetcher: Fetcher, known: KnownDocument) -> None:
        self._tools, self._fetcher, self._known = tools, fetcher, known

    async def read(self, address: str, *, promising: bool = True) -> Document:
        """A guess is not `promising`, and gets the browser only if it is plainly a shell."""
        if is_modal(address):
            return await self._read_modal(address)
        return await self._read(address, promising, MOST_DETOURS)

    async def read_again(self, address: str, hints: Hints, *, conditional: bool) -> Document | Same:
        """As `read`, but doing no more work than it takes to see that the page is the one last read."""
        if is_modal(address):
            return await self._read_modal(address)
        headers = conditional_headers(hints) if conditional else {"Cache-Control": "no-cache"}
        fetched = await self._fetch(address, headers)
        if fetched.not_modified:
            if not conditional:
                raise NotRead(Outcome.UNREACHABLE, f"{address} answers 304 to a plain request")
            return Same(address, hints)
        if hints.raw_hash == raw_hash(fetched.page):
            return Same(fetched.address, with_validators(hints, fetched))
        # Markup alone can bring in a text, so a request that trusts no validator does not trust the bare text either.
        examined = await self._tools.parsers.run(
            examine_again, fetched.page, self._known, hints.fingerprint, not conditional
        )
        if isinstance(examined, str):
            return Same(fetched.address, with_validators(replace(hints, fingerprint=examined), fetched))
        if fetched.redirects and self._is_another_policy(examined):
            raise NotRead(Outcome.NOT_TERMS, f"{address} now leads to another policy, {fetched.page.url}")
        return await self._follow(fetched, examined, True, hints.needs_browser, MOST_DETOURS)

    def _is_another_policy(self, examined: Examined) -> bool:
        """At its own address a borderline page gets the benefit of the doubt. Behind a redirect it does not."""
        known = self._known
        if (known.location and known.location.pinned) or examined.wording_hash == known.wording_hash:
            return False
        return known.kind == TERMS and examined.extraction.kind in (PageKind.OTHER_LEGAL, PageKind.RETURNS)

    async def _fetch(self, address: str, headers: dict[str, str] | None = None) -> Fetched:
        file = download_address(address)
        fetched = await self._fetcher.get(file, headers)
        return fetched if file == address else replace(fetched, address=address)

    async def _examine(self, *pages: Page) -> Examined:
        return await self._tools.parsers.run(examine, pages, self._known)

    async def _read(self, address: str, promising: bool, detours: int) -> Document:
        if detours < 0:
            raise NotRead(Outcome.TOO_MANY_REDIRECTS, f"refreshes or frames lead on and on, through {address}")
        fetched = await self._fetch(address)
        return await self._follow(fetched, await self._examine(fetched.page), promising, False, detours)

    async def _follow(
        self, fetched: Fetched, examined: Examined, promising: bool, needs_browser: bool, detours: int
    ) -> Document:
        page = fetched.page
        _stop_at_block(examined, page)
        if needs_browser and has_scripts(page):
            document = await self._render(fetched.address, page.url, detours)
            still_needed = examined.refusal is not None or document.wording_hash != examined.wording_hash
            return replace(document, hints=replace(document.hints, needs_browser=still_needed))
        try:
            document = await self._assemble(fetched.address, page, examined, detours)
        except NotRead as failure:
            if failure.outcome is Outcome.NEEDS_BROWSER:
                return await self._render(fetched.address, page.url, detours)
            if promising and failure.outcome in _SCRIPTS_MAY_HELP and has_scripts(page) and self._tools.renderer:
                return await self._render_or(failure, fetched, detours)
            raise
        if document.pages != (page,) or not all(_is_a_widget(frame, page) for frame in examined.frames):
            return document  # its parts can change while this page stays the same, so it has no shortcuts
        hints = replace(document.hints, raw_hash=raw_hash(page), fingerprint=examined.fingerprint)
        return replace(document, hints=with_validators(hints, fetched))

    async def _assemble(self, address: str, page: Page, examined: Examined, detours: int) -> Document:
        if examined.refresh:
            return _reached_from(address, await self._read(examined.refresh, True, detours - 1))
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
                    return _reached_from(address, framed)
        pages, examined = await self._all_pages(page, examined)
        if examined.refusal:
            outcome, reason = examined.refusal
            raise NotRead(outcome, f"{page.url}: {reason}")
        hints = Hints(container=examined.extraction.container)
        return Document(address, pages, examined.extraction, examined.wording_hash, hints)

    async def _all_pages(self, first: Page, examined: Examined) -> tuple[tuple[Page, ...], Examined]:
        pages, last = [first], examined
        # A catalogue has a next page too. A first page is only ever refused for being short.
        if examined.refusal and examined.refusal[0] is not Outcome.INCOMPLETE:
            return (first,), examined
        while last.next_page:
            if len(pages) == MOST_PAGES:
                raise NotRead(Outcome.TOO_LARGE, f"{first.url} runs to more than {MOST_PAGES} pages")
            page, last = await self._further_page(last.next_page, rendered=first.rendered)
            pages.append(page)
        return tuple(pages), await self._examine(*pages) if len(pages) > 1 else examined

    async def _further_page(self, address: str, *, rendered: bool) -> tuple[Page, Examined]:
        try:
            page = (await self._fetcher.get(address)).page
            if rendered and self._tools.renderer:
                page = (await self._tools.renderer.render(self._fetcher, page.url)).page or page
            examined = await self._examine(page)
            if examined.refusal and examined.refusal[0] not in _SCRIPTS_MAY_HELP:
                raise NotRead(*examined.refusal)
            if examined.extraction.truncated:
                raise NotRead(Outcome.INCOMPLETE, "it was cut off")
        except NotRead as failure:
            outcome = Outcome.INCOMPLETE if failure.outcome in ELSEWHERE else failure.outcome
            raise NotRead(outcome, f"a further page, {address}, was not read: {failure}") from None
        return page, examined

    async def _read_modal(self, address: str) -> Document:
        url, _, trigger = address.partition(_MODAL)
        page = (await self._fetcher.get(url)).page
        _stop_at_block(await self._examine(page), page)
        return await self._render(address, page.url, MOST_DETOURS, unquote(trigger))

    async def _render(self, address: str, url: str, detours: int, click: str | None = None) -> Document:
        if self._tools.renderer is None:
            raise NotRead(Outcome.NEEDS_BROWSER, f"{url} has no terms until its scripts run")
        rendered = await self._tools.renderer.render(self._fetcher, url, click)
        if rendered.page is None:
            return await self._read(rendered.url, True, detours - 1)
        examined = await self._examine(rendered.page)
        _stop_at_block(examined, rendered.page)
        if examined.refusal and examined.refusal[0] is Outcome.NEEDS_BROWSER:
            examined = replace(examined, refusal=(Outcome.NOT_TERMS, "the page is empty in a browser too"))
        document = await self._assemble(address, rendered.page, examined, detours)
        hints = Hints(container=document.hints.container, needs_browser=True)
        return replace(document, hints=hints, smallest_font_px=_smallest_font(rendered.font_sizes, document))

    async def _render_or(self, failure: NotRead, fetched: Fetched, detours: int) -> Document:
        try:
            return await self._render(fetched.address, fetched.page.url, detours)
        except NotRead:
            raise failure from None


def has_scripts(page: Page) -> bool:
    return any(mark in page.body for mark in (b"<script", b"<SCRIPT", b"onclick", b"onClick"))


def _stop_at_block(examined: Examined, page: Page) -> None:
    """A challenge is never followed, and never handed to the browser, which might pass it."""
    if examined.refusal and examined.refusal[0] is Outcome.BLOCKED:
        raise NotRead(Outcome.BLOCKED, f"{page.url}: {examined.refusal[1]}")


def _is_a_widget(frame: str, page: Page) -> bool:
    """Another site's chat or form, as against a frame that may well be the document."""
    is_a_file = download_address(frame) != frame or re.search(r"\.(?:pdf|docx)\b|download", frame, re.I)
    return site(frame) != site(page.url) and not is_a_file and not is_terms_link(frame)


def _reached_from(address: str, document: Document) -> Document:
    return replace(document, address=address, hints=Hints(container=document.hints.container))


def _smallest_font(sizes: list[tuple[str, float]], document: Document) -> float | None:
    text = clean(" ".join(clause.text for clause in document.extraction.clauses))
    return min((size for run, size in sizes if size and clean(run) in text), default=None)
