"""A document as the passages that are aligned: its clauses, and each heading once, where it stands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from analysis.diff.stamps import is_label
from analysis.diff.wording import statements
from domain.documents import Clause
from domain.text import fold, normal_form, opened_headings

_EDGE = 4  # clauses at either end of a document, where it states its own date
_LONGEST_LABEL = 60
_WORDS_OF_A_CAPTION = 4
_CAPTION = re.compile(r"[^\d@.]+")
_DENIES = re.compile(r"\b(?:no|sin|not?|non|without|cannot|nicht|keine?|ohne|prohib\w+|exclu(?:[iy]d|sion|ded)\w*)\b")


@dataclass(frozen=True)
class Passage:
    text: str
    clause: int  # a heading goes with the first clause under it
    is_heading: bool
    at_edge: bool

    @cached_property
    def statements(self) -> list[list[str]]:
        return statements(self.text, at_edge=self.at_edge)

    @cached_property
    def words(self) -> list[str]:
        return [word for statement in self.statements for word in statement]

    @cached_property
    def wording(self) -> str:
        return "".join(self.words)


def passages(clauses: Sequence[Clause]) -> list[Passage]:
    found = []
    after_label = False
    for position, (opened, clause) in enumerate(opened_headings(clauses)):
        for n, text in enumerate((*opened, clause.text)):
            labels = len(text) < _LONGEST_LABEL and is_label(normal_form(text))
            at_edge = position < _EDGE or position >= len(clauses) - _EDGE or labels or after_label
            found.append(Passage(text, position, n < len(opened), at_edge))
            after_label = labels
    return found


def captions(found: Sequence[Passage]) -> set[int]:
    """Return the short lines above the first paragraph, such as "Legal", that have no figure and no denial."""
    above = takewhile(lambda passage: passage.at_edge and len(passage.words) <= _WORDS_OF_A_CAPTION, found)
    return {n for n, passage in enumerate(above) if _CAPTION.fullmatch(passage.text) and not denies(passage.text)}


def denies(text: str) -> bool:
    return _DENIES.search(fold(text)) is not None
