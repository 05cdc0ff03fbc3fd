"""Telling a page that keeps swapping between texts from one that has changed."""

from datetime import datetime, timedelta
from itertools import groupby

from sqlalchemy.orm import Session

from domain.outcomes import Outcome
from domain.versions import Source
from storage.checks import had_outcome_since
from storage.lineage import history_of
from storage.models import DocumentRow

RECENT_VERSIONS = 6  # enough for three variants to come round twice
STILL_SWAPPING = timedelta(days=30)
SETTLED_AFTER = 7  # checks in a row; an even toss between two texts gives such a run about once in 250 nights


def is_alternating(session: Session, document: DocumentRow, wording_hash: str, when: datetime) -> bool:
    """The first return to an earlier text is a change like any other. Only further swaps are held back."""
    if document.last_outcome == Outcome.ALTERNATING and document.streak >= SETTLED_AFTER:
        return False
    recent = [version for version in history_of(session, document.id) if version.source == Source.CRAWL]
    recent = recent[-RECENT_VERSIONS:]
    wordings = [wording for wording, _ in groupby(version.wording_hash for version in recent)]
    has_returned = len(set(wordings)) < len(wordings)
    if not has_returned or wording_hash not in wordings[:-1]:
        return False
    since = when - STILL_SWAPPING
    return recent[-1].fetched_at >= since or had_outcome_since(session, document.id, Outcome.ALTERNATING, since)
