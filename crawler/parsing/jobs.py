"""What the parser processes are asked. Each call answers all that a step needs, so that a page travels once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crawler import locating
from crawler.extraction import extract, fingerprint, frames, meta_refresh, next_page, refusal
from crawler.locating import ANSWER, Candidate
from domain.documents import DocumentKind, Extraction, Page, PageKind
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

    links: dict[DocumentKind, list[Candidate]]
    hubs: list[Candidate]
    usual_paths: Sequence[str]
    kind: PageKind = PageKind.OTHER
    refresh: str | None = None
    modals: Sequence[str] = ()
    frames: Sequence[str] = ()


def examine(pages: Sequence[Page], known: KnownDocument, unless: str | None = None) -> Examined | None:
    """The pages read as one document, with where the last one points. None if its fingerprint is `unless`."""
    last = pages[-1]
    mark = fingerprint(last)
    if mark == unless:
        return None
    extraction = extract(pages, selector=known.selector, container=known.hints.container)
    refused = refusal(extraction, known)
    doubtful = len(pages) == 1 and (refused is not None or extraction.length < SHORT_WRAPPER)
    return Examined(
        extraction,
        wording_hash(extraction.clauses),
        mark,
        refused,
        refresh=meta_refresh(last) if doubtful else None,
        frames=frames(last) if doubtful else [],
        next_page=next_page(last),
    )


def survey(page: Page) -> Survey:
    links = {kind: locating.candidates(page, kind) for kind in DocumentKind}
    found = Survey(links, locating.hubs(page), locating.usual_paths(page))
    if any(link.score >= ANSWER for link in links[DocumentKind.TERMS]):
        return found
    return replace(
        found,
        kind=extract([page]).kind,
        refresh=meta_refresh(page),
        modals=locating.modal_triggers(page),
        frames=frames(page),
    )
