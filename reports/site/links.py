"""Links between files, which name the file itself, since a folder opened from disk has no index."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any

from reports.pages.links import Address, Links, fill, prefix
from reports.pages.routes import FILES, REPORTS, ROUTES

# Long lists are rewritten whenever anyone changes, so only their start is kept. The directory names every merchant.
MOST_PAGES = 5
_MOST_PAGES_OF = {"companies": math.inf, "category": 1, "topic": 1, "before_after": 1, "night": 1}
SPANISH_ONLY = ("version",)  # nearly all of it is the merchant's text, which no translation changes


def is_kept(name: str, page: int) -> bool:
    return page <= _MOST_PAGES_OF.get(name, MOST_PAGES)


@dataclass(slots=True, kw_only=True)
class FileLinks(Links):
    here: Address
    languages: Collection[str]
    pdfs: bool
    nights: Collection[date] = ()  # those with a page
    live = False

    def page(self, name: str, /, *values: Any, **query: Any) -> str | None:
        kept = ROUTES[name].static and (name != "night" or values[0] in self.nights)
        return self.root + _file(name, values, self.language) if kept else None

    def file(self, name: str, *values: Any) -> str | None:
        if name in REPORTS:
            return self.root + fill(REPORTS[name], values) if self.pdfs or name != "report_pdf" else None
        if name == "evidence":  # a file host chooses the content type, and would run a merchant's page as ours
            return self.root + fill(FILES[name], (*values[:-1], "zip"))
        return Links.file(self, name, *values)

    def turn(self, page: int) -> str | None:
        here = self.here
        return self.other(Address(here.name, here.values, page).file()) if is_kept(here.name, page) else None

    def translation(self, language: str) -> str | None:
        return self.root + prefix(language) + self.here.file() if language in self.languages else None

    def json(self) -> str | None:
        return self.root + self.here.file("json") if ROUTES[self.here.name].api else None


@lru_cache(maxsize=4096)
def _file(name: str, values: tuple[Any, ...], language: str) -> str:
    return ("" if name in SPANISH_ONLY else prefix(language)) + Address(name, values).file()
