"""The archive as the crawler sees it: merchants out, visits in."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from sqlalchemy.orm import Session

from domain.clock import now
from domain.errors import ArchiveError
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.visits import FoundBy, Reading, Target, Visit
from letrachica.history.visits import record_visit
from letrachica.history.work import NotReady, Work
from letrachica.nightly.backoff import home_is_due, reason_to_wait
from storage.archive import Archive, ConnectionLost
from storage.bulk import batches
from storage.checks import Watched, already_checked, known_documents, watched
from storage.outages import retry_on_disconnect

log = logging.getLogger(__name__)

RETRY_PAUSES = (0.2, 2.0)  # seconds; long enough for a deadlock to clear


@dataclass(frozen=True, slots=True)
class CrawlJob:
    run_id: int
    merchant_ids: Sequence[int]
    asked_for: bool = False  # the operator named these merchants
    shift: timedelta = timedelta()  # added to the clock, for simulated nights


class ArchiveCrawlStore:
    """Gives the crawler its targets, and stores its visits. Storing one twice changes nothing."""

    def __init__(self, archive: Archive, job: CrawlJob, on_recorded: Callable[[int], None]) -> None:
        self._archive, self._job, self._on_recorded = archive, job, on_recorded
        self._instructions: dict[int, object] = {}  # of the merchants being visited

    def targets(self) -> Iterator[Target]:
        for ids in batches(self._job.merchant_ids):
            with self._archive.read() as session:
                sites = watched(session, ids)
                documents = [document for site in sites.values() for document in site.documents.values()]
                known = known_documents(session, documents)
                checked = already_checked(session, self._job.run_id, documents)
            when = now() + self._job.shift
            targets, waiting = [], []
            for id, site in sites.items():
                if site.documents[TERMS].id in checked:
                    continue
                if reason := reason_to_wait(site, when, asked_for=self._job.asked_for):
                    waiting.append(Visit(id, (Reading(TERMS, Outcome.BACKED_OFF, reason),)))
                else:
                    merchant, self._instructions[id] = site.merchant, _instructions(site)
                    targets.append(Target(id, merchant.name, merchant.url, tuple(known[id]), home_is_due(site, when)))
            if waiting:
                self.record(waiting)
            yield from targets

    def record(self, visits: Sequence[Visit]) -> None:
        work = Work()
        try:
            retry_on_disconnect(self._archive, partial(self._store, visits, work))
        except ConnectionLost:
            raise
        except Exception:
            log.debug("a batch of visits failed; storing them one by one", exc_info=True)
            for visit in visits:
                self._store_alone(visit, work)
        for visit in visits:
            self._instructions.pop(visit.merchant_id, None)
        self._on_recorded(len(visits))

    def _store_alone(self, visit: Visit, work: Work) -> None:
        """Store one visit, or else note that it failed. If that fails too, the crawl stops."""
        for pause in (*RETRY_PAUSES, 0):
            try:
                return self._store([visit], work)
            except Exception as error:
                cause = str(error.__cause__ or error).partition("\n")[0] or type(error).__name__
                if not isinstance(error, ArchiveError):
                    break
                time.sleep(pause)
        lost = tuple(Reading(each.kind, Outcome.NOT_STORED, cause, key=each.key) for each in visit.readings)
        self._store([Visit(visit.merchant_id, lost)], work)
        log.warning("could not store merchant %d: %s", visit.merchant_id, cause)
        return None

    def _store(self, visits: Sequence[Visit], work: Work) -> None:
        work.write(self._archive, partial(self._store_in, visits, work))

    def _store_in(self, visits: Sequence[Visit], work: Work, session: Session) -> None:
        sites = watched(session, [visit.merchant_id for visit in visits], lock=True)
        terms = {id: site.documents[TERMS] for id, site in sites.items()}
        checked = already_checked(session, self._job.run_id, list(terms.values()))
        when, ready = now() + self._job.shift, True
        # Those with a text first, so that all their work is begun at once, and the quiet ones are written only once.
        for visit in sorted(visits, key=_is_quiet):
            if terms[visit.merchant_id].id not in checked and (ready or not _is_quiet(visit)):
                site = sites[visit.merchant_id]
                try:
                    current = self._unless_outdated(visit, site)
                    record_visit(session, self._job.run_id, site, current, when, self._job.shift, work)
                except NotReady:
                    ready = False
        if not ready:
            raise NotReady

    def _unless_outdated(self, visit: Visit, site: Watched) -> Visit:
        """Discard a visit made under a pin or selector that has since changed, or it would alarm later."""
        current = _instructions(site)
        if self._instructions.get(visit.merchant_id, current) == current:
            return visit
        dropped = Reading(TERMS, Outcome.BACKED_OFF, "its address or selector was edited during the visit")
        return Visit(visit.merchant_id, (dropped,), retry_after=visit.retry_after)


def _is_quiet(visit: Visit) -> bool:
    return not any(reading.extraction for reading in visit.readings)


def _instructions(site: Watched) -> object:
    """Return the operator's settings for where and how a merchant is read."""
    return site.merchant.url, [
        (document.kind, document.key, document.selector, document.found_by == FoundBy.PINNED and document.url)
        for document in site.documents.values()
        if document.selector or document.found_by == FoundBy.PINNED
    ]
