"""A merchant's documents: their addresses and pins."""

from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from domain.errors import NotInArchive
from domain.visits import FoundBy, Location
from storage.models import DocumentAddressRow, DocumentRow, MerchantAddressRow, MerchantRow

_HOMES = select(MerchantAddressRow.url).filter_by(merchant_id=bindparam("merchant")).order_by(MerchantAddressRow.key)


def document_of(session: Session, merchant_id: int, kind: str, key: str = "") -> DocumentRow:
    """The merchant's document of this kind and key, added if it has none yet."""
    document = session.scalar(select(DocumentRow).filter_by(merchant_id=merchant_id, kind=kind, key=key))
    if document is None:
        document = DocumentRow(merchant_id=merchant_id, kind=kind, key=key)
        session.add(document)
        session.flush()
    return document


def find_document(session: Session, merchant: MerchantRow, kind: str, key: str) -> DocumentRow:
    query = select(DocumentRow).filter_by(merchant_id=merchant.id, kind=kind)
    alike = session.scalars(query.order_by(DocumentRow.id).with_for_update()).all()
    if document := next((each for each in alike if each.key == key), None):
        return document
    keys = f"; their keys are {', '.join(repr(each.key) for each in alike)}" if alike else ""
    raise NotInArchive(f"{merchant.slug} has no such {kind} document{keys}")


def set_location(session: Session, document: DocumentRow, location: Location, when: datetime) -> None:
    if document.url != location.url or (location.pinned and document.found_by != FoundBy.PINNED):
        session.add(
            DocumentAddressRow(
                document_id=document.id,
                url=location.url,
                found_by=location.found_by,
                confidence=location.confidence,
                since=when,
            )
        )
    if document.url != location.url:
        document.hints = {}
    document.url, document.found_by, document.confidence = location.url, location.found_by, location.confidence


def pin(session: Session, document: DocumentRow, url: str | None, when: datetime) -> None:
    """Fix the document's address, or with None let the locator choose again."""
    if url:
        set_location(session, document, Location(url, FoundBy.PINNED), when)
    elif document.found_by == FoundBy.PINNED:
        forget_address(document)
    document.streak = 0  # earlier failures were at another address, and must not delay the next try


def pin_changed_since(session: Session, document: DocumentRow, when: datetime) -> bool:
    """Whether the document has since taken an address that a pin gave it, or left one."""
    query = select(DocumentAddressRow).filter_by(document_id=document.id).order_by(DocumentAddressRow.id)
    addresses = session.scalars(query).all()
    later = [address for address in addresses if address.since >= when and address.found_by == FoundBy.PINNED]
    earlier = [address for address in addresses if address.since <= when]
    was_pinned = bool(earlier) and earlier[-1].found_by == FoundBy.PINNED
    return bool(later) or (was_pinned and document.found_by != FoundBy.PINNED)


def homes_of(session: Session, merchant_id: int) -> tuple[str, ...]:
    """Return every address at which the merchant has been listed."""
    return tuple(session.scalars(_HOMES, {"merchant": merchant_id}))


def forget_address(document: DocumentRow) -> None:
    """Leave the locator to find the document anew."""
    document.url = document.found_by = document.confidence = None
    document.hints = {}
