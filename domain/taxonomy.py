"""The categories of potentially abusive clauses, and the law behind each."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files

from domain.errors import BadInput


class Group(StrEnum):
    ILLEGAL = "illegal"  # contradicts an express rule
    DARK = "dark"  # on the statute's list of abusive clauses
    GRAY = "gray"  # may be against good faith


@dataclass(frozen=True, slots=True)
class Category:
    slug: str
    group: Group
    article: str
    law_url: str
    name_es: str
    name_en: str
    definition_es: str
    definition_en: str
    aliases: tuple[str, ...]  # the papers' abbreviations


@cache
def categories() -> dict[str, Category]:
    data = tomllib.loads(files("domain").joinpath("categories.toml").read_text("utf-8"))
    return {
        slug: Category(
            slug=slug,
            group=Group(entry["group"]),
            article=entry["article"],
            law_url=data["laws"][entry.get("law", "lpc")],
            name_es=entry["name"][0],
            name_en=entry["name"][1],
            definition_es=entry["definition"][0],
            definition_en=entry["definition"][1],
            aliases=tuple(entry["aliases"]),
        )
        for slug, entry in data["categories"].items()
    }


def category(name: str) -> Category:
    """The category with this slug or abbreviation, in any letter case."""
    try:
        return _by_name()[name.strip().lower()]
    except KeyError:
        raise BadInput(f"unknown category {name!r}; the categories are {', '.join(categories())}") from None


@cache
def _by_name() -> dict[str, Category]:
    return {name.lower(): entry for entry in categories().values() for name in (entry.slug, *entry.aliases)}
