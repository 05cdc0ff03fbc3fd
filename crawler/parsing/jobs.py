"""What the parser processes are asked. Each call answers all that a step needs, so that a page travels once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape

from crawler import locating
from crawler.extraction import extract, fingerprint, frames, meta_refresh, next_page, refusal
from crawler.extraction.blocks import ParsedPage
from crawler.extraction.document import extraction_of, parse_page
from crawler.locating import ANSWER, Candidate
from crawler.locating.addresses import words
from crawler.locating.countries import CHILE, ForeignText, country_of, foreign_text, is_chilean
from crawler.locating.country_choice import chile_link
from crawler.locating.parts import Parts, find_parts
from crawler.locating.policies import PolicyLinks, policy_links
from crawler.parsing import marks
from domain.documents import Extraction, Page, PageKind
from domain.errors import UnreadableDocument
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.text import wording_hash
from domain.visits import KnownDocument

SHORT_WRAPPER = 2000  # characters; a page with less may only introduce a document that it embeds
LARGEST_NOTICE = 200_000  # bytes; a larger page that links terms is a shop's, and no parking page
_A_SENTENCE = 60  # characters; less is a letterhead or a page number
_REPEATED = 0.7  # of a clause's runs of three words; hyphens and headings spoil the rest
_SHUT_OUT = {Outcome.BLOCKED, Outcome.PARKED, Outcome.CLOSED}


@dataclass(frozen=True, slots=True)
class Examined:
    extraction: Extraction
    wording_hash: str
    fingerprint: str
    refusal: tuple[Outcome, str] | None
    refresh: str | None
    frames: list[str]
    next_page: str | None
    parts: Parts
    foreign: ForeignText | None
    chile: str | None  # where the page says that Chile's version is, unless it is that version


@dataclass(frozen=True, slots=True)
class Survey:
    """Where a home page or a hub leads. The costlier fields are only filled when it has no sure link to the terms."""

    links: dict[str, list[Candidate]]  # by kind
    policies: PolicyLinks
    hubs: list[Candidate]
    platform: str | None
    chile: str | None
    shut: tuple[Outcome, str] | None = None  # why this is no page of a shop
    kind: PageKind = PageKind.OTHER
    refresh: str | None = None
    modals: Sequence[str] = ()
    frames: Sequence[str] = ()


def examine_again(page: Page, known: KnownDocument, stored: str | None, thorough: bool) -> Examined | str:
    """Examine the page, or return only its fingerprint if `stored` shows that it is unchanged.

    `thorough` always parses.
    """
    old_text, old_blocks = marks.parted(stored or "")
    text = fingerprint(page)
    if stored and text == old_text and not thorough:
        return stored
    sheet = parse_page(page, known.selector, known.hints.container)
    if old_blocks and not thorough and marks.blocks_mark(sheet) == old_blocks and next_page(page) is None:
        return marks.joined(text, old_blocks)
    return _examined([page], [sheet], known)


def examine(pages: Sequence[Page], known: KnownDocument) -> Examined:
    """Extract the pages as one document, and note where the last one points."""
    return _examined(pages, [parse_page(page, known.selector, known.hints.container) for page in pages], known)


def _examined(pages: Sequence[Page], sheets: Sequence[ParsedPage], known: KnownDocument) -> Examined:
    last, extraction = pages[-1], extraction_of(sheets)
    refused = refusal(extraction, known)
    doubtful = len(pages) == 1 and (refused is not None or extraction.length < SHORT_WRAPPER)
    # A doubtful page may come to frame the document while its own blocks stay the same.
    stands_alone = len(pages) == 1 and not doubtful and not last.rendered
    is_usable = refused is None or refused[0] not in (*_SHUT_OUT, Outcome.NOT_FOUND)
    may_lead_on = len(pages) == 1 and is_usable and known.selector is None
    return Examined(
        extraction,
        wording_hash(extraction.clauses),
        marks.joined(fingerprint(last), marks.blocks_mark(sheets[0]) if stands_alone else ""),
        refused,
        refresh=_refresh(last) if doubtful else None,
        frames=frames(last) if doubtful else [],
        next_page=next_page(last),
        parts=find_parts(last, extraction, known.kind) if may_lead_on else Parts(),
        foreign=foreign_text(extraction, pages[0].url),
        chile=chile_link(last) if may_lead_on and (refused or not is_chilean(extraction)) else None,
    )


def survey(page: Page) -> Survey:
    terms, policies = locating.candidates(page, TERMS), policy_links(page)
    chile = None if country_of(page.url) == CHILE else chile_link(page)
    links = {TERMS: terms, **policies.by_kind}
    found = Survey(links, policies, locating.hubs(page), locating.detect_platform(page), chile)
    if any(link.score >= ANSWER for link in terms):
        return replace(found, shut=closure(page))
    extraction = extract([page])
    return replace(
        found,
        shut=_closure(extraction),
        kind=extraction.kind,
        refresh=_refresh(page),
        modals=locating.modal_triggers(page),
        frames=frames(page),
    )


def closure(page: Page) -> tuple[Outcome, str] | None:
    """Return the outcome and its reason if the page is a challenge, or the notice of a parked or closed site."""
    try:
        return _closure(extract([page])) if len(page.body) < LARGEST_NOTICE else None
    except UnreadableDocument:
        return None


def is_copy(file: Extraction, page: Extraction) -> bool:
    """Whether a file only repeats the page that offers it, however each is cut into clauses."""

    def runs(text: str) -> set[tuple[str, ...]]:
        each = words(text).split()
        return set(zip(each, each[1:], each[2:], strict=False))

    shown = runs(" ".join(text for clause in page.clauses for text in (*clause.heading[-1:], clause.text)))
    in_file = [runs(clause.text) for clause in file.clauses if len(clause.text) >= _A_SENTENCE]
    return bool(in_file) and all(len(found & shown) >= _REPEATED * len(found) for found in in_file)


def _closure(extraction: Extraction) -> tuple[Outcome, str] | None:
    """Return the outcome and reason if the site shuts us out.

    A login page does not count, since it may still link the terms.
    """
    refused = refusal(extraction, KnownDocument(TERMS))
    return refused if refused and refused[0] in _SHUT_OUT and extraction.kind is not PageKind.LOGIN else None


def _refresh(page: Page) -> str | None:
    """Return the address that a meta refresh or a Refresh header leads to."""
    element = f'<html><meta http-equiv="refresh" content="{escape(page.headers.get("refresh", ""))}">'
    return meta_refresh(page) or meta_refresh(Page(page.url, element.encode(), "text/html"))
