"""Registering merchants, and what an operator may change about them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from domain.errors import BadInput, NotInArchive
from domain.kinds import TERMS
from domain.merchants import Merchant, Origin, address_key, slugify, web_address
from storage.bulk import batches
from storage.documents import document_of, pin
from storage.models import DocumentAddressRow, DocumentRow, MerchantAddressRow, MerchantRow


def register(session: Session, merchants: Sequence[Merchant], origin: Origin, when: datetime) -> list[int]:
    """The ids of these merchants, in order. A known address is the same merchant, under whatever name."""
    ids = []
    for batch in batches(merchants):
        keys = [address_key(merchant.url) for merchant in batch]
        query = select(MerchantAddressRow.key, MerchantRow).join(MerchantRow).where(MerchantAddressRow.key.in_(keys))
        known = dict(session.execute(query).all())
        for key, merchant in zip(keys, batch, strict=True):
            if key not in known:
                known[key] = _adopt(session, merchant, origin, when) or add_merchant(session, merchant, origin, when)
            elif origin in (Origin.LIST, Origin.ADDED):
                _update(known[key], merchant, key, origin)
            if origin is Origin.LIST or merchant.terms_url:
                _apply_listed_pin(session, known[key], merchant.terms_url, when)
            ids.append(known[key].id)
    return list(dict.fromkeys(ids))


def add_merchant(session: Session, merchant: Merchant, origin: Origin, when: datetime) -> MerchantRow:
    row = MerchantRow(
        slug=_free_slug(session, merchant.name),
        name=merchant.name,
        sector=merchant.sector,
        url=merchant.url,
        origin=origin,
        added_at=when,
    )
    session.add(row)
    session.flush()
    session.add(DocumentRow(merchant_id=row.id, kind=TERMS))
    if merchant.url:
        session.add(MerchantAddressRow(key=address_key(merchant.url), merchant_id=row.id, url=row.url, since=when))
    return row


def find_merchant(session: Session, reference: str, *among: ColumnElement[bool]) -> MerchantRow:
    """By slug, name or home address. A merchant that fails the conditions is not even suggested."""
    allowed = select(MerchantRow).where(*among)
    if row := session.scalar(allowed.where(MerchantRow.slug == reference)):
        return row
    if (home := merchant_at(session, reference)) and session.scalar(allowed.where(MerchantRow.id == home.id)):
        return home
    wanted = slugify(reference)
    # A renamed merchant keeps its slug, so its name is tried too, with wildcards for the letters that take accents.
    by_name = MerchantRow.name.ilike(f"%{re.sub('[aeioun-]+', '%', wanted)}%") | (MerchantRow.name == reference)
    names = select(MerchantRow.slug, MerchantRow.name).where(*among, MerchantRow.slug.contains(wanted) | by_name)
    close = session.execute(names.order_by(MerchantRow.slug)).all()
    named = [slug for slug, name in close if slugify(name) == wanted]
    if len(named) == 1:
        return session.scalars(allowed.where(MerchantRow.slug == named[0])).one()
    if named:
        raise BadInput(f"{reference!r} names several merchants: {', '.join(named[:10])}")
    hints = ", ".join([slug for slug, _ in close if wanted in slug][:5])
    raise NotInArchive(f"no merchant {reference!r}" + (f"; did you mean {hints}?" if hints else ""))


def merchant_at(session: Session, address: str) -> MerchantRow | None:
    """The merchant whose home is, or was, at this address."""
    try:
        key = address_key(web_address(address))
    except BadInput:
        return None
    return session.scalar(select(MerchantRow).join(MerchantAddressRow).where(MerchantAddressRow.key == key))


def all_merchants(session: Session) -> list[tuple[int, str, Origin, Merchant]]:
    """Those with a site to crawl, with their id and slug, in the order in which they were added."""
    rows = session.execute(select(MerchantRow.__table__).where(MerchantRow.url != "").order_by(MerchantRow.id))
    return [(row.id, row.slug, Origin(row.origin), Merchant(row.name, row.url, row.sector)) for row in rows]


def paused_ids(session: Session) -> set[int]:
    return set(session.scalars(select(MerchantRow.id).where(MerchantRow.paused)))


def move(session: Session, merchant: MerchantRow, url: str, when: datetime) -> None:
    """Give the merchant a new home. The old address still names it."""
    holder = merchant_at(session, url)
    if holder is None:
        session.add(MerchantAddressRow(key=address_key(url), merchant_id=merchant.id, url=url, since=when))
    elif holder is not merchant:
        raise BadInput(f"{url} is already the address of {holder.slug}")
    merchant.url, merchant.home_read_at, merchant.retry_after = url, None, None
    document_of(session, merchant.id, TERMS).streak = 0  # its failures were at the old address


def documents_overview(session: Session) -> list[dict[str, Any]]:
    """A row for each document: where it is, how it was found and how its last check went."""
    query = select(
        *(MerchantRow.slug, MerchantRow.name, MerchantRow.sector, MerchantRow.url, MerchantRow.paused),
        *(DocumentRow.kind, DocumentRow.url.label("document_url"), DocumentRow.found_by, DocumentRow.confidence),
        *(DocumentRow.selector, DocumentRow.last_outcome, DocumentRow.last_detail, DocumentRow.streak),
        *(DocumentRow.last_checked_at, DocumentRow.last_read_at),
    ).join(DocumentRow)
    return [dict(row) for row in session.execute(query.order_by(MerchantRow.slug, DocumentRow.id)).mappings()]


def address_history(session: Session, merchant_id: int) -> list[dict[str, Any]]:
    """Every address that the merchant's home and documents have had, oldest first."""
    homes = session.scalars(select(MerchantAddressRow).filter_by(merchant_id=merchant_id))
    rows: list[dict[str, Any]] = [
        {"since": home.since, "kind": "home", "url": home.url, "found_by": None} for home in homes
    ]
    query = select(DocumentAddressRow.since, DocumentRow.kind, DocumentAddressRow.url, DocumentAddressRow.found_by)
    rows += map(dict, session.execute(query.join(DocumentRow).where(DocumentRow.merchant_id == merchant_id)).mappings())
    return sorted(rows, key=lambda row: row["since"])


