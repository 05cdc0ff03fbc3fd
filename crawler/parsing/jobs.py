"""What the parser processes are asked. Each call answers all that a step needs, so that a page travels once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape

from crawler import locating
from crawler.extraction import extract, fingerprint, frames, meta_refresh, next_page, refusal
from crawler.extraction.document import extraction_of, parse_page
from crawler.extraction.web_page import ParsedPage
from crawler.locating import ANSWER, Candidate
from crawler.parsing import marks
from domain.documents import Extraction, Page, PageKind
from domain.errors import UnreadableDocument
from domain.kinds import RETURNS, TERMS
from domain.outcomes import Outcome
from domain.text import wording_hash
from domain.visits import KnownDocument

SHORT_WRAPPER = 2000  # characters; a page with less may only introduce a document that it embeds


@dataclass(frozen=True, slots=True)
class Examined:
    extraction: Extraction
    wording_hash: str
    fingerprint: str
    refusal: tuple[Outcome, str] | None
    refresh: str | None
    frames: list[str]
    next_page: str | None


@dataclass(frozen=True, slots=True)
class Survey:
    """Where a home page or a hub leads. The costlier fields are only filled when it has no sure link to the terms."""

    links: dict[str, list[Candidate]]
    hubs: list[Candidate]
    usual_paths: Sequence[str]
    kind: PageKind = PageKind.OTHER
    refresh: str | None = None
    modals: Sequence[str] = ()
    frames: Sequence[str] = ()


def examine_again(page: Page, known: KnownDocument, stored: str | None, thorough: bool) -> Examined | str:
    """The page's fingerprint alone, if the stored one shows that it would read the same. `thorough` always parses."""
    old_text, old_blocks = marks.parted(stored or "")
    text = fingerprint(page)
    if stored and text == old_text and not thorough:
        return stored
    sheet = parse_page(page, known.selector, known.hints.container)
    if old_blocks and marks.blocks_mark(sheet) == old_blocks and next_page(page) is None:
        return marks.joined(text, old_blocks)
    return _examined([page], [sheet], known)


def examine(pages: Sequence[Page], known: KnownDocument) -> Examined:
    """The pages read as one document, with where the last one points."""
    return _examined(pages, [parse_page(page, known.selector, known.hints.container) for page in pages], known)


def _examined(pages: Sequence[Page], sheets: Sequence[ParsedPage], known: KnownDocument) -> Examined:
    last, extraction = pages[-1], extraction_of(sheets)
    refused = refusal(extraction, known)
    doubtful = len(pages) == 1 and (refused is not None or extraction.length < SHORT_WRAPPER)
    # A doubtful page may come to frame the document while its own blocks stay the same.
    stands_alone = len(pages) == 1 and not doubtful and not last.rendered
    return Examined(
        extraction,
        wording_hash(extraction.clauses),
        marks.joined(fingerprint(last), marks.blocks_mark(sheets[0]) if stands_alone else ""),
        refused,
        refresh=_refresh(last) if doubtful else None,
        frames=frames(last) if doubtful else [],
        next_page=next_page(last),
    )


def survey(page: Page) -> Survey:
    links = {kind: locating.candidates(page, kind) for kind in (TERMS, RETURNS)}
    found = Survey(links, locating.hubs(page), locating.usual_paths(page))
    if any(link.score >= ANSWER for link in links[TERMS]):
        return found
    return replace(
        found,
        kind=extract([page]).kind,
        refresh=_refresh(page),
        modals=locating.modal_triggers(page),
        frames=frames(page),
    )


def is_challenge(page: Page) -> bool:
    try:
        return extract([page]).kind is PageKind.CHALLENGE
    except UnreadableDocument:
        return False


def _refresh(page: Page) -> str | None:
    """The Refresh header means the same as the meta element."""
    element = f'<html><meta http-equiv="refresh" content="{escape(page.headers.get("refresh", ""))}">'
    return meta_refresh(page) or meta_refresh(Page(page.url, element.encode(), "text/html"))
