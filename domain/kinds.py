"""The kinds of legal text that a merchant may have, read from `kinds.toml`."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from domain.errors import BadInput
from domain.merchants import slugify
from domain.text import fold

TERMS = "terms"
RETURNS = "returns"


@dataclass(frozen=True, slots=True)
class Kind:
    spanish: str
    english: str
    graded: bool
    open_terms_archive: tuple[str, ...]


KINDS = {
    slug: Kind(entry["name"][0], entry["name"][1], entry["graded"], tuple(entry["open_terms_archive"]))
    for slug, entry in tomllib.loads(files("domain").joinpath("kinds.toml").read_text("utf-8")).items()
}
GRADED_KINDS = tuple(slug for slug, kind in KINDS.items() if kind.graded)


def parse_kind(typed: str) -> str:
    """Return the kind that a person typed, by its slug or its name in either language, or raise `BadInput`."""
    wanted = fold(typed)
    named = [slug for slug, kind in KINDS.items() if wanted in (slug, fold(kind.spanish), fold(kind.english))]
    named = named or [slug for slug, kind in KINDS.items() if len(wanted) > 3 and wanted in fold(kind.spanish).split()]
    if len(named) != 1:
        raise BadInput(f"{typed!r} is not a kind of document; choose from {', '.join(KINDS)}")
    return named[0]


def parse_key(typed: str) -> str:
    """Return the key that tells a document from others of its kind. The first one's is empty."""
    return slugify(typed) if typed.strip() else ""
