"""Links between files, which name the file itself, since a folder opened from disk has no index."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from reports.pages.links import Address, Links, fill, prefix
from reports.pages.routes import REPORTS, ROUTES

# Long lists are rewritten whenever anyone changes, so only their start is kept. The directory names every company.
MOST_PAGES = {"changes": 20, "ranking": 20, "sector": 20, "category": 10, "wording": 1}


@dataclass(slots=True, kw_only=True)
class FileLinks(Links):
    here: Address
    languages: Collection[str]
    pdfs: bool
    timelines: Mapping[str, str]  # by clause, the one clause under which its timeline is written
    linked: list[Address] = field(default_factory=list)  # every page that this one links to
    live = False

    def page(self, name: str, /, *values: Any, **query: Any) -> str | None:
        return self._to(Address(name, values)) if ROUTES[name].static else None

    def file(self, name: str, *values: Any) -> str | None:
        if name == "report_pdf":
            return self.root + fill(REPORTS[name], values) if self.pdfs else None
        # A file host chooses the content type. Compressed, a snapshot can only be a download.
        return f"{Links.file(self, name, *values)}{'.gz' if name == 'evidence' else ''}"

    def history(self, clause: str, notable: bool = True) -> str | None:
        return self.page("clause", self.timelines[clause]) if notable and clause in self.timelines else None

    def users(self, wording: str, notable: bool = True) -> str | None:
        return self.page("wording", wording) if notable else None

    def turn(self, page: int) -> str | None:
        here = self.here
        return self._to(Address(here.name, here.values, page)) if page <= MOST_PAGES.get(here.name, page) else None

    def translation(self, language: str) -> str | None:
        return self.root + prefix(language) + self.here.file() if language in self.languages else None

    def json(self) -> str | None:
        return self.root + self.here.file("json") if ROUTES[self.here.name].api else None

    def _to(self, address: Address) -> str:
        self.linked.append(address)
        return self.other(address.file())
