"""Storing a study, and getting it back."""

import hashlib
import zlib
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.errors import NotInArchive
from storage.bulk import insert_missing
from storage.models import MerchantRow
from storage.models.operations import StudyRow
from storage.models.versions import SetAsideRow
from storage.studies.records import Member, Quotation, Study

_JSON = TypeAdapter(Study)


def pack(study: Study) -> bytes:
    return zlib.compress(_JSON.dump_json(study))


def freeze(session: Session, study: Study, when: datetime) -> str:
    """Return its id: the day and a hash of the content, so the same study always gets the same."""
    id = f"{study.day}-{hashlib.sha256(_JSON.dump_json(study)).hexdigest()[:10]}"
    insert_missing(session, StudyRow, [{"id": id, "frozen_at": when, "content": pack(study)}])
    return id


def load_study(session: Session, id: str) -> Study:
    """As it was frozen. A merchant withheld since, or whose text was retracted, keeps its counts but not its name."""
    row = session.get(StudyRow, id.strip().lower())
    if row is None:
        raise NotInArchive(f"no study {id!r}; `letrachica study --list` shows those of this archive")
    study = _JSON.validate_json(zlib.decompress(row.content))
    withheld = set(session.scalars(select(MerchantRow.slug).where(MerchantRow.withheld)))
    retracted = set(session.scalars(select(SetAsideRow.public_id).where(SetAsideRow.restored_at.is_(None))))
    members = [
        _unnamed(member, study)
        if member.slug in withheld or any(text.version in retracted for text in member.texts)
        else member
        for member in study.members
    ]
    # Last, since a place in the alphabet would give the name away.
    return replace(study, members=tuple(sorted(members, key=lambda member: not member.slug)))


def frozen_studies(session: Session) -> list[dict[str, Any]]:
    query = select(StudyRow.id, StudyRow.frozen_at).order_by(StudyRow.frozen_at, StudyRow.id)
    return [dict(row) for row in session.execute(query).mappings()]


def _unnamed(member: Member, study: Study) -> Member:
    return replace(
        member,
        slug="",
        name="",
        url="",
        extra={heading: value for heading, value in member.extra.items() if heading in study.groups},
        texts=(),
        quotations=tuple(Quotation(each.subject, "", confirmed=each.confirmed) for each in member.quotations),
    )
