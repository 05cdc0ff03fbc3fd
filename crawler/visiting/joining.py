"""Joining a document's first page with its further pages, chapters, file or images."""

from collections.abc import Sequence
from dataclasses import replace

from crawler.failures import NotRead, OutOfTime
from crawler.locating import download_address
from crawler.locating.parts import is_below
from crawler.network.answers import same_address
from crawler.network.fetcher import Fetcher
from crawler.parsing.jobs import Examined, examine, is_copy
from crawler.visiting.documents import ELSEWHERE, Document, has_scripts
from crawler.visiting.tools import Tools
from domain.documents import Gap, Page
from domain.outcomes import Outcome
from domain.visits import Hints, KnownDocument

MOST_PAGES = 30  # of one document
CLEARLY_LONGER = 1.5  # a file this much longer than its page is the document, and not a copy to print
_MAY_BE_A_PART = {Outcome.NOT_TERMS, Outcome.INCOMPLETE}  # a chapter alone need not read as the whole
_WAITING_FOR_SCRIPTS = {Gap.CLOSED_PANELS, Gap.SCRIPT_CONTENT}
# Tomorrow's answer would be the same, so the rest is read without that part.
_LASTING = {
    *ELSEWHERE,
    Outcome.ROBOTS,
    Outcome.BLOCKED,
    Outcome.REFUSED_ADDRESS,
    Outcome.NEEDS_BROWSER,
    Outcome.SCANNED_PDF,
    Outcome.UNREADABLE,
    Outcome.TOO_LARGE,
    Outcome.TOO_MANY_REDIRECTS,
}


