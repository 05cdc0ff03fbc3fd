"""Where a crawl gets its merchants and leaves its results."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from domain.visits import Target, Visit

T_co = TypeVar("T_co", covariant=True)
V_contra = TypeVar("V_contra", contravariant=True)


class Store(Protocol[T_co, V_contra]):
    """Supplies a crawl's targets and records its visits.

    Both methods may block. They are only called from one thread, and an error in either ends the crawl.
    """

    def targets(self) -> Iterator[T_co]:
        """What to visit. It is read a little at a time, between calls to `record`."""

    def record(self, visits: Sequence[V_contra]) -> None: ...


CrawlStore = Store[Target, Visit]


class MemoryCrawlStore:
    """A store in memory, for crawls that keep no archive."""

    def __init__(self, targets: Iterable[Target]) -> None:
        self._targets = targets
        self.visits: list[Visit] = []

    def targets(self) -> Iterator[Target]:
        return iter(self._targets)

    def record(self, visits: Sequence[Visit]) -> None:
        self.visits.extend(visits)
