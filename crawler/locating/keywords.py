"""The keyword file, compiled."""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import accumulate

from domain.kinds import KINDS

PROMOTIONS, PRIVACY = "promotions", "privacy"


@dataclass(frozen=True, slots=True)
class Names:
    """The ways in which one kind of document is named, from the surest down."""

    phrases: re.Pattern[str]
    words: re.Pattern[str]
    hints: re.Pattern[str]
    narrowing: re.Pattern[str]


@dataclass(frozen=True, slots=True)
class Keywords:
    stems: tuple[str, ...]
    filler: re.Pattern[str]
    companions: re.Pattern[str]
    privacy: re.Pattern[str]
    catalogue: re.Pattern[str]
    other_pages: re.Pattern[str]
    false_friends: re.Pattern[str]
    site_rules: re.Pattern[str]
    legal_hubs: re.Pattern[str]
    help_hubs: re.Pattern[str]
    providers: tuple[str, ...]
    names: dict[str, Names]


@cache
def keywords() -> Keywords:
    data = tomllib.loads(files("crawler.locating").joinpath("keywords.toml").read_text("utf-8"))
    return Keywords(
        stems=tuple(data["stems"]),
        filler=_any_of(data["filler"]),
        companions=_any_of(data["companions"]),
        privacy=_any_of(data["privacy_words"]),
        catalogue=_any_of(data["catalogue"]),
        other_pages=_any_of(data["other_pages"]),
        false_friends=_any_of(data["false_friends"]),
        site_rules=_any_of(data["site_rules"]),
        legal_hubs=_any_of(data["hubs"]["legal"]),
        help_hubs=_any_of(data["hubs"]["help"]),
        providers=tuple(data["providers"]),
        names={
            kind: Names(
                phrases=_any_of(data[kind]["phrases"]),
                words=_any_of(data[kind].get("words", ())),
                hints=_any_of(data[kind].get("hints", ())),
                narrowing=_any_of(data[kind].get("narrowing", data["narrowing"])),
            )
            for kind in KINDS
        },
    )


def with_a_stem(lines: Sequence[str]) -> list[int]:
    """Return the positions of the lines that contain a keyword stem.

    Searching the joined lines is far cheaper than searching each.
    """
    lowered = [line.lower() for line in lines]
    ends, text = list(accumulate(len(line) + 1 for line in lowered)), "\n".join(lowered)
    found = set()
    for stem in keywords().stems:
        at = text.find(stem)
        while at >= 0:
            found.add(line := bisect_right(ends, at))
            at = text.find(stem, ends[line])
    return sorted(found)


def _any_of(entries: Iterable[str]) -> re.Pattern[str]:
    glued = (re.sub(r" (?!\])", " ?", entry) for entry in entries)
    return re.compile(rf"\b(?:{'|'.join(glued) or '(?!)'})\b")
