"""Finding the merchants whose derived rows are out of date, and making them anew."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from functools import cache

from sqlalchemy import delete, func, insert, or_, select, text
from sqlalchemy.orm import Session

from domain.clock import now, start_of_day
from domain.grades import METHOD
from domain.kinds import TERMS
from storage.archive import Archive
from storage.assessments import active_analyzer
from storage.bulk import batches, insert_missing
from storage.models import Base, DocumentRow
from storage.models.summaries import AnyEffectRow, FlagRow, MovementRow, SummaryRow, TextBandRow, UseRow
from storage.shapes import AnySelect
from storage.summaries import fulltext
from storage.summaries.awaiting import list_awaiting
from storage.summaries.coverage import covered_months
from storage.summaries.histories import LoadedVersion, load_histories
from storage.summaries.rows import (
    EFFECT_TABLES,
    TIMELINE_TABLES,
    Row,
    flag_rows,
    passages,
    summary,
    texts_hash,
    timeline_rows,
    use_rows,
)
from storage.summaries.search_terms import words_of
from storage.summaries.steps import first_day, month_of, next_month

RECIPE = 4  # raise it when the derivation or the grade's formula changes, and every archive will be summarised anew
BATCH = 50  # merchants in one transaction, which a crawl may be waiting for
REFRESH_LOCK = 19496_05  # any number that no other PostgreSQL advisory lock uses


def refresh(archive: Archive) -> int:
    """Bring the derived tables up to date, and say for how many merchants. It only reads if there are none."""
    if (state := archive.state()) == archive.summarised_at:
        return 0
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
    if not stale:
        archive.summarised_at = state
    return len(stale)


def refresh_merchants(session: Session, merchant_ids: Collection[int]) -> None:
    from storage.summaries.families import family_of  # it loads NumPy, which most commands can spare

    if session.get_bind().dialect.name == "postgresql":
        session.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": REFRESH_LOCK})
    recipe = _recipe(session)
    kept = (func.max(SummaryRow.family).label("family"), func.max(SummaryRow.texts).label("texts"))
    stale = _stale(recipe).add_columns(*kept).where(DocumentRow.merchant_id.in_(merchant_ids))
    # The revisions are read before the histories, so that a change in between leaves the merchant stale.
    due = {row.merchant_id: row for row in session.execute(stale)}
    if not due:
        return
    # The others are due only because a new month has begun.
    rewritten = {id for id, row in due.items() if (row.recipe, row.summarised) != (recipe, row.revision)}
    histories, months = load_histories(session, due.keys()), covered_months(session, due.keys())
    hashes = {id: f"{RECIPE}/{texts_hash(history)}" for id, history in histories.items()}
    reworded, words = {id for id, row in due.items() if row.texts != hashes[id]}, cache(words_of)
    rows: dict[type[Base], list[Row]] = defaultdict(list)
    for merchant_id, state in due.items():
        history, family = histories[merchant_id], state.family
        derived = list(timeline_rows(history, months[merchant_id]))
        if merchant_id in rewritten:
            derived += [(FlagRow, row) for row in flag_rows(history)]
        if merchant_id in reworded:
            derived += [(UseRow, row) for row in use_rows(history)]
            terms = _current_terms(history)
            family = family_of(session, [word for clause in terms for word in words(clause)]) if terms else None
        stamp = {"recipe": recipe, "revision": state.revision, "read_until": _end_of_month(state.last_read_at)}
        derived.append((SummaryRow, summary(history) | stamp | {"family": family, "texts": hashes[merchant_id]}))
        for model, row in derived:
            rows[model].append(row | {"merchant_id": merchant_id})
    for effects in EFFECT_TABLES:
        _date_corrections(session, effects, due.keys(), rows[effects])
    # SQLite gives the id of a retracted version to a later one, whose merchant may be summarised first.
    for version_ids in batches(row["version_id"] for row in rows[EFFECT_TABLES[0]]):
        for keyed in (*EFFECT_TABLES, MovementRow):
            session.connection().execute(delete(keyed).where(keyed.version_id.in_(version_ids)))
    for models, ids in (((SummaryRow, *TIMELINE_TABLES), due.keys()), ((FlagRow,), rewritten), ((UseRow,), reworded)):
        for model in models:
            session.connection().execute(delete(model).where(model.merchant_id.in_(ids)))
            if rows[model]:
                session.connection().execute(insert(model), rows[model])
    list_awaiting(session, rewritten)
    _index(session, (version for merchant_id in reworded for version in histories[merchant_id]), words)


def _date_corrections(
    session: Session, model: type[AnyEffectRow], merchant_ids: Collection[int], rows: Sequence[Row]
) -> None:
    """Record when a change's stored description is corrected, so that feeds can tell their readers."""
    stored = session.connection().execute(select(model.__table__).where(model.merchant_id.in_(merchant_ids)))
    before = {row["version_id"]: row for row in stored.mappings()}
    for row in rows:
        old = before.get(row["version_id"])
        same = old is None or all(old[name] == value for name, value in row.items() if name != "at")
        row["corrected_at"] = (old["corrected_at"] if old else None) if same else now()


def _index(session: Session, versions: Iterable[LoadedVersion], words: Callable[[str], list[str]]) -> None:
    from storage.summaries.sketches import clause_bands

    held = {
        passage: (text_id, clause, heading)
        for version in versions
        for (passage, heading), text_id, clause in zip(passages(version), version.text_ids, version.texts, strict=True)
    }
    new = {passage: held[passage] for passage in fulltext.unindexed(session, held.keys())}
    fulltext.add_passages(session, {id: words(heading) + words(clause) for id, (_, clause, heading) in new.items()})
    texts = {text_id: clause for text_id, clause, _ in new.values()}
    bands = [{"band": band, "text_id": id} for id, clause in texts.items() for band in clause_bands(words(clause))]
    insert_missing(session, TextBandRow, bands)


def _recipe(session: Session) -> str:
    return f"{RECIPE}/{METHOD}/{session.scalar(select(active_analyzer()))}"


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
        )
        .outerjoin(SummaryRow, SummaryRow.merchant_id == DocumentRow.merchant_id)
        .group_by(DocumentRow.merchant_id)
        .having(or_(made_by != recipe, summarised != revision, new_month))
        .order_by(DocumentRow.merchant_id)
    )


def _current_terms(history: Sequence[LoadedVersion]) -> Sequence[str]:
    current = [version for version in history if version.kind == TERMS and version.until is None]
    return min(current, key=lambda version: version.document_id).texts if current else ()


def _end_of_month(moment: datetime | None) -> datetime | None:
    return moment and start_of_day(first_day(next_month(month_of(moment))))


def _update_statistics(session: Session) -> None:
    """Refresh the planner's statistics: PostgreSQL plans badly on tables that have just been filled."""
    if session.get_bind().dialect.name == "postgresql":
        derived = [table.name for table in Base.metadata.sorted_tables if table.info.get("derived")]
        session.execute(text(f"ANALYZE clause_search, {', '.join(derived)}"))
