"""What a source is."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date

Get = Callable[[str], Awaitable[bytes | None]]  # None if there is no such file


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    address: str
    fetch: Callable[[Get, str, date], Awaitable[bytes]]  # from its address and today's date, a list as a file
    only_ending: str = ""  # of the hosts that are taken from it
