"""The folders in which static sites of this archive were written."""

from collections.abc import Collection
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from storage.bulk import insert_missing
from storage.models import MerchantRow
from storage.models.publishing import SiteRow


def remember_site(session: Session, folder: Path) -> None:
    insert_missing(session, SiteRow, [{"folder": str(folder)}])


def site_folders(session: Session) -> list[Path]:
    return [Path(folder) for folder in session.scalars(select(SiteRow.folder).order_by(SiteRow.folder))]


def knows_most(session: Session, slugs: Collection[str]) -> bool:
    """Whether the archive has over half of these merchants."""
    known = set(session.scalars(select(MerchantRow.slug)))
    return 2 * len(known.intersection(slugs)) > len(slugs)
