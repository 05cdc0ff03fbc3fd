"""A cache for what is asked of every word. It is twice as quick as `lru_cache`, which keeps an order."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

# Legal Spanish has few distinct words: this holds them all in a few megabytes.
REMEMBERED_WORDS = 50_000


class _Memo(dict[K, V]):
    __slots__ = ("size", "work")

    def __init__(self, work: Callable[[K], V], size: int) -> None:
        self.work, self.size = work, size

    def __missing__(self, key: K) -> V:
        if len(self) >= self.size:
            self.clear()
        value = self[key] = self.work(key)
        return value


def remembered(work: Callable[[K], V], size: int = REMEMBERED_WORDS) -> Callable[[K], V]:
    return _Memo(work, size).__getitem__
