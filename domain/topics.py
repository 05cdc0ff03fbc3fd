"""A researcher's own subject: a saved search that stands wherever a category does."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Topic:
    slug: str
    name: str
    query: str
