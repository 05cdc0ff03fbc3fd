"""The legal reasons in `reasons/`, one file for each group of categories."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from domain.findings import Rationale
from domain.taxonomy import Group, categories

GENERAL = "general"


@dataclass(frozen=True, slots=True)
class Reason:
    category: str
    name: str
    article: str
    spanish: str
    english: str
    cues: tuple[str, ...]  # folded beginnings of words; without any, only a rule can give this reason

    def worded(self, confidence: float, **details: tuple[str, str]) -> Rationale:
        """Return the reason as a rationale. `details` fill its placeholders, each in Spanish and in English."""
        return Rationale(
            self.spanish.format_map({name: spanish for name, (spanish, _) in details.items()}),
            self.english.format_map({name: english for name, (_, english) in details.items()}),
            confidence,
        )


@cache
def reasons() -> dict[str, Reason]:
    """Every reason, by `category.name`."""
    sources = (files(__package__).joinpath(f"reasons/{group}.toml").read_text("utf-8") for group in Group)
    return {
        f"{slug}.{name}": Reason(
            slug,
            name,
            entry.get("article", categories()[slug].article),
            entry["es"],
            entry["en"],
            tuple(entry.get("cues", ())),
        )
        for source in sources
        for slug, entries in tomllib.loads(source).items()
        for name, entry in entries.items()
    }
