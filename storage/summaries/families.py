"""Template families: merchants whose terms are nearly the same text."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from storage.bulk import insert_missing
from storage.models.summaries import FamilyBandRow, FamilyRow
from storage.summaries.sketches import DOCUMENT_BAND, DOCUMENT_HASHES, bands, resemblances, signature

# The share of word pairs in common. A template with the shop's name filled in and a few clauses of its own is above
# it; unrelated terms that quote the same law are far below.
SAME_TEMPLATE = 0.6
KEY_LENGTH = 12  # hex digits


def family_of(session: Session, words: Sequence[str]) -> str:
    """Return the family whose first text these terms most resemble, or start a new one.

    Comparing with first texts alone keeps a family's address stable, and keeps a chain of small steps from joining two.
    """
    signed = signature(words, DOCUMENT_HASHES)
    own_bands = bands(signed, DOCUMENT_BAND)
    near = select(FamilyBandRow.family).where(FamilyBandRow.band.in_(own_bands))
    founders = dict(session.execute(select(FamilyRow.key, FamilyRow.signature).where(FamilyRow.key.in_(near))).all())
    closeness, key = max(zip(resemblances(signed, founders.values()), founders, strict=True), default=(0.0, ""))
    if closeness < SAME_TEMPLATE:
        key = hashlib.sha256(signed.tobytes()).hexdigest()[:KEY_LENGTH]
        insert_missing(session, FamilyRow, [{"key": key, "signature": signed.tobytes()}])
        insert_missing(session, FamilyBandRow, [{"band": band, "family": key} for band in own_bands])
    return key
