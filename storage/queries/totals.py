"""Keeping the totals over all merchants from one request to the next, for as long as they hold."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import BigInteger, cast, func, select, true
from sqlalchemy.orm import Session

from storage.models import MerchantRow
from storage.models.summaries import SummaryRow
from storage.queries.cache import remembered
from storage.queries.scope import audience_of

P = ParamSpec("P")
T = TypeVar("T")

# Sets of merchants are told apart by their number, and the sums of their ids and of their squares.
_ID = cast(MerchantRow.id, BigInteger)
_SET = func.count(), func.sum(_ID), func.sum(_ID * _ID)
_LATEST = select(func.max(SummaryRow.recipe).label("recipe"), func.max(SummaryRow.read_until).label("month")).subquery()
_STATE = (
    select(MerchantRow.sector, *_SET).group_by(MerchantRow.sector),
    select(*_SET).where(MerchantRow.withheld),
    select(*_SET).where(MerchantRow.unlisted_at.is_not(None)),
    select(
        *(func.count(), func.sum(SummaryRow.revision), func.max(_LATEST.c.recipe), func.max(_LATEST.c.month)),
        func.count().filter(SummaryRow.recipe == _LATEST.c.recipe),
        func.count().filter(SummaryRow.read_until == _LATEST.c.month),
    ).join_from(_LATEST, SummaryRow, true()),
)


class Totals:
    """The answers of `total` queries, for the last state of the archive that was asked about."""

    def __init__(self) -> None:
        self._kept: tuple[object, dict[object, Any]] = None, {}
        self.lock = RLock()  # so that visitors wait for one count, and do not each make their own

    def share(self, session: Session) -> None:
        """Let a session that writes nothing use them."""
        session.info["totals"] = self

    def answers(self, session: Session) -> dict[object, Any]:
        if "kept totals" not in session.info:
            state, kept = [set(session.connection().execute(query)) for query in _STATE], self._kept
            if kept[0] != state:
                kept = self._kept = state, {}
            session.info["kept totals"] = kept[1]
        answers: dict[object, Any] = session.info["kept totals"]
        return answers


def total(query: Callable[Concatenate[Session, P], T]) -> Callable[Concatenate[Session, P], T]:
    """Decorate a query so that `remembering` and `Totals` cache it.

    It may read only the derived tables, and merchants' sectors and whether they are withheld or unlisted.
    """

    @remembered  # type: ignore[arg-type]
    @wraps(query)
    def ask(session: Session, *values: P.args, **named: P.kwargs) -> T:
        totals: Totals | None = session.info.get("totals")
        if totals is None or session.info.get("withheld"):
            return query(session, *values, **named)
        answers: dict[object, T] = totals.answers(session)
        if (key := (query, audience_of(session), *values, *named.items())) not in answers:
            with totals.lock:
                if key not in answers:
                    answers[key] = query(session, *values, **named)
        return answers[key]

    return ask
