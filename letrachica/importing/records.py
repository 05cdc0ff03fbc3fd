"""Open Terms Archive's Markdown versions, from a repository or a dataset alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.documents import Page
from domain.versions import Cause, Source
from letrachica.history.timeline import Timeline
from letrachica.importing.job import Job
from letrachica.importing.services import Services


@dataclass(frozen=True, slots=True)
class Record:
    service: str
    type: str
    fetched_at: datetime
    technical: bool
    read: Callable[[], bytes]  # refuses with BadInput


def import_records(job: Job, records: Sequence[Record], terms_type: str | None) -> None:
    """Records of the same time keep their order."""
    by_service: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in sorted(records, key=lambda record: (record.fetched_at, record.technical)):
        by_service[record.service][record.type].append(record)
    services, others = Services(job, terms_type), Counter[str]()
    for done, (service, by_type) in enumerate(sorted(by_service.items()), 1):
        with job.item(service):
            with job.archive.write() as session:
                chosen = services.choose(session, service, by_type)
                document = services.terms(session, service, chosen) if chosen else None
            others.update({name: len(theirs) for name, theirs in by_type.items() if name != chosen})
            if chosen and document:
                _import_history(job, Timeline(job.archive, document.id, Source.OPEN_TERMS_ARCHIVE), by_type[chosen])
        job.progress.advance("Importing", done, len(by_service))
    if others:
        listed = ", ".join(f"{name} ({count})" for name, count in others.most_common())
        job.note(f"left out the versions of other documents, one of which --type can take as the terms: {listed}")


def _import_history(job: Job, timeline: Timeline, records: Sequence[Record]) -> None:
    for record in records:
        path = f"{record.service}/{record.type}.md"
        with job.item(f"{path} of {record.fetched_at:%Y-%m-%d}"):
            page = Page(path, record.read(), "text/markdown", fetched_at=record.fetched_at)
            job.count(timeline.add(page, cause=Cause.UPGRADE if record.technical else None))
