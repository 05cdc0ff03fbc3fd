"""What changed on a night, and which sites we could not check."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import case, exists, func, or_, select
from sqlalchemy.orm import Session, aliased

from domain.effects import Effect
from domain.errors import NotInArchive
from domain.kinds import TERMS
from domain.outcomes import READ, Outcome
from storage.models import CheckRow, DocumentRow, MerchantRow, RunRow, VersionRow
from storage.models.summaries import EffectRow
from storage.queries.cache import remembered
from storage.queries.paging import PAGE_SIZE, Paged, cut, one_page
from storage.queries.scope import MERCHANT_COLUMNS, MerchantRef, audience_of, effects_for, published
from storage.queries.versions import Version, versions_named
from storage.shapes import AnySelect

NIGHT_PAGE = 100
NIGHTS_PAGE = 60
_MAIN_TERMS = (DocumentRow.kind == TERMS) & (DocumentRow.key == "")


@dataclass(frozen=True, slots=True)
class Failure:
    company: MerchantRef
    kind: str
    outcome: Outcome
    detail: str  # for the operator alone
    checked_at: datetime


@dataclass(frozen=True, slots=True)
class Night:
    night: date | None  # None before the first
    finished: bool
    read: int  # companies whose terms we read
    not_read: int
    not_tried: int  # watched, but left out that night
    worse: int
    flagged_edited: int  # changes to clauses that stay flagged, which may have got harsher
    changes: Paged[Version]  # the worst first
    failures: Paged[Failure]


@dataclass(frozen=True, slots=True)
class NightSummary:
    night: date
    runs: int  # with none, nothing is known of the night
    finished: bool
    read: int
    not_read: int
    outcomes: dict[str, int]  # of each merchant's last check of its terms


def night_report(session: Session, night: date | None = None, page: int = 1) -> Night:
    """What got worse on a night, by default the last, what else changed, and which sites we could not check."""
    night = night or session.scalar(select(func.max(RunRow.night)))
    if night is None:
        return Night(None, False, 0, 0, 0, 0, 0, cut([], page), cut([], page))
    return _night(session, night, page)


@remembered
def _night(session: Session, night: date, page: int) -> Night:
    runs = session.scalars(select(RunRow).where(RunRow.night == night).order_by(RunRow.id)).all()
    if not runs:
        raise NotInArchive(f"nothing was checked on {night}")
    ids, told = [run.id for run in runs], effects_for(session)

    effect = func.coalesce(told.effect, Effect.PENDING.value)
    changed = (
        select(VersionRow.id)
        .select_from(VersionRow)
        .join(DocumentRow)
        .join(MerchantRow)
        .outerjoin(told, told.version_id == VersionRow.id)
    )
    changed = changed.where(VersionRow.run_id.in_(ids), VersionRow.material, published(session))
    gravity = case({each.value: rank for rank, each in enumerate(Effect)}, value=effect)
    changes = one_page(session, changed.order_by(gravity, MerchantRow.slug, VersionRow.id), page, NIGHT_PAGE)
    versions = versions_named(session, [row.id for row in changes.rows])
    tally = changed.with_only_columns(told.effect, func.count()).group_by(told.effect)
    effects = Counter(dict(session.execute(tally).all()))

    # Not finding a returns policy that a shop never had is no failure.
    failed = _last_checks(
        session, ids, MERCHANT_COLUMNS, DocumentRow.kind, CheckRow.outcome, CheckRow.detail, CheckRow.checked_at
    )
    failed = failed.where(CheckRow.outcome.not_in(READ), or_(_MAIN_TERMS, DocumentRow.current_version_id.is_not(None)))
    failures = one_page(session, failed.order_by(MerchantRow.slug, DocumentRow.id), page, NIGHT_PAGE)
    started, summary = runs[-1].started_at, _summary(session, night, runs, _withheld(session))
    listed = MerchantRow.unlisted_at.is_(None) | (MerchantRow.unlisted_at > started)
    watched = select(func.count()).where(
        published(session), listed, ~MerchantRow.paused, MerchantRow.url != "", MerchantRow.added_at <= started
    )
    private = audience_of(session).sees_private
    return Night(
        night=night,
        finished=summary.finished,
        read=summary.read,
        not_read=summary.not_read,
        not_tried=max(0, session.execute(watched).scalar_one() - summary.read - summary.not_read),
        worse=effects[Effect.WORSE],
        flagged_edited=effects[Effect.FLAGGED_EDITED],
        changes=changes.of([versions[row.id] for row in changes.rows]),
        failures=failures.of(
            [
                Failure(MerchantRef(*merchant), kind, Outcome(outcome), detail if private else "", at)
                for merchant, kind, outcome, detail, at in failures.rows
            ]
        ),
    )


def crawl_health(session: Session, page: int = 1) -> Paged[NightSummary]:
    """Every night since the first, the newest first, with what its checks came to. Nights with no run are listed."""
    return night_summaries(session, page, NIGHTS_PAGE)


def night_summaries(session: Session, page: int, size: int) -> Paged[NightSummary]:
    first, last = session.execute(select(func.min(RunRow.night), func.max(RunRow.night))).one()
    days = cut(range(last.toordinal(), first.toordinal() - 1, -1) if first else (), page, size)
    runs: dict[date, list[RunRow]] = {date.fromordinal(day): [] for day in days.items}
    for run in session.scalars(select(RunRow).where(RunRow.night.in_(runs)).order_by(RunRow.id)):
        runs[run.night].append(run)
    withheld = _withheld(session)
    nights = tuple(_summary(session, night, its_runs, withheld) for night, its_runs in runs.items())
    return Paged(nights, page, days.more, days.total)


def _summary(session: Session, night: date, runs: Sequence[RunRow], withheld: Sequence[int]) -> NightSummary:
    """Count a night's outcomes. Every page uses this count."""
    outcomes = Counter[str]()
    if len(runs) == 1 and runs[0].crawled_at:  # its stored counts spare reading every check
        hidden = select(DocumentRow.id).where(_MAIN_TERMS, DocumentRow.merchant_id.in_(withheld))
        theirs = select(CheckRow.outcome).where(CheckRow.run_id == runs[0].id, CheckRow.document_id.in_(hidden))
        outcomes = Counter[str](runs[0].outcomes) - Counter(session.scalars(theirs) if withheld else ())
    elif runs:
        tally = _last_checks(session, [run.id for run in runs], CheckRow.outcome, func.count()).where(_MAIN_TERMS)
        outcomes.update(dict(session.execute(tally.group_by(CheckRow.outcome)).all()))
    read, finished = sum(outcomes[outcome] for outcome in READ), bool(runs and runs[-1].crawled_at)
    commonest = dict(sorted(outcomes.items(), key=lambda pair: (-pair[1], pair[0])))
    return NightSummary(night, len(runs), finished, read, outcomes.total() - read, commonest)


