"""The grade, from A to E.

Each category with a likely or confirmed finding adds points once, by its group. Nothing is divided by the length of
the terms, so padding cannot help; nothing is counted twice, so neither can the way in which we cut clauses.
"""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from domain.findings import Finding, Tier
from domain.taxonomy import Group, category

# The plainer the law is about a group, the more it weighs.
POINTS = {Group.ILLEGAL: 3, Group.DARK: 2, Group.GRAY: 1}
# The fewest points of each letter: against an express rule, one category gives C, and four give E.
FLOORS = {"A": 0, "B": 1, "C": 3, "D": 7, "E": 12}


@dataclass(frozen=True, slots=True)
class Grade:
    letter: str
    points: int
    categories: tuple[str, ...]  # those that gave the points, the weightiest first


def points_of(name: str) -> int:
    return POINTS[category(name).group]


def grade_categories(counted: Iterable[str]) -> Grade:
    """The grade of analysed terms whose likely or confirmed findings have these categories."""
    slugs = sorted({category(name).slug for name in counted}, key=lambda slug: (-points_of(slug), slug))
    points = sum(map(points_of, slugs))
    return Grade(list(FLOORS)[bisect_right(list(FLOORS.values()), points) - 1], points, tuple(slugs))


def grade_findings(findings: Iterable[Finding]) -> Grade:
    """The grade of a text that was analysed whole, and that nobody has reviewed."""
    return grade_categories(finding.category for finding in findings if finding.tier is Tier.LIKELY)
