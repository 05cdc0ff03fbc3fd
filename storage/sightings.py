"""The dated copies of documents: each version, and each later copy with its wording."""

from sqlalchemy import Subquery, select, union_all
from sqlalchemy.orm import Session

from storage.models.versions import SightingRow, VersionRow


def dated_copies() -> Subquery:
    """Columns `document_id`, `version_id`, `source` and `seen_at`. A night's unchanged reading is a check instead."""
    versions = select(
        VersionRow.document_id,
        VersionRow.id.label("version_id"),
        VersionRow.source,
        VersionRow.fetched_at.label("seen_at"),
    )
    sightings = select(SightingRow.document_id, SightingRow.version_id, SightingRow.source, SightingRow.seen_at)
    return union_all(versions, sightings).subquery("dated_copies")


def cited_version(session: Session, public_id: str) -> str:
    """Return the id of the version that a cited id stands for.

    When an earlier copy of the same wording is imported, the later version becomes a sighting of it.
    """
    query = select(VersionRow.public_id).join(SightingRow).where(SightingRow.public_id == public_id)
    return session.scalar(query) or public_id
