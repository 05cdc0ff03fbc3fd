"""A seeded random sample of merchants, stratified by popularity."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.errors import BadInput
from domain.merchants import Origin
from storage.discovery import popularity
from storage.models import MerchantRow
from storage.studies.records import Draw, Stratum


def draw_sample(session: Session, ids: Collection[int], size: int, seed: int, end: datetime) -> tuple[list[int], Draw]:
    """The frame is those of `ids` that had not left the list by `end`.

    Each band gets its share of the sample, so every merchant is as likely to be drawn and no figure needs weights.
    """
    ranks, wanted = popularity(), set(ids)
    query = select(
        MerchantRow.id, MerchantRow.slug, MerchantRow.origin, ranks.c.source, ranks.c.ranked_by, ranks.c.band
    )
    query = query.outerjoin(ranks, ranks.c.merchant_id == MerchantRow.id)
    strata, origins = defaultdict(list), Counter[str]()
    for row in session.execute(query.where(MerchantRow.unlisted_at.is_(None) | (MerchantRow.unlisted_at >= end))):
        if row.id in wanted:
            # By a hash, which no release of Python and no order of adding can change.
            ticket = hashlib.sha256(f"{seed} {row.slug}".encode()).digest()
            strata[row.ranked_by or "", row.band or 0].append((ticket, row.id))
            origins[row.source if row.origin == Origin.DISCOVERED and row.source else row.origin] += 1
    total = origins.total()
    if not 1 <= size <= total:
        raise BadInput(f"the sample must have between 1 and {total} merchants, which is the whole frame")
    keys = sorted(strata, key=lambda key: (not key[1], key))
    # Quotas are rounded along the strata from a seeded start, so even a band too small for one has its chance.
    start, seen = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()) % total, 0
    chosen, described = [], []
    for key in keys:
        members = sorted(strata[key])
        quota = (start + (seen + len(members)) * size) // total - (start + seen * size) // total
        seen += len(members)
        chosen += [id for _, id in members[:quota]]
        described.append(Stratum(*key, frame=len(members), drawn=quota))
    return sorted(chosen), Draw(seed, tuple(described), dict(sorted(origins.items())))
