"""Telling this archive from another, and from an older copy of itself.

A counter or a time would not do: a backup that is opened and written to overtakes the archive that it came from.
"""

from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from storage.models.operations import IdentityRow, MarkRow

_IDENTITY = select(IdentityRow.id)


def archive_id(session: Session) -> str:
    """A UUID that survives backup, restore and a move to another database."""
    return session.scalars(_IDENTITY).one()


def leave_mark(session: Session) -> str:
    """Mark the present moment. From now on this archive has the mark, and so do its later copies."""
    token = uuid4().hex
    session.add(MarkRow(token=token))
    return token


def has_mark(session: Session, token: str) -> bool:
    """Whether the archive has the mark. Another archive does not, nor a copy taken before it was left."""
    return session.get(MarkRow, token) is not None
