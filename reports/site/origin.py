"""Which archive a site was written from, how recent that was, and with what options."""

from dataclasses import replace

from sqlalchemy.orm import Session

from domain.audience import Audience
from domain.errors import BadInput
from reports.pages.rendering import Publisher
from reports.site.folder import Folder
from reports.site.parts import Parts
from storage.archive import Archive
from storage.identity import archive_id, has_mark, leave_mark
from storage.queries.sites import knows_most, remember_site


class OtherArchive(BadInput):
    """The site was written from another archive, or from a later state of this one."""


def claim(folder: Folder, archive: Archive, parts: Parts, *, force: bool) -> None:
    """Refuse a folder that this archive or these options would spoil, and else record them in it."""
    with archive.write() as session:
        if not force:
            _check(folder, session, parts)
        remember_site(session, folder.root)
        publisher = parts.publisher
        origin = {
            "archive": archive_id(session),
            "mark": leave_mark(session),
            "publisher": {"contact": publisher.contact, "public_url": publisher.public_url},
            "audience": publisher.audience,
            "languages": parts.languages,
            "pdfs": parts.pdfs,
        }
    # Only once a file changes: a backup taken since the site last changed is as good as the archive.
    folder.before_changing(origin)


def as_last_written(folder: Folder, parts: Parts) -> Parts:
    """Return the options that the site was last written with, or these if it does not say."""
    if not (origin := folder.origin):
        return parts
    publisher = Publisher(**origin["publisher"], audience=Audience(origin["audience"]))
    return replace(parts, publisher=publisher, languages=tuple(origin["languages"]), pdfs=origin["pdfs"])


def _check(folder: Folder, session: Session, parts: Parts) -> None:
    advice = "choose another folder, or use `report --force` to replace the site"
    if not (origin := folder.origin):  # an earlier release recorded none, so go by its merchants
        slugs = folder.merchant_slugs()
        if slugs and not knows_most(session, slugs):
            raise OtherArchive(f"the site in {folder.root} has merchants that this archive lacks; {advice}")
    elif origin["archive"] != archive_id(session):
        raise OtherArchive(f"the site in {folder.root} was written from another archive; {advice}")
    elif not has_mark(session, origin["mark"]):
        raise OtherArchive(f"the site in {folder.root} is newer than this copy of the archive; {advice}")
    elif origin["audience"] == Audience.PUBLIC and parts.publisher.public_url is None:
        raise BadInput(
            f"the site in {folder.root} is public, and without the setting public_url it would show unreviewed "
            f"findings; set it, {advice}"
        )
