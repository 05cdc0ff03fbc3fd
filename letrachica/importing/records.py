"""Open Terms Archive's Markdown versions, from a repository or a dataset alike."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePosixPath

from sqlalchemy.orm import Session

from domain.clock import now
from domain.documents import Clause, Page
from domain.errors import BadInput
from domain.ownership.resemblance import shares_clauses
from domain.text import clean
from domain.versions import Cause, Source
from letrachica.history.recording import INSTANT
from letrachica.history.timeline import Timeline
from letrachica.importing.job import Job
from letrachica.importing.services import Services, kind_of_type
from storage import imports

CARRIED_OVER = 0.5  # of its text, for a new type to be an earlier one under another name


@dataclass(frozen=True, slots=True)
class Record:
    service: str
    type: str
    fetched_at: datetime
    technical: bool
    read: Callable[[], bytes]  # refuses with BadInput
    renamed_from: str | None = None  # the type that it had in the record before


@dataclass(slots=True)
class TypeHistory:
    """One document's records, under every name that its type has had."""

    names: list[str]
    records: list[Record] = field(default_factory=list)


def import_records(job: Job, records: Sequence[Record], terms_type: str | None) -> None:
    """Import the records in the order given, which for a repository is that of its commits."""
    by_service: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        by_service[record.service].append(record)
    services, others = Services(job, terms_type), Counter[str]()
    for done, (service, theirs) in enumerate(sorted(by_service.items()), 1):
        with job.item(service):
            histories = _histories(theirs)
            with job.archive.write() as session:
                ids = _document_ids(session, services, service, histories)
            for history, document_id in zip(histories, ids, strict=True):
                if document_id:
                    _import_history(job, Timeline(job.archive, document_id, Source.OPEN_TERMS_ARCHIVE), history.records)
                else:
                    others[history.names[-1]] += len(history.records)
        job.progress.advance("Importing", done, len(by_service))
    if others:
        listed = ", ".join(f"{name} ({count})" for name, count in others.most_common())
        job.note(f"left out the versions of other documents, one of which --type can take as the terms: {listed}")


def _document_ids(
    session: Session, services: Services, service: str, histories: Sequence[TypeHistory]
) -> list[int | None]:
    """Return the document of each history, or None for one that is of none of our kinds."""
    places = services.places(session, service, [history.names for history in histories])
    ids = []
    for history, place in zip(histories, places, strict=True):
        id = None if place and place.is_the_terms else _imported_into(session, service, history, histories)
        id = id or (services.document(session, service, place).id if place else None)
        if id:
            services.follow_name(session, service, id, history.names[-1])
        ids.append(id)
    return ids


def _imported_into(
    session: Session, service: str, history: TypeHistory, histories: Sequence[TypeHistory]
) -> int | None:
    """Return the document that already has one of its records. A new dataset renames a type's past records too."""
    other_types = {name for each in histories if each is not history for name in each.names}
    by_time = {record.fetched_at: record for record in history.records}
    for copy in imports.service_copies(session, clean(service)):
        if (record := by_time.get(copy.fetched_at)) and PurePosixPath(copy.url).stem not in other_types:
            with suppress(BadInput):
                if hashlib.sha256(record.read()).hexdigest() == copy.sha256:
                    return int(copy.document_id)
    return None


def _histories(records: Sequence[Record]) -> list[TypeHistory]:
    """Group a service's records by document, following each type that was renamed."""
    last_place = {record.type: place for place, record in enumerate(records)}
    histories: list[TypeHistory] = []
    for place, record in enumerate(records):
        history = next((each for each in histories if record.type in each.names), None)
        if history is None:
            ended = [each for each in histories if last_place[each.names[-1]] < place]
            if history := next((each for each in ended if _continues(each.records[-1], record)), None):
                history.names.append(record.type)
                record = replace(record, technical=True)  # a new declaration may select other parts of the page
            else:
                histories.append(history := TypeHistory([record.type]))
        history.records.append(record)
    return histories


def _continues(last: Record, first: Record) -> bool:
    """Whether a type's first record carries on another type, whose records end there."""
    if first.renamed_from:
        return first.renamed_from == last.type
    kinds = {kind_of_type(last.type), kind_of_type(first.type)} - {None}
    if len(kinds) != 1 or first.fetched_at <= last.fetched_at:
        return False
    try:
        return shares_clauses(_lines(last), _lines(first), CARRIED_OVER)
    except BadInput:
        return False


def _lines(record: Record) -> list[Clause]:
    return [Clause(line) for line in record.read().decode(errors="replace").splitlines() if line.strip()]


def _import_history(job: Job, timeline: Timeline, records: Sequence[Record]) -> None:
    latest = None
    for record in records:
        path = f"{record.service}/{record.type}.md"
        # A technical upgrade has the date of an old snapshot, but the text that the next change is made to.
        at = latest + INSTANT if latest and record.fetched_at <= latest else record.fetched_at
        latest = at if at <= now() else latest
        with job.item(f"{path} of {record.fetched_at:%Y-%m-%d}"):
            page = Page(path, record.read(), "text/markdown", fetched_at=record.fetched_at)
            job.count(timeline.add(page, cause=Cause.UPGRADE if record.technical else None, at=at))
