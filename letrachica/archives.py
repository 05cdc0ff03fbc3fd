"""Opening the archive that the settings name."""

from letrachica.settings import Settings
from storage.archive import Archive


def open_archive(settings: Settings, *, create: bool = False) -> Archive:
    """The home's own archive is made on first use; one named with `db` only if asked, since it may be a typo."""
    return Archive(settings.database, create=create or settings.db is None)
