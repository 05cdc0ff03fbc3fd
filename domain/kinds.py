"""The kinds of legal text that a merchant may have, read from `kinds.toml`."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from domain.errors import BadInput

TERMS = "terms"
RETURNS = "returns"


@dataclass(frozen=True, slots=True)
class Kind:
    spanish: str
    english: str
    graded: bool


KINDS = {
    slug: Kind(entry["name"][0], entry["name"][1], entry["graded"])
    for slug, entry in tomllib.loads(files("domain").joinpath("kinds.toml").read_text("utf-8")).items()
}
GRADED_KINDS = tuple(slug for slug, kind in KINDS.items() if kind.graded)


def parse_kind(typed: str) -> str:
    """Return the kind that a person typed, or raise `BadInput`."""
    if (slug := typed.strip().lower()) not in KINDS:
        raise BadInput(f"{typed!r} is not a kind of document; choose from {', '.join(KINDS)}")
    return slug