@remembered
def _withheld(session: Session) -> Sequence[int]:
    return session.scalars(select(MerchantRow.id).where(~published(session))).all()


def _last_checks(session: Session, run_ids: Sequence[int], *columns: Any) -> AnySelect:
    """Select each document's last check in these runs."""
    again = aliased(CheckRow)
    later = exists().where(
        again.document_id == CheckRow.document_id, again.run_id.in_(run_ids), again.run_id > CheckRow.run_id
    )
    checks = select(*columns).select_from(CheckRow).join(DocumentRow).join(MerchantRow)
    checks = checks.where(CheckRow.run_id.in_(run_ids), published(session))
    return checks.where(~later) if len(run_ids) > 1 else checks


def recent_changes(session: Session, page: int = 1) -> Paged[Version]:
    """Companies' own changes of wording, the newest first."""
    return latest_changes(session, page, PAGE_SIZE)


def latest_changes(session: Session, page: int, size: int) -> Paged[Version]:
    query = (
        select(EffectRow.version_id)
        .join(MerchantRow, MerchantRow.id == EffectRow.merchant_id)
        .where(published(session))
    )
    found = one_page(session, query.order_by(EffectRow.at.desc(), EffectRow.version_id.desc()), page, size, count=False)
    versions = versions_named(session, [row.version_id for row in found.rows])
    return found.of([versions[row.version_id] for row in found.rows if row.version_id in versions])
