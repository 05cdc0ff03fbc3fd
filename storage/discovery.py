"""Storing listed sites and their verdicts, and making merchants of the sellers."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Subquery, func, select, text, update
from sqlalchemy.orm import Session

from domain.discovery import CRUX, Decision, Site, Verdict
from domain.errors import NotInArchive
from domain.merchants import Merchant, Origin, address_key, slugify
from storage.bulk import insert_missing
from storage.merchants import add_merchants
from storage.models import MerchantAddressRow, MerchantRow
from storage.models.discovery import ListedSiteRow

KNOWN = "already in the archive"
_CHILEAN_FOLDERS = {"cl", "chile", "es-cl", "es_cl", "cl-es"}


@dataclass(frozen=True, slots=True)
class Listed:
    id: int
    band: int | None
    is_due: bool
    was_visited: bool


def list_sites(session: Session, sites: Sequence[Site], when: datetime) -> list[Listed]:
    """Add the new ones of a batch, and renew the bands. A known merchant's site needs no visit."""
    keys = [address_key(site.url) for site in sites]
    by_key = dict(sorted(zip(keys, sites, strict=True), key=lambda pair: -(pair[1].band or 0)))  # its best band
    columns = ListedSiteRow.__table__.c["key", "id", "band", "ranked_by", "verdict", "due_at", "merchant_id"]

    def stored(wanted: Collection[str]) -> dict[str, Any]:
        return {row.key: row for row in session.connection().execute(select(*columns).where(columns.key.in_(wanted)))}

    rows = stored(by_key)
    new = {key: by_key[key] for key in keys if key not in rows}
    insert_missing(session, ListedSiteRow, [_new_row(key, site, when) for key, site in new.items()])
    rows |= stored(new) if new else {}
    bands, reranked = {key: row.band for key, row in rows.items()}, defaultdict(list)
    for key, site in by_key.items():
        row = rows[key]
        may_rank = site.band and (site.source == CRUX or row.ranked_by in (None, site.source))
        if may_rank and (row.band, row.ranked_by) != (site.band, site.source):
            bands[key] = site.band
            reranked[site.band, site.source].append(row.id)
    for (band, source), ids in reranked.items():
        session.connection().execute(
            update(ListedSiteRow).where(columns.id.in_(ids)).values(band=band, ranked_by=source)
        )
    known = _merchants_at(session, [key for key, row in rows.items() if row.merchant_id is None])
    seller = {"verdict": Verdict.SELLER, "reason": KNOWN, "decided_at": when, "due_at": None}
    _update(session, [{"id": rows[key].id, "merchant_id": id, **seller} for key, id in known.items()])
    due = {key for key, row in rows.items() if key not in known and row.due_at and row.due_at <= when}
    return [Listed(rows[key].id, bands[key], key in due, bool(rows[key].verdict)) for key in keys]


def due_sites(session: Session, ids: Sequence[int], when: datetime) -> list[tuple[int, str]]:
    """The id and address of those that were due at that time and still are, in the order given."""
    query = select(ListedSiteRow.id, ListedSiteRow.url).where(ListedSiteRow.id.in_(ids), ListedSiteRow.due_at <= when)
    urls = {row.id: row.url for row in session.execute(query)}
    return [(id, urls[id]) for id in ids if id in urls]


def count_decided_since(session: Session, when: datetime) -> int:
    return session.scalar(select(func.count()).where(ListedSiteRow.decided_at > when)) or 0


def record_decisions(session: Session, decided: Sequence[tuple[int, Decision]], when: datetime) -> None:
    """A site that was settled meanwhile, by the operator or by a job done twice, stays as it is."""
    _take_turn(session)
    query = select(ListedSiteRow.id, ListedSiteRow.url).where(ListedSiteRow.due_at.is_not(None))
    urls = dict(session.execute(query.where(ListedSiteRow.id.in_([id for id, _ in decided]))).all())
    decisions = {id: decision for id, decision in decided if id in urls}
    sellers = {id: _merchant(urls[id], each) for id, each in decisions.items() if each.verdict is Verdict.SELLER}
    merchant_ids = _watch(session, sellers, when)
    rows = [
        {name: getattr(decision, name) for name in ("verdict", "reason", "name", "sector", "platform", "ended_at")}
        | {"id": id, "reason_es": decision.reason_es, "decided_at": when, "merchant_id": merchant_ids.get(id)}
        | {"due_at": None if id in sellers else when + decision.rest}
        for id, decision in decisions.items()
    ]
    _update(session, rows)


