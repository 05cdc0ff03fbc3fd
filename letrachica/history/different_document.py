"""Telling an edit of a document from another text shown in its place: a translation, a policy, a consent wall."""

import re
from collections.abc import Iterable

from sqlalchemy.orm import Session

from crawler.extraction import is_of_kind
from domain.documents import Clause, Extraction
from domain.outcomes import Outcome
from domain.visits import FoundBy
from storage.clauses import clauses_of
from storage.models import DocumentRow, VersionRow

LEAST_IN_COMMON = 0.1  # of its runs of four words; even a thorough rewrite keeps more
CHECKS_TO_BELIEVE = 3  # a fault of the site is gone by the third night


def different_document_reason(
    session: Session, document: DocumentRow, last: VersionRow, extraction: Extraction
) -> str | None:
    """Why the text is not a new wording of the last version. Terms written anew in the same language are one."""
    is_translated = extraction.language != last.language and "und" not in (extraction.language, last.language)
    if not is_translated and is_of_kind(extraction, document.kind):
        return None
    old, new = _runs(stored.clause for stored in clauses_of(session, last.id)), _runs(extraction.clauses)
    if len(old & new) >= LEAST_IN_COMMON * len(new):
        return None
    if is_translated:
        return f"the page is in '{extraction.language}', and the last version in '{last.language}'"
    return f"the page reads as '{extraction.kind}', and has next to nothing in common with the last version"


def replacement_confirmed(document: DocumentRow, extraction: Extraction) -> bool:
    """Only an operator's pin can make a text of another kind the document."""
    if document.found_by != FoundBy.PINNED and not is_of_kind(extraction, document.kind):
        return False
    return document.last_outcome == Outcome.NOT_TERMS and document.streak + 1 >= CHECKS_TO_BELIEVE


def _runs(clauses: Iterable[Clause]) -> set[tuple[str, ...]]:
    words = [word for clause in clauses for word in re.findall(r"\w+", clause.text.lower())]
    return set(zip(words, words[1:], words[2:], words[3:], strict=False))
