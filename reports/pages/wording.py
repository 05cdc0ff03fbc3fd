"""Words, dates and numbers in Chilean Spanish or in English."""

import tomllib
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, TypeVar

from babel import Locale, dates, numbers
from markupsafe import Markup, escape

from domain.clock import SANTIAGO, local_date
from domain.kinds import KINDS
from domain.sectors import sector_key
from domain.taxonomy import category

T = TypeVar("T")
_LOCALES = {"es": "es_CL", "en": "en_GB"}


@cache
def labels() -> dict[str, Any]:
    texts = (files("reports.pages").joinpath(name).read_text("utf-8") for name in ("labels.toml", "law.toml"))
    kinds = {slug: [kind.spanish, kind.english] for slug, kind in KINDS.items()}
    return tomllib.loads("\n".join(texts)) | {"kinds": kinds}


@lru_cache(maxsize=8192)  # tables repeat their figures and dates, and Babel is slow beside a template
def _formatted(value: float | date, pattern: str, language: str) -> str:
    locale = Locale.parse(_LOCALES[language])
    if isinstance(value, date):
        return dates.format_date(value, pattern, locale)
    return numbers.format_decimal(value, pattern, locale)


@cache  # the menu and the footer repeat on every page
def _unfilled(words: str) -> Markup:
    return Markup(words).format()


@dataclass(frozen=True, slots=True)
class Wording:
    language: str

    def pick(self, spanish: T, english: T) -> T:
        return spanish if self.language == "es" else english

    def sentence(self, spanish: str, english: str, *values: Any) -> Markup:
        """Return a template's sentence in this language. It may hold markup; the values that fill it are escaped."""
        words = self.pick(spanish, english)
        return Markup(words.format(*map(escape, values))) if values else _unfilled(words)

    def label(self, group: str, key: str) -> str:
        return str(self.pick(*labels()[group].get(key, (key, key))))

    def noun(self, number: int, thing: str) -> str:
        return str(self.pick(*labels()["things"][thing])[number != 1])

    def count(self, number: int, thing: str) -> str:
        return f"{self.number(number)} {self.noun(number, thing)}"

    def category(self, slug: str) -> str:
        entry = category(slug)
        return self.pick(entry.name_es, entry.name_en)

    def sector(self, name: str) -> str:
        return str(self.pick(*labels()["sectors"].get(sector_key(name), (name, name))))

    def number(self, value: float, decimals: int = 0) -> str:
        return _formatted(value, f"#,##0.{'0' * decimals}".rstrip("."), self.language)

    def percent(self, share: float, decimals: int = 0) -> str:
        return self.number(100 * share, decimals) + self.pick("\N{NO-BREAK SPACE}%", "%")

    def day(self, when: date, *, short: bool = False) -> str:
        day = local_date(when) if isinstance(when, datetime) else when
        return _formatted(day, "d MMM y" if short else "long", self.language)

    def moment(self, when: datetime) -> str:
        return f"{self.day(when)}, {when.astimezone(SANTIAGO):%H:%M}"

    def month(self, when: str | datetime, *, short: bool = False) -> str:
        first = date.fromisoformat(f"{when}-01") if isinstance(when, str) else local_date(when).replace(day=1)
        return _formatted(first, "MMM y" if short else self.pick("MMMM 'de' y", "MMMM y"), self.language)
