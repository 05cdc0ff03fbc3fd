"""Explanations and refusals, in both languages."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Notice:
    code: str
    spanish: str
    english: str


class Refused(Exception):
    """A request that gets no analysis."""

    def __init__(self, status: int, code: str, *values: object, retry_after: int | None = None) -> None:
        self.status, self.notice, self.retry_after = status, notice(code, *values), retry_after
        self.headers = {"Retry-After": str(retry_after)} if retry_after else {}
        super().__init__(self.notice.english)


def notice(code: str, *values: object) -> Notice:
    return Notice(code, *(sentence.format(*values) for sentence in _sentences()[code]))


@cache
def _sentences() -> dict[str, list[str]]:
    return tomllib.loads(files("reports.check").joinpath("notices.toml").read_text("utf-8"))
