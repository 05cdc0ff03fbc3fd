"""Asking once, for the static site: all of a merchant's pages read the same few things."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TypeVar

from sqlalchemy.orm import Session

K = TypeVar("K")
T = TypeVar("T")


@contextmanager
def remembering(session: Session) -> Iterator[None]:
    """Cache the answers of `remembered` queries during the block. Only for a session that writes nothing."""
    session.info["answers"] = {}
    try:
        yield
    finally:
        del session.info["answers"]


def remembered(query: Callable[[Session, K], T]) -> Callable[[Session, K], T]:
    """Decorate a query so that `remembering` caches it. Callers share the answer, so none may change it."""

    @wraps(query)
    def ask(session: Session, key: K) -> T:
        answers: dict[object, T] = session.info.get("answers", {})
        if (query, key) not in answers:
            answers[query, key] = query(session, key)
        return answers[query, key]

    return ask
