"""Asking once: a request, or all of a merchant's static pages, read the same few things many times."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy.orm import Session

K = TypeVar("K")
T = TypeVar("T")
P = ParamSpec("P")


@contextmanager
def remembering(session: Session) -> Iterator[None]:
    """Cache the answers of `remembered` queries during the block. Only for a session that writes nothing."""
    session.info["answers"] = {}
    try:
        yield
    finally:
        del session.info["answers"]


def remembered(query: Callable[Concatenate[Session, P], T]) -> Callable[Concatenate[Session, P], T]:
    """Decorate a query so that `remembering` caches it. Callers share the answer, so none may change it."""

    @wraps(query)
    def ask(session: Session, *values: P.args, **named: P.kwargs) -> T:
        answers: dict[object, T] = session.info.get("answers", {})
        if (key := (ask, *values, *named.items())) not in answers:
            answers[key] = query(session, *values, **named)
        return answers[key]

    return ask  # type: ignore[return-value]  # `session` may be named, which Concatenate cannot say


def remember(session: Session, query: Callable[[Session, K], T], key: K, answer: T) -> None:
    """Tell a `remembered` query an answer that another query came upon."""
    session.info.get("answers", {})[query, key] = answer