def _adopt(session: Session, merchant: Merchant, origin: Origin, when: datetime) -> MerchantRow | None:
    """History is often imported first, under a name alone. The first site listed by that name continues it."""
    row = session.scalar(select(MerchantRow).filter_by(slug=slugify(merchant.name), url=""))
    if row:
        move(session, row, merchant.url, when)
        row.sector, row.origin = row.sector or merchant.sector, origin
    return row


def _free_slug(session: Session, name: str) -> str:
    base = slugify(name)

    def slug(number: int) -> str:
        return base if number == 1 else f"{base}-{number}"

    def is_free(number: int) -> bool:
        return not session.scalar(select(MerchantRow.id).where(MerchantRow.slug == slug(number)))

    # By doubling and halving, since thousands of rows of a long list may share a name.
    free = 1
    while not is_free(free):
        free *= 2
    return slug(bisect_left(range(free), True, lo=free // 2 + 1, key=is_free))


def _update(row: MerchantRow, merchant: Merchant, key: str, origin: Origin) -> None:
    if merchant.name != key:  # a row without a name is called by its address
        row.name = merchant.name
    row.sector, row.origin = merchant.sector or row.sector, origin
    if address_key(row.url) == key:  # a list that still has an earlier address does not undo a move
        row.url = merchant.url


def _apply_listed_pin(session: Session, row: MerchantRow, terms_url: str | None, when: datetime) -> None:
    if terms_url != row.listed_terms_url:
        document = document_of(session, row.id, TERMS)
        if terms_url or document.url == row.listed_terms_url:
            pin(session, document, terms_url, when)
        row.listed_terms_url = terms_url
