"""Long answers, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain.errors import BadInput
from storage.shapes import AnyRow, AnySelect

T = TypeVar("T")
PAGE_SIZE = 50
LAST_PAGE = 1_000_000  # far past any real list, and far below what overflows an offset


@dataclass(frozen=True, slots=True)
class Paged(Generic[T]):
    items: tuple[T, ...]
    page: int = 1
    more: bool = False  # there is a next page
    total: int | None = None  # None where counting would be slow


@dataclass(frozen=True, slots=True)
class Slice:
    """The rows of one page, before they are turned into what people read."""

    rows: Sequence[AnyRow]
    page: int
    more: bool
    total: int | None

    def of(self, items: Sequence[T]) -> Paged[T]:
        return Paged(tuple(items), self.page, self.more, self.total)


def one_page(session: Session, query: AnySelect, page: int, size: int = PAGE_SIZE, *, count: bool = True) -> Slice:
    start = _offset(page, size)
    rows = session.execute(query.offset(start).limit(size + 1)).all()
    total = None
    if len(rows) <= size and (rows or not start):
        total = start + len(rows)
    elif count:
        total = session.scalar(select(func.count()).select_from(query.order_by(None).subquery()))
    return Slice(rows[:size], page, len(rows) > size, total)


def cut(items: Sequence[T], page: int, size: int = PAGE_SIZE) -> Paged[T]:
    start = _offset(page, size)
    return Paged(tuple(items[start : start + size]), page, len(items) > start + size, len(items))


def _offset(page: int, size: int) -> int:
    if not 1 <= page <= LAST_PAGE:
        raise BadInput(f"the page must be between 1 and {LAST_PAGE}")
    return (page - 1) * size
