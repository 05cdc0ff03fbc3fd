"""Whether a text may be graded, and its grade from A to E.

A sentence gives points once, by what the consumer loses (`grades.toml`). Nothing is divided by the length of the
terms, so padding cannot help, and a further finding never improves the grade.
"""

import tomllib
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files

from domain.documents import Clause
from domain.findings import Tier, Verdict, VerdictStatus
from domain.kinds import GRADED_KINDS, TERMS
from domain.taxonomy import category
from domain.text import normal_form, sentences

# Of the text. A quoted licence in another language stays below it; past it, a grade would speak for unread terms.
MOST_UNSUPPORTED = 0.1
FURTHER_POINTS = 1


@dataclass(frozen=True, slots=True)
class Weight:
    points: int
    further: int  # how many other sentences of the category add `FURTHER_POINTS` each
    reason_es: str
    reason_en: str


_DATA = tomllib.loads(files("domain").joinpath("grades.toml").read_text("utf-8"))
FLOORS: dict[str, int] = _DATA["floors"]  # the fewest points of each letter
WEIGHTS = {
    slug: Weight(entry["points"], entry.get("further", 0), *entry["reason"]) for slug, entry in _DATA["weights"].items()
}
# Changes with the numbers, and makes every archive grade its merchants again.
METHOD = zlib.crc32(repr((FLOORS, GRADED_KINDS, [(slug, w.points, w.further) for slug, w in WEIGHTS.items()])).encode())


class Standing(StrEnum):
    """How far a text was read and analysed. Only `ANALYSED` may be said to have no findings."""

    ANALYSED = "analysed"
    INCOMPLETE = "incomplete"  # a part was not read: graded on the rest, but never A
    PENDING = "pending"
    UNSUPPORTED_LANGUAGE = "unsupported-language"
    NOT_TERMS = "not-terms"
    EMPTY = "empty"
    UNREAD = "unread"
    HISTORY_ONLY = "history-only"  # of a kind that is not graded, such as a privacy policy
    IN_REVIEW = "in-review"  # for the public, while likely findings await a person


GRADABLE = (Standing.ANALYSED, Standing.INCOMPLETE)


@dataclass(frozen=True, slots=True)
class Fault:
    """A finding that counts: a likely or a confirmed one."""

    category: str
    sentence: str  # from `sentence_at_fault`
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class Grade:
    letter: str
    points: int
    categories: tuple[str, ...]  # those with a finding that counts, the weightiest first
    provisional: bool = False  # it rests on a finding that nobody has reviewed


def standing_of(
    clauses: Sequence[Clause], verdicts: Sequence[Verdict], *, is_terms: bool = True, whole: bool = True
) -> Standing:
    """Decide whether a text may be graded, in the archive and outside it. `verdicts` has one for each clause.

    `is_terms` is false for anything but a merchant's own legal text, such as a news article or a lone clause.
    `whole` is false if a part of the text is known not to have been read.
    """
    if not clauses:
        return Standing.EMPTY
    judged = zip(clauses, verdicts, strict=False)
    foreign = sum(len(clause.text) for clause, each in judged if each.status is VerdictStatus.UNSUPPORTED_LANGUAGE)
    # Before the kind of page, which we cannot tell in a language that we do not read.
    if foreign > MOST_UNSUPPORTED * sum(len(clause.text) for clause in clauses):
        return Standing.UNSUPPORTED_LANGUAGE
    if any(verdict.status is VerdictStatus.PENDING for verdict in verdicts):
        return Standing.PENDING
    if not is_terms:
        return Standing.NOT_TERMS
    if len(verdicts) < len(clauses):
        return Standing.PENDING
    return Standing.ANALYSED if whole else Standing.INCOMPLETE


def stored_standing(kind: str, assessed: str | None, *, whole: bool) -> Standing:
    """Return a stored version's standing, from what `standing_of` said when it was assessed."""
    if kind not in GRADED_KINDS:
        return Standing.HISTORY_ONLY
    standing = Standing(assessed or Standing.PENDING)
    return Standing.INCOMPLETE if standing is Standing.ANALYSED and not whole else standing


def merchant_standing(documents: Iterable[tuple[str, Standing]]) -> Standing:
    """Combine the kind and standing of each current document. Without its general terms, a merchant has no grade."""
    graded = [(kind, standing) for kind, standing in documents if kind in GRADED_KINDS]
    terms = [standing for kind, standing in graded if kind == TERMS]
    if not any(standing in GRADABLE for standing in terms):
        return min(terms, default=Standing.UNREAD)
    standings = {standing for _, standing in graded}
    if Standing.PENDING in standings:
        return Standing.PENDING
    return Standing.ANALYSED if standings == {Standing.ANALYSED} else Standing.INCOMPLETE


def grade_of(standing: Standing, faults: Iterable[Fault]) -> Grade | None:
    """Return the grade, or None if the text may not have one. What was not read whole gets no A."""
    if standing not in GRADABLE:
        return None
    grade = grade_faults(faults)
    return grade if grade.points or standing is Standing.ANALYSED else None


def grade_text(standing: Standing, clauses: Sequence[Clause], verdicts: Sequence[Verdict]) -> Grade | None:
    """Grade a text that nobody has reviewed, from its likely findings."""
    faults = (
        Fault(finding.category, sentence_at_fault(clause.text, finding.evidence))
        for clause, verdict in zip(clauses, verdicts, strict=False)
        for finding in verdict.findings
        if finding.tier is Tier.LIKELY
    )
    return grade_of(standing, faults)


def sentence_at_fault(text: str, evidence: str) -> str:
    """Return the normal form of the clause's sentence in which the evidence begins, so that repeats are equal."""
    start, end = max(text.find(evidence.strip()), 0), 0
    for sentence in sentences(text):
        end = max(text.find(sentence, end), end) + len(sentence)
        if start < end:
            return normal_form(sentence)
    return normal_form(text)


def points_of(name: str) -> int:
    return WEIGHTS[category(name).slug].points


def grade_faults(faults: Iterable[Fault]) -> Grade:
    """Add up the points. A sentence with findings of several categories counts in one: where it adds most."""
    said: dict[str, set[str]] = defaultdict(set)
    provisional = False
    for fault in faults:
        said[category(fault.category).slug].add(fault.sentence)
        provisional |= not fault.confirmed
    slugs = sorted(said, key=lambda slug: (-WEIGHTS[slug].points, slug))
    offers = [(slug, WEIGHTS[slug].points) for slug in slugs]
    offers += [(slug, FURTHER_POINTS) for slug in slugs for _ in range(WEIGHTS[slug].further)]
    counted_as: dict[str, str] = {}
    points = sum(worth for slug, worth in offers if _assign_sentence(slug, said, counted_as, set()))
    letter = list(FLOORS)[bisect_right(list(FLOORS.values()), points) - 1]
    return Grade(letter, points, tuple(slugs), provisional)


def _assign_sentence(slug: str, said: Mapping[str, set[str]], counted_as: dict[str, str], tried: set[str]) -> bool:
    """Give the category one more sentence, taking it from another category only if that one finds a replacement."""
    for sentence in said[slug]:
        if sentence not in tried:
            tried.add(sentence)
            if sentence not in counted_as or _assign_sentence(counted_as[sentence], said, counted_as, tried):
                counted_as[sentence] = slug
                return True
    return False
