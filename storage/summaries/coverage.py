"""The months in which we know what a merchant's terms said."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import String, cast, delete, func, insert, select, text
from sqlalchemy.orm import Session

from domain.kinds import TERMS
from domain.outcomes import READ
from domain.versions import Source
from storage.models import CheckRow, DocumentRow, RunRow
from storage.models.summaries import ReadMonthsRow
from storage.models.versions import SightingRow, VersionRow
from storage.summaries.steps import month_of, months_between


def covered_months(session: Session, merchant_ids: Collection[int]) -> dict[int, set[str]]:
    """Return each merchant's months with a reading or a dated copy, whether or not its wording was new."""
    months = _read_months(session, merchant_ids)
    daily: dict[int, list[str]] = defaultdict(list)
    for model, seen_at in ((VersionRow, VersionRow.fetched_at), (SightingRow, SightingRow.seen_at)):
        copies = select(DocumentRow.merchant_id, model.source, seen_at).join_from(model, DocumentRow)
        copies = copies.where(DocumentRow.kind == TERMS, DocumentRow.merchant_id.in_(merchant_ids))
        for id, source, at in session.connection().execute(copies):
            months[id].add(month_of(at))
            if source == Source.OPEN_TERMS_ARCHIVE:
                daily[id].append(month_of(at))
    # Open Terms Archive looks every day and keeps only changes, so the months between its copies count too.
    for id, its_months in daily.items():
        months[id].update(months_between(min(its_months), max(its_months)))
    return months


def _read_months(session: Session, merchant_ids: Collection[int]) -> dict[int, set[str]]:
    """The months of successful checks: those already known, and those of later runs."""
    months: dict[int, set[str]] = {id: set() for id in merchant_ids}
    last_runs = dict.fromkeys(merchant_ids, 0)
    theirs = ReadMonthsRow.merchant_id.in_(merchant_ids)
    for id, known, last_run in session.execute(select(ReadMonthsRow.__table__).where(theirs)):
        months[id], last_runs[id] = set(known), last_run
    terms = select(DocumentRow.id, DocumentRow.merchant_id).where(DocumentRow.kind == TERMS)
    month = func.substr(cast(RunRow.night, String), 1, len("2026-03")).label("month")
    reads = select(month, func.max(RunRow.id), func.max(CheckRow.checked_at)).join_from(CheckRow, RunRow)
    known_runs = dict(last_runs)
    for document_id, id in session.execute(terms.where(DocumentRow.merchant_id.in_(merchant_ids))).all():
        later = (CheckRow.document_id == document_id, CheckRow.run_id >= known_runs[id], CheckRow.outcome.in_(READ))
        for name, last_run, last_check in session.execute(reads.where(*later).group_by(text("month"))):
            months[id] |= {name, month_of(last_check)}  # a night may run into the next month
            last_runs[id] = max(last_runs[id], last_run)
    session.connection().execute(delete(ReadMonthsRow).where(theirs))
    rows = [{"merchant_id": id, "months": sorted(months[id]), "last_run_id": last_runs[id]} for id in merchant_ids]
    session.connection().execute(insert(ReadMonthsRow), rows)
    return months
