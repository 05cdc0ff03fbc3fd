"""The keyword file, compiled."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from domain.documents import DocumentKind


@dataclass(frozen=True, slots=True)
class Names:
    """The ways in which one kind of document is named, from the surest down."""

    phrases: re.Pattern[str]
    words: re.Pattern[str]
    hints: re.Pattern[str]
    narrowing: re.Pattern[str]


@dataclass(frozen=True, slots=True)
class Keywords:
    stems: re.Pattern[str]
    filler: re.Pattern[str]
    companions: re.Pattern[str]
    privacy: re.Pattern[str]
    catalogue: re.Pattern[str]
    legal_hubs: re.Pattern[str]
    help_hubs: re.Pattern[str]
    providers: tuple[str, ...]
    names: dict[DocumentKind, Names]


@cache
def keywords() -> Keywords:
    data = tomllib.loads(files("crawler.locating").joinpath("keywords.toml").read_text("utf-8"))
    return Keywords(
        stems=re.compile("|".join(data["stems"])),
        filler=_any_of(data["filler"]),
        companions=_any_of(data["companions"]),
        privacy=_any_of(data["privacy"]),
        catalogue=_any_of(data["catalogue"]),
        legal_hubs=_any_of(data["hubs"]["legal"]),
        help_hubs=_any_of(data["hubs"]["help"]),
        providers=tuple(data["providers"]),
        names={
            kind: Names(
                *(_any_of(data[kind][name]) for name in ("phrases", "words", "hints")),
                narrowing=_any_of(data[kind].get("narrowing", data["narrowing"])),
            )
            for kind in DocumentKind
        },
    )


def _any_of(entries: Iterable[str]) -> re.Pattern[str]:
    glued = (re.sub(r" (?!\])", " ?", entry) for entry in entries)
    return re.compile(rf"\b(?:{'|'.join(glued)})\b")
