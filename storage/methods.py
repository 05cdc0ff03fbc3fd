"""Keeping an older program from redoing, with its older methods, what a newer one stored."""

from sqlalchemy import select, update

from domain.errors import ArchiveError
from storage.archive import Archive
from storage.bulk import insert_missing
from storage.models.operations import MethodRow


def require_method(archive: Archive, name: str, number: int) -> None:
    """Record that the archive is now worked on with this method, or refuse if it has seen a later one."""
    with archive.read() as session:
        newest = session.scalar(select(MethodRow.number).filter_by(name=name)) or 0
    if newest > number:
        raise ArchiveError(
            f"{archive.name} was last worked on by a newer release ({name} {newest}, against {number} here), "
            "whose work this one would undo; upgrade Letra Chica"
        )
    if newest < number:
        with archive.write() as session:
            insert_missing(session, MethodRow, [{"name": name, "number": number}])
            session.execute(
                update(MethodRow).filter_by(name=name).where(MethodRow.number < number).values(number=number)
            )
