"""Merging two merchants that are one business, and undoing it."""

from typing import Any

from domain.clock import now
from letrachica.archives import open_archive
from letrachica.settings import Settings
from storage import merges
from storage.merchants import find_merchant
from storage.queries.discovery import merge_proposals


def proposed_merges(settings: Settings) -> list[dict[str, Any]]:
    with open_archive(settings) as archive, archive.read() as session:
        return [
            {"merchant": each.absorbed.slug, "into": each.kept.slug, "evidence": list(map(str, each.evidence))}
            for each in merge_proposals(session)
        ]


def merge_merchants(settings: Settings, merchant: str, into: str) -> str:
    """Return the slug of the one that goes on."""
    with open_archive(settings) as archive, archive.write() as session:
        kept = find_merchant(session, into)
        merges.merge(session, find_merchant(session, merchant), kept, now())
        return kept.slug


def unmerge_merchant(settings: Settings, merchant: str) -> str:
    with open_archive(settings) as archive, archive.write() as session:
        merges.unmerge(session, absorbed := find_merchant(session, merchant))
        return absorbed.slug
