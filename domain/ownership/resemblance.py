"""Whether one text continues another, without aligning their clauses."""

import re
from collections.abc import Iterable, Sequence

from domain.documents import Clause
from domain.text import normal_form

LEAST_IN_COMMON = 0.1  # of its runs of four words; even a thorough rewrite keeps more
SAME_DOCUMENT_SHARE = 0.2  # of its text in clauses that the other had; unrelated pages share next to none


def share_in_common(old: Iterable[Clause], new: Iterable[Clause]) -> float:
    """Return the share of the new text's runs of four words that the old one has."""
    runs = _runs(new)
    return len(_runs(old) & runs) / len(runs) if runs else 1.0


def has_little_in_common(old: Iterable[Clause], new: Iterable[Clause]) -> bool:
    return share_in_common(old, new) < LEAST_IN_COMMON


def shares_clauses(old: Iterable[Clause], new: Sequence[Clause], share: float = SAME_DOCUMENT_SHARE) -> bool:
    known = {normal_form(clause.text) for clause in old}
    shared = sum(len(clause.text) for clause in new if normal_form(clause.text) in known)
    return shared >= share * sum(len(clause.text) for clause in new)


def _runs(clauses: Iterable[Clause]) -> set[tuple[str, ...]]:
    words = [word for clause in clauses for word in re.findall(r"\w+", clause.text.lower())]
    return set(zip(words, words[1:], words[2:], words[3:], strict=False))
