"""Registering merchants, and what an operator may change about them."""

import re
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from rapidfuzz import fuzz, process
from sqlalchemy import ColumnElement, func, insert, or_, select
from sqlalchemy.orm import Session

from domain.errors import BadInput, NotInArchive
from domain.kinds import TERMS
from domain.merchants import Merchant, Origin, address_key, slugify, web_address
from storage.assessments import make_pending
from storage.bulk import batches
from storage.documents import document_of, pin
from storage.models import DocumentAddressRow, DocumentRow, MerchantAddressRow, MerchantRow

LEAST_LIKENESS = 80  # of 100: one wrong letter in five
LEAST_LIKENESS_OF_PART = 88  # stricter, since a long name has many parts to match by chance
SHORTEST_PART = 4  # letters
_NOT_THE_NAME = re.compile(r"^(?:https?-)?www-|-(?:cl|com|s-?p-?a|s-?a|ltda|limitada|e-?i-?r-?l)$")


def register(session: Session, merchants: Sequence[Merchant], origin: Origin, when: datetime) -> list[int]:
    """The ids of these merchants, in order. A known address is the same merchant, under whatever name."""
    ids = []
    for batch in batches(merchants):
        listed: dict[str, Merchant] = {}
        for merchant in batch:
            listed.setdefault(address_key(merchant.url), merchant)
        query = select(MerchantAddressRow.key, MerchantRow).join(MerchantRow).where(MerchantAddressRow.key.in_(listed))
        known = dict(session.execute(query).all())
        for key, row in known.items():
            if origin in (Origin.LIST, Origin.ADDED):
                _update(session, row, listed[key], key, origin)
        known |= _adopt(session, {key: each for key, each in listed.items() if key not in known}, origin, when)
        added = add_merchants(session, {key: each for key, each in listed.items() if key not in known}, origin, when)
        for key, merchant in listed.items():
            id = added.get(key) or known[key].id
            if merchant.terms_url or (origin is Origin.LIST and key in known):
                _apply_listed_pin(session, known.get(key) or session.get_one(MerchantRow, id), merchant.terms_url, when)
            ids.append(id)
    return list(dict.fromkeys(ids))


def add_merchant(session: Session, merchant: Merchant, origin: Origin, when: datetime) -> MerchantRow:
    (id,) = add_merchants(session, {merchant.url and address_key(merchant.url): merchant}, origin, when).values()
    return session.get_one(MerchantRow, id)


def find_merchant(session: Session, reference: str, *among: ColumnElement[bool]) -> MerchantRow:
    """Return `merchant_named`, or raise. A misspelt name is only suggested: it may be another's."""
    if row := merchant_named(session, reference, *among):
        return row
    hints = ", ".join(row.slug for row in similar_merchants(session, reference, *among))
    raise NotInArchive(f"no merchant {reference!r}" + (f"; did you mean {hints}?" if hints else ""))


def merchant_named(session: Session, reference: str, *among: ColumnElement[bool]) -> MerchantRow | None:
    """Find a merchant by slug, name or home address. Case, accents, spaces and punctuation do not matter."""
    allowed = select(MerchantRow).where(*among)
    if row := session.scalar(allowed.where(MerchantRow.slug == reference)):
        return row
    if (home := merchant_at(session, reference)) and session.scalar(allowed.where(MerchantRow.id == home.id)):
        return home
    wanted = slugify(reference)
    letters = wanted.replace("-", "")
    # A renamed merchant keeps its slug, so its name is tried too, by the letters that take no accent.
    by_name = MerchantRow.name.ilike("%".join(["", *re.sub("[aeiounc]", "", letters), ""]))
    close = or_(func.replace(MerchantRow.slug, "-", "") == letters, by_name, MerchantRow.name == reference)
    found = session.execute(select(MerchantRow.slug, MerchantRow.name).where(*among, close))
    names = {slug: slugify(name) for slug, name in found}
    named = [slug for slug, name in names.items() if name == wanted]
    named = sorted(named or (slug for slug, name in names.items() if name.replace("-", "") == letters))
    if len(named) > 1:
        raise BadInput(f"{reference!r} names several merchants: {', '.join(named[:10])}")
    return session.scalars(allowed.where(MerchantRow.slug == named[0])).one() if named else None


def similar_merchants(session: Session, typed: str, *among: ColumnElement[bool], limit: int = 5) -> list[MerchantRow]:
    """Those whose name is like the typed one or holds it, the closest first."""
    wanted, ids, names = _letters(slugify(typed)), [], []
    query = select(MerchantRow.id, MerchantRow.slug, MerchantRow.name).where(*among).order_by(MerchantRow.slug)
    for id, slug, name in session.connection().execute(query):
        # Most slugs are the name's own, which spares folding it.
        for spelling in {slug, slug if name.lower().replace(" ", "-") == slug else slugify(name)}:
            ids.append(id)
            names.append(_letters(spelling))
    whole = process.extract(wanted, names, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, limit=2 * limit)
    parts = process.extract(wanted, names, scorer=fuzz.partial_ratio, score_cutoff=LEAST_LIKENESS_OF_PART, limit=None)
    places = [place for _, _, place in whole] + [
        place for name, _, place in parts if min(len(name), len(wanted)) >= SHORTEST_PART or name.startswith(wanted)
    ]
    return [session.get_one(MerchantRow, id) for id in list(dict.fromkeys(ids[place] for place in places))[:limit]]


