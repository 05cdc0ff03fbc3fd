"""The archive's questions from Python. They give what the pages, the JSON API and the commands give."""

from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from pydantic import ValidationError, validate_call
from pydantic_core import to_jsonable_python
from sqlalchemy.orm import Session

from analysis.diff import compare
from domain.clock import now
from domain.errors import BadInput, NotInArchive
from domain.topics import Topic
from letrachica.archives import open_archive
from letrachica.progress import QUIET, Progress
from letrachica.research.semantic_search import MeaningIndex, meaning_index
from letrachica.settings import Settings, with_flags
from storage.queries import (
    before_after,
    categories,
    merchants,
    nights,
    rankings,
    redlines,
    reviewing,
    search,
    terms,
    timelines,
    trends,
    versions,
    wordings,
)
from storage.queries.paging import Paged
from storage.queries.scope import include_withheld
from storage.queries.search import Results
from storage.queries.topics import remove_topic, save_topic, saved_topics
from storage.summaries.refresh import refresh

P = ParamSpec("P")
T = TypeVar("T")


def _question(query: Callable[Concatenate[Session, P], T]) -> Callable[Concatenate["Research", P], T]:
    """A query as a method. Its arguments may be written as the API takes them, such as a date as "2026-03-03"."""

    def ask(self: "Research", /, *arguments: P.args, **named: P.kwargs) -> T:
        return self._ask(query, *arguments, **named)

    ask.__doc__, ask.__dict__["__signature__"] = query.__doc__, signature(query)
    return ask


class Research:
    """An archive, open for questions. A long answer comes a page at a time: ask for the next while `.more` is true."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        db: str | Path | None = None,
        progress: Progress = QUIET,
        **flags: Any,
    ) -> None:
        self._settings = with_flags(settings, db=db, **flags)
        self._archive, self._progress = open_archive(self._settings), progress
        self._meaning: MeaningIndex | None = None

    terms_on = _question(terms.terms_on)
    clause_history = _question(timelines.clause_history)
    movements = _question(categories.movements)
    clause_users = _question(wordings.clause_users)
    trend = _question(trends.trend)
    before_after = _question(before_after.before_after)
    ranking = _question(rankings.ranking)
    night = _question(nights.night_report)

    company = _question(merchants.merchant_profile)
    lookup = _question(merchants.lookup)
    version = _question(terms.version_terms)
    snapshot = _question(versions.snapshot)
    sectors = _question(rankings.sectors)
    families = _question(rankings.families)
    family = _question(rankings.family_members)
    topics = _question(saved_topics)
    topic = _question(categories.topic_profile)

    def save_topic(self, name: str, query: str, *, force: bool = False) -> Topic:
        """Save a search under a name, which then works wherever a category does. `force` replaces another query."""
        with self._archive.write() as session:
            return save_topic(session, name, query, force=force)

    def remove_topic(self, name: str) -> Topic:
        """Forget a saved topic."""
        with self._archive.write() as session:
            return remove_topic(session, name)

    def redline(self, old: str, new: str) -> redlines.Redline:
        """The changes between any two versions of one document."""
        return self._ask(redlines.redline, old, new, compare=compare)

    def search(self, q: str, *, by_meaning: bool = False, **filters: Any) -> Results:
        """Clauses by their words or their meaning. Filter by `company`, `sector`, `category`, `since` and `until`."""
        if by_meaning:
            refresh(self._archive)
            self._meaning = self._meaning or meaning_index(self._settings, self._archive)
            if self._meaning:
                self._meaning.update(progress=self._progress)
        meaning = self._meaning.closest if self._meaning else None
        return self._ask(search.search, q, by_meaning=by_meaning, meaning=meaning, **filters)

    def clause_with(self, words: str, company: str) -> str:
        """The id of a company's clause with these words. Of several, the one with the newest wording."""
        hits = self.search(words, company=company).hits.items
        if not hits:
            raise NotInArchive(f"no clause of {company} has the words {words!r}")
        return hits[0].places[0].clause

    def findings(
        self, company: str | None = None, category: str | None = None, unreviewed: bool = False, page: int = 1
    ) -> Paged[categories.CurrentFinding]:
        """The findings in current texts. Name a withheld company to get its own, and review them."""
        refresh(self._archive)
        with self._archive.read() as session:
            if company:
                include_withheld(session)
            return categories.current_findings(session, company, category, unreviewed, page)

    def review(
        self,
        finding: str,
        decision: str,
        *,
        category: str | None = None,
        note: str = "",
        reviewer: str = "",
        all_merchants: bool = False,
    ) -> categories.CurrentFinding:
        """Decide on a finding: "confirm", "dismiss", or "relabel" with a `category`. The note is published."""
        with self._archive.write() as session:
            include_withheld(session)
            reviewed = reviewing.review_finding(
                session,
                finding,
                decision,
                now(),
                category=category,
                note=note,
                reviewer=reviewer,
                all_merchants=all_merchants,
            )
        refresh(self._archive)
        return reviewed

    def close(self) -> None:
        self._archive.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _ask(self, query: Callable[..., T], *arguments: Any, **named: Any) -> T:
        refresh(self._archive)
        with self._archive.read() as session:
            given = signature(query).bind(session, *arguments, **named).arguments
            try:
                return validate_call(config={"arbitrary_types_allowed": True})(query)(**given)
            except ValidationError as error:
                raise BadInput(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None


def as_plain(answer: object) -> Any:
    """An answer as the dicts and lists of its JSON, for pandas or a file."""
    return to_jsonable_python(answer)
