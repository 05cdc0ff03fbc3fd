"""The stretches of a document's past of which we have no copy."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain.outcomes import READ
from domain.versions import Source
from storage.models import CheckRow
from storage.sightings import copies_of

LONG_UNSEEN = timedelta(days=45)  # monthly copies leave no gap
_DAILY = (Source.CRAWL, Source.OPEN_TERMS_ARCHIVE)  # they keep only changes, so a silence is no gap


@dataclass(frozen=True, slots=True)
class Unseen:
    """A long gap between two copies. The text may have said anything during it, even if they are alike."""

    since: datetime
    until: datetime


def unseen_stretches(session: Session, document_id: int) -> tuple[Unseen, ...]:
    """Return the long gaps after imported and archived copies, oldest first."""
    found = []
    for copy, following in pairwise(copies_of(session, document_id)):
        if (copy.source not in _DAILY or copy.source != following.source) and following.at - copy.at > LONG_UNSEEN:
            nights = select(func.min(CheckRow.checked_at), func.max(CheckRow.checked_at))
            nights = nights.where(CheckRow.document_id == document_id, CheckRow.outcome.in_(READ))
            first, last = session.execute(nights.where(CheckRow.checked_at.between(copy.at, following.at))).one()
            ends = [(copy.at, first), (last, following.at)] if first else [(copy.at, following.at)]
            found += [Unseen(since, until) for since, until in ends if until - since > LONG_UNSEEN]
    return tuple(found)
