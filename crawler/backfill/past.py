"""One document's past: where older home pages had it, and its captures from the newest back."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from crawler.backfill.choosing import by_period, daily, in_use, period_of
from crawler.backfill.store import Backfilled, BackfillStore, Note, PastDocument, Plan
from crawler.failures import NotRead
from crawler.locating import ANSWER
from crawler.locating.addresses import site
from crawler.parsing.jobs import survey
from crawler.parsing.pool import shared_pool
from crawler.wayback.client import Replayed, Wayback
from crawler.wayback.index import Excluded, Row, same_page
from crawler.wayback.memento import Unusable
from domain.kinds import TERMS
from domain.merchants import MAX_ADDRESS
from domain.outcomes import Outcome

HOME_MONTHS = 6  # home pages are read no oftener than this: their links seldom move
MOST_ADDRESSES = 12  # of one document; a link with a session's number in it is new each time
NEAR = timedelta(days=1)  # the captures along one redirect are minutes apart, and may straddle a period's end
MOST_ERRORS = 20

InStore = Callable[..., Awaitable[Any]]  # runs one of the store's methods on its thread


class Past:
    """Back-fills one document, newest capture first.

    Each text is then compared with a later one that is known to be the merchant's.
    """

    def __init__(
        self,
        wayback: Wayback,
        plan: Plan,
        store: BackfillStore,
        in_store: InStore,
        document: PastDocument,
        done: Backfilled,
    ) -> None:
        self._wayback, self._plan, self._store, self._in_store = wayback, plan, store, in_store
        self._document, self._done = document, done

    async def fill(self) -> None:
        try:
            rows = await self._captures_in_use()
        except NotRead as failure:  # with part of the index, an address could be taken for the wrong years
            self._failed(self._document.url or self._document.home, failure)
            return
        notes = await self._take(rows, self._plan.months, of_home=False)
        texts = {note.digest: note for note in notes if note.digest and not note.refusal}
        taken = {note.at for note in notes}
        days = {(note.at.date(), note.digest) for note in notes}
        for row in daily(rows):  # the index alone shows that these had a text that we hold
            if row.digest in texts and row.at not in taken and (row.at.date(), row.digest) not in days:
                note = await self._record(row, texts[row.digest])
                await self._in_store(self._store.note, self._document, False, note)

    async def _captures_in_use(self) -> list[Row]:
        document = self._document
        captures = {document.url: await self._captures(document.url)} if document.url else {}
        links = []
        for at, link in reversed(await self._home_links()):
            if document.pinned and document.url and any(row.at <= at for row in captures[document.url][:1]):
                continue
            address = next((known for known in captures if same_page(link, known)), link)
            if address not in captures and len(captures) < MOST_ADDRESSES:
                captures[address] = await self._captures(address)
            links.append((at, address))
        return in_use([*reversed(links), (document.until, document.url or "")], captures)

    async def _home_links(self) -> list[tuple[datetime, str]]:
        if not (home := self._document.home):
            return []
        notes = await self._take(await self._captures(home), max(self._plan.months, HOME_MONTHS), of_home=True)
        return sorted((note.at, note.link) for note in notes if note.link)

    async def _captures(self, url: str) -> list[Row]:
        try:
            rows = await self._wayback.captures(url.partition("#")[0], self._plan.since, self._document.until)
        except Excluded:
            self._done.excluded.append(url)
            return []
        self._done.listed += len(rows)
        return rows

    async def _take(self, rows: Sequence[Row], months: int, *, of_home: bool) -> list[Note]:
        """Take each period's best capture that is not refused. Return the notes of this run and of earlier ones."""
        notes: list[Note] = await self._in_store(self._store.notes, self._document, of_home)
        by_moment, by_digest = {note.at: note for note in notes}, {note.digest: note for note in notes if note.digest}
        for candidates in by_period(rows, months):
            for row in candidates:
                if (note := by_moment.get(row.at)) is None:
                    try:
                        note = await self._read(row, by_digest.get(row.digest), months, of_home)
                    except NotRead as failure:
                        self._failed(f"{row.url} of {row.at:%Y-%m-%d}", failure)
                        continue
                    await self._in_store(self._store.note, self._document, of_home, note)
                    by_moment[row.at] = note
                    by_digest |= {note.digest: note} if note.digest else {}
                    if note.refusal and not of_home:
                        self._done.refused[note.refusal] = self._done.refused.get(note.refusal, 0) + 1
                if not note.refusal:
                    break
        return list(by_moment.values())

    async def _read(self, row: Row, twin: Note | None, months: int, of_home: bool) -> Note:
        if twin and (of_home or twin.refusal):
            return replace(twin, at=row.at, url=row.url)
        if twin:
            return await self._record(row, twin)
        try:
            self._done.fetched += 1
            copy = await self._wayback.replay(row)
            self._check(copy, row, months)
        except Unusable as failure:
            return Note(row.at, row.url, "", failure.outcome)
        if copy.redirects or copy.page.fetched_at != row.at:
            row = replace(row, digest="")  # these bytes are another capture's
        if of_home:
            return await self._survey(row, copy)
        return await self._record(row, copy)

    async def _record(self, row: Row, copy: Replayed | Note) -> Note:
        note: Note = await self._in_store(self._store.record, self._document, row, copy, self._done)
        return note

    def _check(self, copy: Replayed, row: Row, months: int) -> None:
        (start, end), at = period_of(row.at, months), copy.page.fetched_at
        if not (start <= at < end or abs(at - row.at) <= NEAR) or at >= self._document.until:
            raise Unusable(Outcome.NOT_FOUND, "the archive offers a capture of another time")
        if not copy.redirects and not same_page(copy.page.url, row.url):
            raise Unusable(Outcome.NOT_FOUND, "the archive offers a capture of another page")

    async def _survey(self, row: Row, copy: Replayed) -> Note:
        if site(copy.page.url) != site(row.url):  # whoever had the domain sent its visitors elsewhere
            return Note(row.at, row.url, "", Outcome.NOT_FOUND)
        try:
            found = await shared_pool().run(survey, copy.page)
        except NotRead as failure:
            return Note(row.at, row.url, row.digest, failure.outcome)
        if found.shut:
            return Note(row.at, row.url, row.digest, found.shut[0])
        sure = (link.url for link in found.links[TERMS] if link.score >= ANSWER and len(link.url) <= MAX_ADDRESS)
        return Note(row.at, row.url, row.digest, link=next(sure, None))

    def _failed(self, what: str | None, failure: NotRead) -> None:
        if len(self._done.errors) < MOST_ERRORS:
            self._done.errors.append(f"{what}: {failure}")
