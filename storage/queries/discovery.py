"""What waits for the operator: doubtful sellers, doubtful or missing terms, and merchants that may be one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from urllib.parse import urljoin

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from domain.discovery import Verdict
from domain.merchants import address_key
from domain.outcomes import READ, Outcome
from domain.visits import FoundBy
from storage.discovery import popularity
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.models.discovery import ListedSiteRow, MergeRow
from storage.models.documents import IS_MAIN_TERMS
from storage.shapes import AnyRow

DOUBTFUL_BELOW = 0.6  # the locator's confidence after reading a page that only resembles terms
NO_TERMS = frozenset({Outcome.NOT_FOUND, Outcome.NOT_TERMS, Outcome.HELD})
MOST_ALIKE = 3  # merchants; more with one text or one RUT share a platform's template
_WATCHED = ~MerchantRow.paused & MerchantRow.unlisted_at.is_(None) & (MerchantRow.url != "")
_MAIN_TERMS = (DocumentRow.merchant_id == MerchantRow.id) & IS_MAIN_TERMS


class Evidence(StrEnum):
    REDIRECT = "redirect"  # one's address or terms lead into the other's site
    RUT = "rut"
    SAME_TERMS = "same-terms"


@dataclass(frozen=True, slots=True)
class Party:
    slug: str
    name: str
    url: str


@dataclass(frozen=True, slots=True)
class Proposal:
    absorbed: Party
    kept: Party
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Waiting:
    total: int
    rows: Sequence[Any]


def doubtful_sellers(session: Session, limit: int, offset: int = 0) -> Waiting:
    """Return the sites that may be sellers and await a decision, the most visited first."""
    site = ListedSiteRow
    query = select(site.id, site.url, site.name, site.reason, site.reason_es, site.band)
    query = query.where(site.verdict == Verdict.DOUBTFUL)
    return _waiting(session, query.order_by(site.band.nulls_last(), site.id), limit, offset)


def doubtful_terms(session: Session, limit: int, offset: int = 0) -> Waiting:
    """Watched merchants whose terms are missing, or were located with doubt. The most visited first."""
    missing = DocumentRow.last_outcome.in_(NO_TERMS) | (
        DocumentRow.last_outcome.not_in(READ) & DocumentRow.url.is_(None)
    )
    doubtful = (DocumentRow.confidence < DOUBTFUL_BELOW) & (DocumentRow.found_by != FoundBy.PINNED)
    untried_pin = (DocumentRow.found_by.is_not_distinct_from(FoundBy.PINNED)) & (DocumentRow.streak == 0)
    ranks = popularity()
    query = (
        select(MerchantRow.slug, MerchantRow.name, MerchantRow.url, DocumentRow.url.label("terms_url"))
        .add_columns(DocumentRow.last_outcome, missing.label("missing"))
        .join_from(MerchantRow, DocumentRow, _MAIN_TERMS)
        .outerjoin(ranks, ranks.c.merchant_id == MerchantRow.id)
        .where(_WATCHED, (missing & ~untried_pin) | doubtful)
    )
    return _waiting(session, query.order_by(ranks.c.band.nulls_last(), MerchantRow.slug), limit, offset)


def merge_proposals(session: Session) -> list[Proposal]:
    """Return pairs of merchants that may be one, the best supported first.

    The one kept is where a redirect leads, or else the older.
    """
    query = (
        select(MerchantRow.id, MerchantRow.slug, MerchantRow.name, MerchantRow.url, MerchantRow.rut)
        .add_columns(DocumentRow.url.label("terms_url"), VersionRow.wording_hash)
        .join_from(MerchantRow, DocumentRow, _MAIN_TERMS)
        .outerjoin(VersionRow, VersionRow.id == DocumentRow.current_version_id)
    )
    rows = {row.id: row for row in session.execute(query.where(_WATCHED).order_by(MerchantRow.id))}
    decided = {frozenset(pair) for pair in session.execute(select(MergeRow.absorbed_id, MergeRow.kept_id))}
    found: dict[frozenset[int], tuple[int, int, dict[Evidence, None]]] = {}
    for absorbed, kept, evidence in (*_redirects(session, rows), *_alike(rows)):
        two_companies = len({rows[absorbed].rut, rows[kept].rut} - {None}) > 1
        if (pair := frozenset((absorbed, kept))) not in decided and not two_companies:
            found.setdefault(pair, (absorbed, kept, {}))[2][evidence] = None
    proposals = [Proposal(_party(rows[a]), _party(rows[b]), tuple(evidence)) for a, b, evidence in found.values()]
    return sorted(proposals, key=lambda each: (-len(each.evidence), each.kept.slug, each.absorbed.slug))


def _redirects(session: Session, rows: dict[int, AnyRow]) -> Iterator[tuple[int, int, Evidence]]:
    homes = {address_key(row.url): id for id, row in rows.items()}
    query = select(ListedSiteRow.merchant_id, ListedSiteRow.ended_at).where(ListedSiteRow.merchant_id.is_not(None))
    leads = [*session.execute(query), *((id, row.terms_url) for id, row in rows.items())]
    visitors = defaultdict(set)
    for id, url in leads:
        is_elsewhere = id in rows and url and not url.startswith(urljoin(rows[id].url, "/"))
        if is_elsewhere and (host := homes.get(address_key(urljoin(url, "/")), id)) != id:
            visitors[host].add(id)
    for host, ids in visitors.items():
        if len(ids) < MOST_ALIKE:  # more is a marketplace or a platform
            yield from ((id, host, Evidence.REDIRECT) for id in sorted(ids))


def _alike(rows: dict[int, AnyRow]) -> Iterator[tuple[int, int, Evidence]]:
    groups = defaultdict(list)
    for id, row in rows.items():
        groups[Evidence.RUT, row.rut].append(id)
        groups[Evidence.SAME_TERMS, row.wording_hash].append(id)
    for (evidence, value), (oldest, *others) in sorted(groups.items(), key=lambda group: group[0][0]):
        if value and len(others) < MOST_ALIKE:
            yield from ((id, oldest, evidence) for id in others)


def _party(row: AnyRow) -> Party:
    return Party(row.slug, row.name, row.url)


def _waiting(session: Session, query: Select[*tuple[Any, ...]], limit: int, offset: int) -> Waiting:
    total = session.scalar(select(func.count()).select_from(query.order_by(None).subquery()))
    return Waiting(total or 0, session.execute(query.limit(limit).offset(offset)).all())
