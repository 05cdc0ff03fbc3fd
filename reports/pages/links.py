"""Links between pages. They are relative, so that a site works from a folder, a sub-path or a proxy."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

from domain.errors import BadInput
from reports.pages.routes import API, FILES, REPORTS, ROUTES

LANGUAGES = ("es", "en")
_FIELD = re.compile(r"\{(\w+)\}")


def check_language(language: str) -> None:
    if language not in LANGUAGES:
        raise BadInput(f"unknown language {language!r}; the languages are {', '.join(LANGUAGES)}")


def prefix(language: str) -> str:
    return "" if language == LANGUAGES[0] else f"{language}/"


def fill(pattern: str, values: tuple[Any, ...]) -> str:
    if not values:
        return pattern
    remaining = iter(values)
    return _FIELD.sub(lambda _: quote(str(next(remaining)), safe=""), pattern)


def fields_of(pattern: str) -> list[str]:
    return _FIELD.findall(pattern)


@dataclass(frozen=True, slots=True)
class Address:
    """A page: the name of its route, and what fills the route's path."""

    name: str
    values: tuple[Any, ...] = ()
    page: int = 1

    @property
    def path(self) -> str:
        return fill(ROUTES[self.name].path, self.values)

    def file(self, suffix: str = "html") -> str:
        return self.path + (f"index.{suffix}" if self.page == 1 else f"pagina-{self.page}.{suffix}")


@dataclass(slots=True)
class Links:
    """The links of a served page. A method gives None for what this way of publishing does not have."""

    path: str  # of the page that holds the links, without its language
    language: str = "es"
    address: Address | None = None
    query: Mapping[str, str] = field(default_factory=dict)
    live = True  # forms work

    @property
    def root(self) -> str:
        return "../" * (prefix(self.language) + self.path).count("/") or "./"

    def page(self, name: str, /, *values: Any, **query: Any) -> str | None:
        return self.other(Address(name, values).path) + _query_string(query)

    def other(self, path: str) -> str:
        """Return the link to a page that is not in the table of routes."""
        return self.root + prefix(self.language) + path

    def file(self, name: str, *values: Any) -> str | None:
        return self.other(fill(REPORTS[name], values)) if name in REPORTS else self.root + fill(FILES[name], values)

    def history(self, clause: str) -> str | None:
        return self.page("clause", clause)

    def clause(self, clause: str) -> str:
        """Return the link to a clause in its version's full text."""
        version, _, position = clause.partition("-")
        return f"{self.page('version', version)}#c{position}"

    def turn(self, page: int) -> str | None:
        return "./" + _query_string({**self.query, "page": page if page > 1 else None})

    def translation(self, language: str) -> str | None:
        return self.root + prefix(language) + quote(self.path) + _query_string(self.query)

    def json(self) -> str | None:
        api = self.address and ROUTES[self.address.name].api
        return (
            self.root + API + fill(api, self.address.values) + _query_string(self.query)
            if self.address and api
            else None
        )


@dataclass(slots=True)
class PackedLinks(Links):
    """The links of a report in one file, which lead to the public site if there is one."""

    public_url: str | None = None
    live = False

    @property
    def root(self) -> str:
        return self.public_url or ""

    def page(self, name: str, /, *values: Any, **query: Any) -> str | None:
        return Links.page(self, name, *values, **query) if self.public_url else None

    def file(self, name: str, *values: Any) -> str | None:
        return None

    def history(self, clause: str) -> str | None:
        return None


def _query_string(query: Mapping[str, Any]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"?{urlencode(given)}" if given else ""