def merchant_at(session: Session, address: str) -> MerchantRow | None:
    """The merchant whose home is, or was, at this address."""
    try:
        key = address_key(web_address(address))
    except BadInput:
        return None
    return session.scalar(select(MerchantRow).join(MerchantAddressRow).where(MerchantAddressRow.key == key))


def all_merchants(session: Session) -> list[tuple[int, str, Origin, Merchant]]:
    """Those with a site to crawl and not taken off their list, with their id and slug, in the order of adding."""
    query = select(*(MerchantRow.__table__.c[name] for name in ("id", "slug", "origin", "name", "url", "sector")))
    rows = session.execute(
        query.where(MerchantRow.url != "", MerchantRow.unlisted_at.is_(None)).order_by(MerchantRow.id)
    )
    return [(row.id, row.slug, Origin(row.origin), Merchant(row.name, row.url, row.sector)) for row in rows]


def has_own_merchants(session: Session) -> bool:
    """Whether the user has listed, added or imported any."""
    return session.scalar(select(MerchantRow.id).where(MerchantRow.origin != Origin.SHIPPED).limit(1)) is not None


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


def set_sector(session: Session, merchant: MerchantRow, sector: str) -> None:
    """The law differs by trade, so a new sector outdates the merchant's findings. An empty one changes nothing."""
    if sector and sector != merchant.sector:
        merchant.sector = sector
        make_pending(session, merchant.id)


def documents_overview(session: Session) -> list[dict[str, Any]]:
    """A row for each document: where it is, how it was found and how its last check went."""
    query = select(
        *(MerchantRow.slug, MerchantRow.name, MerchantRow.sector, MerchantRow.url, MerchantRow.paused),
        *(MerchantRow.unlisted_at, DocumentRow.key),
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


def _letters(slug: str) -> str:
    return _NOT_THE_NAME.sub("", slug).replace("-", "")


def _adopt(session: Session, new: Mapping[str, Merchant], origin: Origin, when: datetime) -> dict[str, MerchantRow]:
    """Give a listed site to the merchant that was imported under that name with no address."""
    slugs = {key: slugify(merchant.name) for key, merchant in new.items()}
    query = select(MerchantRow).where(MerchantRow.slug.in_(slugs.values()), MerchantRow.url == "")
    homeless, adopted = {row.slug: row for row in session.scalars(query)}, {}
    for key, merchant in new.items():
        if row := homeless.pop(slugs[key], None):
            move(session, row, merchant.url, when)
            set_sector(session, row, row.sector or merchant.sector)
            row.origin, row.extra = origin, row.extra | dict(merchant.extra)
            adopted[key] = row
    return adopted


def add_merchants(session: Session, new: Mapping[str, Merchant], origin: Origin, when: datetime) -> dict[str, int]:
    """Add merchants, each with its terms document and its address. Both mappings are by address key."""
    if not new:
        return {}
    slugs = _free_slugs(session, [slugify(merchant.name) for merchant in new.values()])
    rows = [
        {"slug": slug, "name": each.name, "sector": each.sector, "url": each.url, "extra": dict(each.extra)}
        for slug, each in zip(slugs, new.values(), strict=True)
    ]
    connection = session.connection()
    added = insert(MerchantRow).values(origin=origin, added_at=when).returning(MerchantRow.slug, MerchantRow.id)
    by_slug = dict(connection.execute(added, rows).all())
    ids = {key: by_slug[slug] for key, slug in zip(new, slugs, strict=True)}
    connection.execute(insert(DocumentRow), [{"merchant_id": id, "kind": TERMS} for id in ids.values()])
    if homes := [{"key": key, "merchant_id": id, "url": new[key].url, "since": when} for key, id in ids.items() if key]:
        connection.execute(insert(MerchantAddressRow), homes)
    return ids


def _free_slugs(session: Session, wanted: Sequence[str]) -> list[str]:
    taken = set(session.scalars(select(MerchantRow.slug).where(MerchantRow.slug.in_(wanted))))
    slugs = []
    for base in wanted:
        slugs.append(_numbered_slug(session, base, taken) if base in taken else base)
        taken.add(slugs[-1])
    return slugs


def _numbered_slug(session: Session, base: str, taken: Collection[str]) -> str:
    def slug(number: int) -> str:
        return base if number == 1 else f"{base}-{number}"

    def is_free(number: int) -> bool:
        stored = select(MerchantRow.id).where(MerchantRow.slug == slug(number))
        return slug(number) not in taken and not session.scalar(stored)

    # By doubling and halving, since thousands of rows of a long list may share a name.
    free = 1
    while not is_free(free):
        free *= 2
    return slug(bisect_left(range(free), True, lo=free // 2 + 1, key=is_free))


def _update(session: Session, row: MerchantRow, merchant: Merchant, key: str, origin: Origin) -> None:
    if merchant.name != key:  # a row without a name is called by its address
        row.name = merchant.name
    row.origin = origin
    set_sector(session, row, merchant.sector)
    if merchant.extra:  # a list that lacks a column does not erase it
        row.extra = row.extra | dict(merchant.extra)
    if (
        row.url != merchant.url and address_key(row.url) == key
    ):  # a list that still has an earlier address does not undo a move
        row.url = merchant.url


def _apply_listed_pin(session: Session, row: MerchantRow, terms_url: str | None, when: datetime) -> None:
    if terms_url != row.listed_terms_url:
        document = document_of(session, row.id, TERMS)
        if terms_url or document.url == row.listed_terms_url:
            pin(session, document, terms_url, when)
        row.listed_terms_url = terms_url
