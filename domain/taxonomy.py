"""The categories of potentially abusive clauses, and the law behind each."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

from domain.errors import BadInput

LAW_LIBRARY = "https://www.bcn.cl/leychile/"


class Group(StrEnum):
    ILLEGAL = "illegal"  # contradicts an express rule
    DARK = "dark"  # on the statute's list of abusive clauses
    GRAY = "gray"  # may be against good faith


@dataclass(frozen=True, slots=True)
class Category:
    slug: str
    group: Group
    article: str
    name_es: str
    name_en: str
    definition_es: str
    definition_en: str
    right_es: str  # what the law gives the consumer instead, in one plain sentence
    right_en: str
    aliases: tuple[str, ...]  # the papers' abbreviations

    @property
    def law_url(self) -> str:
        return law_url(self.article)


@cache
def categories() -> dict[str, Category]:
    return {
        slug: Category(
            slug=slug,
            group=Group(entry["group"]),
            article=entry["article"],
            name_es=entry["name"][0],
            name_en=entry["name"][1],
            definition_es=entry["definition"][0],
            definition_en=entry["definition"][1],
            right_es=entry["right"][0],
            right_en=entry["right"][1],
            aliases=tuple(entry["aliases"]),
        )
        for slug, entry in _data()["categories"].items()
    }


def category(name: str) -> Category:
    """The category with this slug or abbreviation, in any letter case."""
    try:
        return _by_name()[name.strip().lower()]
    except KeyError:
        raise BadInput(f"unknown category {name!r}; the categories are {', '.join(categories())}") from None


def law_url(article: str) -> str:
    """The official text of the first statute that an article names, such as "Código Civil, art. 16"."""
    number = _data()["statutes"].get(article.partition(",")[0])
    return f"{LAW_LIBRARY}navegar?idNorma={number}" if number else LAW_LIBRARY


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files("domain").joinpath("categories.toml").read_text("utf-8"))


@cache
def _by_name() -> dict[str, Category]:
    return {name.lower(): entry for entry in categories().values() for name in (entry.slug, *entry.aliases)}
