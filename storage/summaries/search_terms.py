"""The words of a text, and the syntax of a search: words, "phrases", OR, (groups) and -exclusions."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from domain.errors import BadInput
from domain.text import fold

LONGEST_WORD = 60  # characters kept; PostgreSQL refuses very long ones
SHORTEST_PREFIX = 4  # from here a word finds its longer forms too; a shorter one would find half the language
LONGEST_SEARCH = 1000  # characters
DEEPEST = 8  # brackets within brackets; SQLite's own parser gives up soon after
# A number is one word with or without its thousands' points, and apart from letters: "Nº19.496" holds "19496".
WORD = re.compile(r"\d{1,3}(?:\.\d{3}){1,4}(?!\d)|\d+|[^\W\d_]+")
_TOKEN = re.compile(r'-?["“«][^"”»]*["”»]?|-?\(|[)|]|[^\s"“«()|]+')


@dataclass(frozen=True, slots=True)
class Phrase:
    words: tuple[str, ...]
    prefix: bool = False  # its last word may go on


@dataclass(frozen=True, slots=True)
class Search:
    """A parsed search. A text matches if it has one alternative of each `wanted`, and nothing `unwanted`."""

    wanted: tuple[tuple["Phrase | Search", ...], ...]
    unwanted: tuple["Phrase | Search", ...] = ()

    def phrases(self) -> Iterator[Phrase]:
        """Return the phrases that are wanted."""
        for alternatives in self.wanted:
            for each in alternatives:
                yield from [each] if isinstance(each, Phrase) else each.phrases()


def words_of(passage: str) -> list[str]:
    return [word.replace(".", "")[:LONGEST_WORD] for word in WORD.findall(fold(passage))]


def parse_search(typed: str) -> Search:
    """Read a search. OR joins its two neighbours, and any other sign is punctuation."""
    if len(typed) > LONGEST_SEARCH:
        raise BadInput(f"a search has at most {LONGEST_SEARCH} characters")
    return _group(deque(_TOKEN.findall(typed)), 0)


def _group(tokens: deque[str], depth: int) -> Search:
    if depth > DEEPEST:
        raise BadInput(f"a search has at most {DEEPEST} levels of brackets")
    wanted: list[list[Phrase | Search]] = []
    unwanted: list[Phrase | Search] = []
    operator = ""
    while tokens and ((token := tokens.popleft()) != ")" or not depth):
        if token in ("OR", "|", "AND", "NOT"):
            operator = token
            continue
        excluded, bare = token.startswith("-") or operator == "NOT", token.removeprefix("-")
        part = _group(tokens, depth + 1) if bare == "(" else _phrase(bare)
        if isinstance(part, Search) and not part.wanted:
            unwanted += () if excluded else part.unwanted
        elif part and excluded:
            unwanted.append(part)
        elif part and wanted and operator in ("OR", "|"):
            wanted[-1].append(part)
        elif part:
            wanted.append([part])
        operator = "" if part else operator
    return Search(tuple(map(tuple, wanted)), tuple(unwanted))


def _phrase(token: str) -> Phrase | None:
    if not (words := tuple(words_of(token))):
        return None
    return Phrase(words, token[0] not in '"“«' and len(words[-1]) >= SHORTEST_PREFIX and not words[-1].isdigit())
