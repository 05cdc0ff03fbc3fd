"""Finding the merchants whose derived rows are out of date, and making them anew."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache

from sqlalchemy import String, cast, delete, func, insert, or_, select, text
from sqlalchemy.orm import Session

from domain.clock import start_of_day
from domain.kinds import TERMS
from domain.outcomes import READ
from storage.archive import Archive
from storage.assessments import active_analyzer
from storage.bulk import batches, insert_missing
from storage.models import Base, CheckRow, DocumentRow, RunRow
from storage.models.summaries import ReadMonthsRow, SummaryRow, TextBandRow, UseRow
from storage.shapes import AnySelect
from storage.summaries import fulltext
from storage.summaries.families import family_of
from storage.summaries.histories import LoadedVersion, load_histories
from storage.summaries.rows import TEXT_TABLES, TIMELINE_TABLES, Row, summary, text_rows, timeline_rows
from storage.summaries.sketches import clause_bands
from storage.summaries.steps import first_day, month_of, next_month

RECIPE = 3  # raise it when the derivation or the grade's formula changes, and every archive will be summarised anew
BATCH = 50  # merchants in one transaction, which a crawl may be waiting for
REFRESH_LOCK = 19496_05  # any number that no other PostgreSQL advisory lock uses


def refresh(archive: Archive) -> int:
    """Bring the derived tables up to date, and say for how many merchants. It only reads if there are none."""
    with archive.read() as session:
        # A copy of the tables from another database comes without the full-text index.
        index_lost = fulltext.is_empty(session) and session.scalar(select(UseRow.text_id).limit(1)) is not None
        stale = [row.merchant_id for row in session.execute(_stale(_recipe(session)))]
    if index_lost:
        with archive.write() as session:
            session.execute(delete(SummaryRow))
            stale = [row.merchant_id for row in session.execute(_stale(_recipe(session)))]
    for merchant_ids in batches(stale, BATCH):
        with archive.write() as session:
            refresh_merchants(session, merchant_ids)
    if len(stale) > BATCH:
        with archive.write() as session:
            _update_statistics(session)
    return len(stale)


def refresh_merchants(session: Session, merchant_ids: Collection[int]) -> None:
    if session.get_bind().dialect.name == "postgresql":
        session.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": REFRESH_LOCK})
    recipe = _recipe(session)
    # The revisions are read before the histories, so that a change in between leaves the merchant stale.
    due = {
        row.merchant_id: row for row in session.execute(_stale(recipe).where(DocumentRow.merchant_id.in_(merchant_ids)))
    }
    if not due:
        return
    # The others are due only because a new month has begun.
    rewritten = {id for id, row in due.items() if (row.recipe, row.summarised) != (recipe, row.revision)}
    histories, months = load_histories(session, due.keys()), _read_months(session, due.keys())
    words = cache(fulltext.words_of)
    rows: dict[type[Base], list[Row]] = defaultdict(list)
    for merchant_id, state in due.items():
        history, family = histories[merchant_id], state.family
        derived = list(timeline_rows(history, months[merchant_id]))
        if merchant_id in rewritten:
            derived += text_rows(history)
            terms = _current_terms(history)
            family = family_of(session, [word for clause in terms for word in words(clause)]) if terms else None
        stamp = {"recipe": recipe, "revision": state.revision, "read_until": _end_of_month(state.last_read_at)}
        derived.append((SummaryRow, summary(history) | stamp | {"family": family}))
        for model, row in derived:
            rows[model].append(row | {"merchant_id": merchant_id})
    for models, ids in (((SummaryRow, *TIMELINE_TABLES), due.keys()), (TEXT_TABLES, rewritten)):
        for model in models:
            session.connection().execute(delete(model).where(model.merchant_id.in_(ids)))
            if rows[model]:
                session.connection().execute(insert(model), rows[model])

    editions = (edition for merchant_id in rewritten for edition in histories[merchant_id])
    texts = {id: clause for edition in editions for id, clause in zip(edition.text_ids, edition.texts, strict=True)}
    new = {id: words(texts[id]) for id in fulltext.unindexed(session, texts.keys())}
    fulltext.add_texts(session, new)
    insert_missing(
        session, TextBandRow, [{"band": band, "text_id": id} for id in new for band in clause_bands(new[id])]
    )


def _recipe(session: Session) -> str:
    return f"{RECIPE}/{session.scalar(select(active_analyzer()))}"


def _stale(recipe: str) -> AnySelect:
    revision = func.sum(DocumentRow.revision)
    last_read_at = func.max(DocumentRow.last_read_at).filter(DocumentRow.kind == TERMS)
    read_until = func.max(SummaryRow.read_until)
    made_by, summarised = func.coalesce(func.max(SummaryRow.recipe), ""), func.max(SummaryRow.revision)
    new_month = or_(last_read_at >= read_until, last_read_at.is_not(None) & read_until.is_(None))
    return (
        select(
            DocumentRow.merchant_id,
            revision.label("revision"),
            last_read_at.label("last_read_at"),
            made_by.label("recipe"),
            summarised.label("summarised"),
            func.max(SummaryRow.family).label("family"),
        )
        .outerjoin(SummaryRow, SummaryRow.merchant_id == DocumentRow.merchant_id)
        .group_by(DocumentRow.merchant_id)
        .having(or_(made_by != recipe, summarised != revision, new_month))
        .order_by(DocumentRow.merchant_id)
    )


def _read_months(session: Session, merchant_ids: Collection[int]) -> dict[int, set[str]]:
    """The months in which each merchant's terms were read: those already known, and those of later checks."""
    months: dict[int, set[str]] = {id: set() for id in merchant_ids}
    last_runs = dict.fromkeys(merchant_ids, 0)
    theirs = ReadMonthsRow.merchant_id.in_(merchant_ids)
    for id, known, last_run in session.execute(select(ReadMonthsRow.__table__).where(theirs)):
        months[id], last_runs[id] = set(known), last_run
    terms = select(DocumentRow.id, DocumentRow.merchant_id).where(DocumentRow.kind == TERMS)
    month = func.substr(cast(RunRow.night, String), 1, len("2026-03")).label("month")
    reads = (
        select(month, func.max(RunRow.id), func.max(CheckRow.checked_at))
        .join_from(CheckRow, RunRow)
        .where(CheckRow.outcome.in_(READ))
    )
    for document_id, id in session.execute(terms.where(DocumentRow.merchant_id.in_(merchant_ids))).all():
        later = reads.where(CheckRow.document_id == document_id, CheckRow.run_id >= last_runs[id])
        for name, last_run, last_check in session.execute(later.group_by(text("month"))):
            months[id] |= {name, month_of(last_check)}  # a night may run into the next month
            last_runs[id] = max(last_runs[id], last_run)
    session.connection().execute(delete(ReadMonthsRow).where(theirs))
    rows = [{"merchant_id": id, "months": sorted(months[id]), "last_run_id": last_runs[id]} for id in merchant_ids]
    session.connection().execute(insert(ReadMonthsRow), rows)
    return months


def _current_terms(history: Sequence[LoadedVersion]) -> Sequence[str]:
    return next((edition.texts for edition in reversed(history) if edition.kind == TERMS), ())


def _end_of_month(moment: datetime | None) -> datetime | None:
    return moment and start_of_day(first_day(next_month(month_of(moment))))


def _update_statistics(session: Session) -> None:
    """PostgreSQL plans badly until it has looked at tables that have just been filled."""
    if session.get_bind().dialect.name == "postgresql":
        derived = [table.name for table in Base.metadata.sorted_tables if table.info.get("derived")]
        session.execute(text(f"ANALYZE clause_search, {', '.join(derived)}"))
