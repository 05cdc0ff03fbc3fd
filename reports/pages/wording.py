"""Words, dates and numbers in Chilean Spanish or in English."""

import tomllib
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from markupsafe import Markup

from domain.clock import SANTIAGO, local_date
from domain.taxonomy import category
from storage.queries.scope import sector_key

T = TypeVar("T")
_CHILEAN_SEPARATORS = str.maketrans(",.", ".,")


@cache
def labels() -> dict[str, Any]:
    texts = (files("reports.pages").joinpath(name).read_text("utf-8") for name in ("labels.toml", "law.toml"))
    return tomllib.loads("\n".join(texts))


@cache  # the menu and the footer repeat on every page
def _unfilled(words: str) -> Markup:
    return Markup(words).format()


@dataclass(frozen=True, slots=True)
class Wording:
    language: str

    def pick(self, spanish: T, english: T) -> T:
        return spanish if self.language == "es" else english

    def sentence(self, spanish: str, english: str, *values: Any) -> Markup:
        """For a template's own words, which may hold markup. The values that fill them are escaped."""
        words = self.pick(spanish, english)
        return Markup(words).format(*values) if values else _unfilled(words)

    def label(self, group: str, key: str) -> str:
        return str(self.pick(*labels()[group].get(key, (key, key))))

    def noun(self, number: int, thing: str) -> str:
        return str(self.pick(*labels()["things"][thing])[number != 1])

    def count(self, number: int, thing: str) -> str:
        return f"{self.number(number)} {self.noun(number, thing)}"

    def category(self, slug: str) -> str:
        return self.pick(category(slug).name_es, category(slug).name_en)

    def sector(self, name: str) -> str:
        return str(self.pick(*labels()["sectors"].get(sector_key(name), (name, name))))

    def number(self, value: float, decimals: int = 0) -> str:
        text = f"{value:,.{decimals}f}"
        return self.pick(text.translate(_CHILEAN_SEPARATORS), text)

    def percent(self, share: float, decimals: int = 0) -> str:
        return self.number(100 * share, decimals) + self.pick("\N{NO-BREAK SPACE}%", "%")

    def day(self, when: date, *, short: bool = False) -> str:
        day = local_date(when) if isinstance(when, datetime) else when
        month = self.month(f"{day.year}-{day.month}", short=short)
        return f"{day.day} {month}" if short else self.pick(f"{day.day} de {month}", f"{day.day} {month}")

    def moment(self, when: datetime) -> str:
        return f"{self.day(when)}, {when.astimezone(SANTIAGO):%H:%M}"

    def month(self, when: str | datetime, *, short: bool = False) -> str:
        year, number = (when if isinstance(when, str) else f"{local_date(when):%Y-%m}").split("-")
        name = labels()["months"][self.language][int(number) - 1]
        return f"{name[:3]} {year}" if short else self.pick(f"{name} de {year}", f"{name} {year}")
