"""What an operator does to merchants: list, add, pause, move and pin."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cssselect import HTMLTranslator, SelectorError
from sqlalchemy.orm import Session

from domain.clock import now
from domain.errors import BadInput
from domain.kinds import TERMS, parse_key, parse_kind
from domain.merchants import MAX_NAME, Merchant, Origin, web_address
from domain.text import clean
from letrachica.archives import open_archive
from letrachica.settings import Settings
from storage import documents, merchants
from storage.merges import require_unmerged
from storage.models import MerchantRow
from storage.queries.discovery import DOUBTFUL_BELOW, NO_TERMS


def list_merchants(settings: Settings, *, doubtful: bool = False, missing: bool = False) -> list[dict[str, Any]]:
    """A row for each document. With both filters, those that meet either."""
    with open_archive(settings) as archive, archive.read() as session:
        rows = merchants.documents_overview(session)
    if doubtful or missing:
        return [row for row in rows if (doubtful and _is_doubtful(row)) or (missing and _is_missing(row))]
    return rows


def merchant_addresses(settings: Settings, reference: str) -> list[dict[str, Any]]:
    with open_archive(settings) as archive, archive.read() as session:
        return merchants.address_history(session, merchants.find_merchant(session, reference).id)


def add_merchant(settings: Settings, name: str, url: str, sector: str = "", terms_url: str | None = None) -> str:
    """Add a merchant, and return its slug."""
    merchant = Merchant(clean(name), web_address(url), clean(sector).lower(), terms_url and web_address(terms_url))
    if not 0 < len(merchant.name) <= MAX_NAME:
        raise BadInput(f"the name must have between 1 and {MAX_NAME} characters")
    with open_archive(settings, create=True) as archive, archive.write() as session:
        if known := merchants.merchant_at(session, merchant.url):
            raise BadInput(f"{merchant.url} is already the address of {known.slug}")
        (id,) = merchants.register(session, [merchant], Origin.ADDED, now())
        return session.get_one(MerchantRow, id).slug


def pause_merchant(settings: Settings, reference: str, paused: bool = True) -> str:
    with _editing(settings, reference) as (session, merchant):
        require_unmerged(session, merchant)
        merchant.paused = paused
        merchant.unlisted_at = merchant.unlisted_at if paused else None
        return merchant.slug


def move_merchant(settings: Settings, reference: str, url: str) -> str:
    with _editing(settings, reference) as (session, merchant):
        merchants.move(session, merchant, web_address(url), now())
        return merchant.slug


def pin_document(
    settings: Settings,
    reference: str,
    url: str | None = None,
    selector: str | None = None,
    kind: str = TERMS,
    key: str = "",
) -> str:
    """Fix the document's address, the part of its page to read, or both."""
    if not url and not selector:
        raise BadInput("give an address, a selector or both")
    try:
        HTMLTranslator().css_to_xpath(selector or "*")
    except SelectorError as error:
        raise BadInput(f"{selector!r} is not a CSS selector that we can use: {error}") from None
    with _editing(settings, reference) as (session, merchant):
        document = documents.document_of(session, merchant.id, parse_kind(kind), parse_key(key))
        if url:
            documents.pin(session, document, web_address(url), now())
        if selector:
            document.selector, document.hints = selector, {}
        return merchant.slug


def unpin_document(settings: Settings, reference: str, kind: str = TERMS, key: str = "") -> str:
    with _editing(settings, reference) as (session, merchant):
        document = documents.find_document(session, merchant, parse_kind(kind), parse_key(key))
        documents.pin(session, document, None, now())
        document.selector, document.hints = None, {}
        return merchant.slug


@contextmanager
def _editing(settings: Settings, reference: str) -> Iterator[tuple[Session, MerchantRow]]:
    with open_archive(settings) as archive, archive.write() as session:
        yield session, merchants.find_merchant(session, reference)


def _is_doubtful(row: dict[str, Any]) -> bool:
    return row["confidence"] is not None and row["confidence"] < DOUBTFUL_BELOW


def _is_missing(row: dict[str, Any]) -> bool:
    return row["last_outcome"] in NO_TERMS or bool(row["last_outcome"] and not row["document_url"])
