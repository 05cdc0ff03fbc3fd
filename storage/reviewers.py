"""Named reviewers and their signed-in browsers. Only hashes of tokens and cookies are stored."""

import hashlib
import hmac
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from domain.errors import BadInput, NotInArchive
from domain.text import clean, fold
from storage.models.reviews import ReviewerRow, SignInRow

LONGEST_NAME = 100


@dataclass(frozen=True, slots=True)
class Reviewer:
    name: str
    operator: bool = False  # holds the `token` setting, and may sign with any name or none


def checked_name(typed: str) -> str:
    if len(typed) > LONGEST_NAME:
        raise BadInput(f"a reviewer's name has at most {LONGEST_NAME} characters")
    return " ".join(clean(typed).split())


def add_reviewer(session: Session, name: str, when: datetime) -> str:
    """Return the new reviewer's token, which cannot be read again."""
    if not (name := checked_name(name)):
        raise BadInput("a reviewer needs a name")
    if known := _named(session, name):
        raise BadInput(f"{known.name} is already a reviewer; for a new token, remove them and add them again")
    token = secrets.token_urlsafe()
    session.add(ReviewerRow(name=name, token_hash=_hash(token), added_at=when))
    return token


def remove_reviewer(session: Session, name: str) -> None:
    """Their token and their sign-ins stop working. Their decisions stay."""
    if not (known := _named(session, checked_name(name))):
        raise NotInArchive(f"no reviewer {name!r}")
    session.delete(known)


def all_reviewers(session: Session) -> Sequence[ReviewerRow]:
    return session.scalars(select(ReviewerRow).order_by(ReviewerRow.name)).all()


def token_holder(session: Session, token: str, operator_token: str | None) -> Reviewer | None:
    if operator_token and hmac.compare_digest(_hash(token), _hash(operator_token)):
        return Reviewer("", operator=True)
    name = session.scalar(select(ReviewerRow.name).filter_by(token_hash=_hash(token)))
    return Reviewer(name) if name else None


def sign_in(session: Session, token: str, name: str, when: datetime, until: datetime) -> str:
    """Return the cookie for the holder of a valid token."""
    session.execute(delete(SignInRow).where(SignInRow.until <= when))
    cookie = secrets.token_urlsafe()
    session.add(SignInRow(key=_key(cookie, _hash(token)), name=name, until=until))
    return cookie


def signed_in(session: Session, cookie: str, operator_token: str | None, when: datetime) -> Reviewer | None:
    keys = _keys(session, cookie, operator_token)
    row = session.scalar(select(SignInRow).where(SignInRow.key.in_(keys), SignInRow.until > when))
    return Reviewer(row.name, keys[row.key]) if row else None


def sign_out(session: Session, cookie: str, operator_token: str | None) -> None:
    session.execute(delete(SignInRow).where(SignInRow.key.in_(_keys(session, cookie, operator_token))))


def _keys(session: Session, cookie: str, operator_token: str | None) -> dict[str, bool]:
    """The cookie's key under each valid token, and whether that token is the operator's."""
    keys = {_key(cookie, token_hash): False for token_hash in session.scalars(select(ReviewerRow.token_hash))}
    return keys | ({_key(cookie, _hash(operator_token)): True} if operator_token else {})


def _named(session: Session, name: str) -> ReviewerRow | None:
    return next((row for row in all_reviewers(session) if fold(row.name) == fold(name)), None)


def _key(cookie: str, token_hash: str) -> str:
    return _hash(f"{token_hash} {cookie}")


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
