"""Which words a wording cannot match without, read from its notation.

A need is a set of stems, one of which must begin a word of the text. A stem that ends in a space is a whole word.
What is not understood here needs nothing, so a need is never more than the wording asks for.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files

Need = frozenset[str]

DEEPEST_GROUP = 6
LONGEST_TELLING = 7  # letters; past this, a longer stem is no rarer

_INSIDE = r"(?:[^()]++|\(" * DEEPEST_GROUP + r"[^()]*+" + r"\))*+" * DEEPEST_GROUP
_BRANCH = re.compile(rf"(?:[^()|]++|\({_INSIDE}\))++")
_LOOKAROUND = ("(?=", "(?!", "(?<")
_ELEMENT = re.compile(
    rf"(?:([a-z0-9% ]++)|(<[a-z_]++>|\({_INSIDE}\))|(~\d++ )|\[[^\]]*+\]|\\.|.)(\?|\+|\{{[\d,]++\}})?"
)
_OPENING = re.compile(r"\((?:\?:|\?P<\w+>)?")
_NAME = re.compile("<[a-z_]+>")


@cache
def vocabulary() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))


def branches(source: str) -> list[str]:
    """Split a pattern into its alternatives. One that only names a list gives that list's."""
    found: list[str] = []
    for branch in _BRANCH.findall(source):
        found += _inner(branch) if branch[0] == "<" and _NAME.fullmatch(branch) else [branch]
    return found


@cache
def needs(branch: str, ends_a_word: bool = True) -> tuple[Need, ...]:
    """Return the needs of an alternative that starts a word, the rarest first."""
    elements = [each for each in _ELEMENT.findall(branch) if not each[1].startswith(_LOOKAROUND)]
    found: list[Need] = []
    at_start = True
    for place, (letters, group, gap, repeat) in enumerate(elements, 1):
        closed = not repeat and (elements[place][0][:1] == " " if place < len(elements) else ends_a_word)
        if letters:
            *whole, last = (letters[:-1] if repeat else letters).split(" ")
            stems = [*(word + " " for word in whole), last + " " * closed][not at_start :]
            found += [frozenset([stem]) for stem in stems if stem.strip()]
            at_start = not repeat and letters[-1] == " "
        elif group:
            if at_start and not repeat and (need := _need_of_any(group, closed)):
                found.append(need)
            at_start = (at_start or not repeat) and _ends_in_a_space(group)
        elif not gap:
            at_start = False
    return tuple(sorted(found, key=_commonness) if len(found) > 1 else found)


@cache
def _inner(group: str) -> list[str]:
    if group[0] == "<":
        return branches("|".join(vocabulary()[group[1:-1]]))
    return branches(_OPENING.sub("", group, 1)[:-1])


@cache
def _need_of_any(group: str, ends_a_word: bool) -> Need:
    stems: set[str] = set()
    for branch in _inner(group):
        if branch.isalpha():
            stems.add(branch + " " * ends_a_word)
        elif own := needs(branch, ends_a_word):
            stems |= own[0]
        else:
            return frozenset()
    return frozenset(stems)


@cache
def _ends_in_a_space(group: str) -> bool:
    return all(branch[-1] == " " for branch in _inner(group))


@cache
def _commonness(need: Need) -> float:
    return sum([3.0 ** -min(len(stem), LONGEST_TELLING) for stem in need])