class Joiner:
    def __init__(self, tools: Tools, fetcher: Fetcher, known: KnownDocument) -> None:
        self._tools, self._fetcher, self._known = tools, fetcher, known
        # A part is not held to the whole's length, and its body may stand elsewhere than the first page's.
        self._part = replace(known, length=0, hints=Hints())

    async def join(self, address: str, page: Page, examined: Examined) -> Document:
        """Return the document that starts on this page, or raise NotRead."""
        if examined.parts.chapters:
            return await self._with_chapters(address, page, examined)
        if examined.parts.file and (document := await self._with_file(address, page, examined, examined.parts.file)):
            return document
        if examined.parts.images and (document := await self._with_images(address, page, examined)):
            return document
        # A catalogue has a next page too. A first page is only ever refused for being short.
        if not examined.next_page or (examined.refusal and examined.refusal[0] is not Outcome.INCOMPLETE):
            return _document(address, [page], examined)
        return await self._joined(address, await self._with_next_pages(page, examined))

    async def _with_next_pages(self, first: Page, last: Examined) -> list[Page]:
        pages = [first]
        while address := last.next_page:
            _check_count(len(pages) + 1, first)
            try:
                page, last = await self._read_part(address, rendered=first.rendered)
            except NotRead as failure:
                outcome = Outcome.INCOMPLETE if failure.outcome in ELSEWHERE else failure.outcome
                raise NotRead(outcome, f"a further page, {address}, was not read: {failure}") from None
            pages.append(page)
        return pages

    async def _with_chapters(self, address: str, first: Page, examined: Examined) -> Document:
        pages, missed = await self._with_next_pages(first, examined), None
        # The list of chapters may itself run over several pages.
        lists = [examined, *[await self._examine([page], self._part) for page in pages[1:]]]
        chapters = list(dict.fromkeys(url for listing in lists for url in listing.parts.chapters))
        _check_count(len(pages) + len(chapters), first)
        wordings = {examined.wording_hash}
        for url in chapters:  # which grows, if chapters lead on to more
            if any(same_address(url, read.url) for read in pages):
                continue  # a next page is often linked as a chapter too
            _check_count(len(pages) + 1, first)
            try:
                page, chapter = await self._read_part(url, rendered=False)
            except NotRead as failure:
                missed = missed or _raise_if_temporary(failure)
                if failure.outcome is Outcome.BLOCKED:
                    break
                continue
            if chapter.wording_hash not in wordings and not any(same_address(page.url, read.url) for read in pages):
                wordings.add(chapter.wording_hash)
                pages += await self._with_next_pages(page, chapter)
                more = dict.fromkeys(filter(None, (*chapter.parts.chapters, chapter.parts.following)))
                chapters += [one for one in more if one not in chapters and is_below(one, first.url)]
        try:
            document = await self._joined(address, pages)
        except NotRead as failure:
            raise (missed or failure) from None
        return document.with_gap(Gap.LINKED_PARTS, missed.detail) if missed else document

    async def _with_file(self, address: str, page: Page, examined: Examined, url: str) -> Document | None:
        is_needed = examined.parts.announced or examined.refusal is not None
        try:
            file = (await self._fetcher.get(download_address(url))).page
            read = await self._examine([file], self._part)
            if read.refusal and read.refusal[0] not in _MAY_BE_A_PART:
                raise NotRead(*read.refusal)
        except NotRead as failure:
            if not is_needed and (examined.wording_hash == self._known.wording_hash or failure.outcome in _LASTING):
                return None
            if examined.refusal and failure.outcome in ELSEWHERE:
                return None
            if examined.refusal:
                raise
            return _document(address, [page], examined).with_gap(Gap.LINKED_PARTS, _raise_if_temporary(failure).detail)
        if not examined.refusal and await self._tools.parsers.run(is_copy, read.extraction, examined.extraction):
            return _document(address, [page], examined).without_gap(Gap.LINKED_PARTS)
        least = examined.extraction.length * (1 if is_needed else CLEARLY_LONGER)
        if not read.refusal and read.extraction.length > least:
            return await self._joined(address, [file])
        return await self._joined(address, [page, file]) if examined.parts.announced else None

    async def _with_images(self, address: str, page: Page, examined: Examined) -> Document | None:
        if not (examined.parts.announced or examined.refusal):
            return None
        try:
            _check_count(len(examined.parts.images), page)
            images = [(await self._fetcher.get(url)).page for url in examined.parts.images]
            return await self._joined(address, [page, *images])
        except NotRead as failure:
            if not examined.parts.announced or (examined.refusal and failure.outcome in ELSEWHERE):
                return None
            if examined.refusal:
                raise
            return _document(address, [page], examined).with_gap(Gap.SCANNED_PAGES, _raise_if_temporary(failure).detail)

    async def _read_part(self, address: str, *, rendered: bool) -> tuple[Page, Examined]:
        page = (await self._fetcher.get(address)).page
        examined = await self._examine([page], self._part)
        is_shell = examined.refusal is not None and examined.refusal[0] is Outcome.NEEDS_BROWSER
        is_stopped = examined.refusal is not None and not is_shell and examined.refusal[0] not in _MAY_BE_A_PART
        unfinished = rendered or is_shell or not _WAITING_FOR_SCRIPTS.isdisjoint(examined.extraction.gaps)
        if unfinished and not is_stopped and has_scripts(page) and self._tools.renderer:
            page = (await self._tools.renderer.render(self._fetcher, page, unfold=True)).page or page
            examined = await self._examine([page], self._part)
        if examined.refusal and examined.refusal[0] not in _MAY_BE_A_PART:
            # A short chapter on a site with scripts reads as a shell, in a browser too.
            is_short_chapter = examined.refusal[0] is Outcome.NEEDS_BROWSER and page.rendered
            if not (is_short_chapter and examined.extraction.clauses):
                raise NotRead(examined.refusal[0], f"{address}: {examined.refusal[1]}")
        if examined.extraction.truncated:
            raise NotRead(Outcome.INCOMPLETE, f"{address} was cut off")
        return page, examined

    async def _joined(self, address: str, pages: Sequence[Page]) -> Document:
        return _document(address, pages, await self._examine(pages, self._known))

    async def _examine(self, pages: Sequence[Page], known: KnownDocument) -> Examined:
        return await self._tools.parsers.run(examine, pages, known)


def _document(address: str, pages: Sequence[Page], examined: Examined) -> Document:
    if examined.refusal:
        outcome, reason = examined.refusal
        raise NotRead(outcome, f"{pages[0].url}: {reason}")
    hints = Hints(container=examined.extraction.container)
    return Document(address, tuple(pages), examined.extraction, examined.wording_hash, hints, examined.foreign)


def _check_count(pages: int, first: Page) -> None:
    if pages > MOST_PAGES:
        raise NotRead(Outcome.TOO_LARGE, f"{first.url} runs to more than {MOST_PAGES} pages")


def _raise_if_temporary(failure: NotRead) -> NotRead:
    """Raise a failure that may be gone tomorrow: the document is not read without that part."""
    if isinstance(failure, OutOfTime) or failure.outcome not in _LASTING:
        raise failure
    return failure