def settle(session: Session, site_id: int, is_seller: bool, when: datetime) -> None:
    """Store the operator's decision. The site is never asked again, and `merchant add` can still overrule a no."""
    _take_turn(session)
    row = session.get(ListedSiteRow, site_id)
    if row is None or row.verdict != Verdict.DOUBTFUL:
        raise NotInArchive("that site no longer waits for a decision")
    row.verdict = Verdict.SELLER if is_seller else Verdict.NO_SALES
    row.reason, row.decided_at, row.due_at = "the operator's decision", when, None
    if is_seller:
        merchant = _merchant(row.url, Decision(Verdict.SELLER, "", row.name, row.sector, ended_at=row.ended_at))
        row.merchant_id = _watch(session, {row.id: merchant}, when)[row.id]


def described(session: Session, ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """What `discover` says of each site."""
    site = ListedSiteRow
    query = select(
        *(site.id, site.url, site.merchant_id.is_not(None).label("is_merchant")),
        func.coalesce(MerchantRow.name, site.name).label("name"),
        func.coalesce(MerchantRow.sector, site.sector).label("sector"),
        *(site.reason, site.verdict, site.platform, MerchantRow.slug, site.source, site.band, site.decided_at),
    )
    found: dict[Any, dict[str, Any]] = {}
    for row in session.execute(query.outerjoin_from(site, MerchantRow).where(site.id.in_(ids))).mappings():
        values = dict(row) | {"reason": row["reason"] or "not visited yet"}
        found[values.pop("id")] = values
    return found


def popularity() -> Subquery:
    """By merchant: the source that first named one of its sites, and its best band, CrUX's before Tranco's."""
    site = ListedSiteRow
    best = (site.band.is_(None), site.ranked_by != CRUX, site.band, site.id)
    places = (
        select(
            *(site.merchant_id, site.band, site.ranked_by),
            func.first_value(site.source).over(partition_by=site.merchant_id, order_by=site.id).label("source"),
            func.row_number().over(partition_by=site.merchant_id, order_by=best).label("place"),
        )
        .where(site.merchant_id.is_not(None))
        .subquery()
    )
    return select(places).where(places.c.place == 1).subquery()


def sources_used(session: Session) -> set[str]:
    """Those that named or ranked a merchant, and so are owed credit."""
    query = select(ListedSiteRow.source, ListedSiteRow.ranked_by).where(ListedSiteRow.merchant_id.is_not(None))
    return {name for row in session.execute(query.distinct()) for name in row if name}


def _new_row(key: str, site: Site, when: datetime) -> dict[str, Any]:
    ranked = {"band": site.band, "ranked_by": site.source if site.band else None}
    return {"key": key, "url": site.url, "source": site.source, "listed_at": when, "due_at": when, **ranked}


def _merchant(listed_url: str, decision: Decision) -> Merchant:
    """Its home is where the listed address led, if that is a site's front or its section for Chile."""
    listed, ended = urlsplit(listed_url), urlsplit(decision.ended_at or listed_url)
    front = f"{ended.scheme}://{ended.netloc}/"
    folder = ended.path.strip("/").partition("/")[0]
    if listed.path != "/" or listed.query:
        home = listed_url
    elif folder.lower() in _CHILEAN_FOLDERS or folder.lower().endswith("-cl"):
        home = f"{front}{folder}/"
    elif address_key(front) in (address_key(listed_url), address_key(ended._replace(query="").geturl())):
        home = front
    else:
        home = listed_url  # it led to a page inside another site, which may be a marketplace
    is_elsewhere = home == listed_url and address_key(front) != address_key(f"{listed.scheme}://{listed.netloc}")
    return Merchant(address_key(home) if is_elsewhere else decision.name or address_key(home), home, decision.sector)


def _watch(session: Session, sellers: Mapping[int, Merchant], when: datetime) -> dict[int, int]:
    """The merchant of each site, added unless its home is known. A name alone never makes two the same."""
    keys = {id: address_key(merchant.url) for id, merchant in sellers.items()}
    ids = _merchants_at(session, set(keys.values()))
    slugs = {keys[id]: (slugify(each.name), each) for id, each in sellers.items() if keys[id] not in ids}
    taken = set(session.scalars(select(MerchantRow.slug).where(MerchantRow.slug.in_(s for s, _ in slugs.values()))))
    new = {}
    for key, (slug, each) in slugs.items():
        new[key] = Merchant(f"{each.name} ({key})", each.url, each.sector) if slug in taken else each
        taken.add(slug)
    ids |= add_merchants(session, new, Origin.DISCOVERED, when)
    return {id: ids[key] for id, key in keys.items()}


def _merchants_at(session: Session, keys: Collection[str]) -> dict[str, int]:
    query = select(MerchantAddressRow.key, MerchantAddressRow.merchant_id).where(MerchantAddressRow.key.in_(keys))
    return dict(session.execute(query).all())


def _update(session: Session, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        session.execute(update(ListedSiteRow), rows)


def _take_turn(session: Session) -> None:
    """Two workers must not add the same merchant at once. SQLite has one writer anyway."""
    if session.get_bind().dialect.name == "postgresql":
        session.execute(text("SELECT pg_advisory_xact_lock(hashtextextended('letrachica discovery', 0))"))
