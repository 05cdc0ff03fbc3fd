"""What changed on a night, and which sites we could not check."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import case, exists, func, or_, select
from sqlalchemy.orm import Session, aliased

from domain.effects import Effect
from domain.errors import NotInArchive
from domain.kinds import TERMS
from domain.outcomes import READ, Outcome
from storage.models import CheckRow, DocumentRow, MerchantRow, RunRow, VersionRow
from storage.models.summaries import EffectRow
from storage.queries.paging import PAGE_SIZE, Paged, cut, one_page
from storage.queries.scope import COMPANY, MerchantRef, published
from storage.queries.versions import Version, as_version, select_versions, versions_named

NIGHT_PAGE = 100
NIGHTS_PAGE = 60


@dataclass(frozen=True, slots=True)
class Failure:
    company: MerchantRef
    kind: str
    outcome: Outcome
    detail: str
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
    outcomes: dict[str, int]  # checks of terms, over all its runs


def night_report(session: Session, night: date | None = None, page: int = 1) -> Night:
    """What got worse on a night, by default the last, what else changed, and which sites we could not check."""
    night = night or session.scalar(select(func.max(RunRow.night)))
    if night is None:
        return Night(None, False, 0, 0, 0, 0, 0, cut([], page), cut([], page))
    runs = session.scalars(select(RunRow).where(RunRow.night == night).order_by(RunRow.id)).all()
    if not runs:
        raise NotInArchive(f"nothing was checked on {night}")
    ids = [run.id for run in runs]

    changed = select_versions(session).where(VersionRow.run_id.in_(ids), VersionRow.material)
    gravity = case(
        {effect.value: n for n, effect in enumerate(Effect)},
        value=func.coalesce(EffectRow.effect, Effect.PENDING.value),
    )
    changes = one_page(session, changed.order_by(gravity, MerchantRow.slug, VersionRow.id), page, NIGHT_PAGE)
    effects = Counter(session.scalars(changed.with_only_columns(EffectRow.effect)))

    # A document checked twice in a night is told by its last check.
    again = aliased(CheckRow)
    later = exists().where(
        again.document_id == CheckRow.document_id, again.run_id.in_(ids), again.run_id > CheckRow.run_id
    )
    checks = select(COMPANY, DocumentRow.kind, CheckRow.outcome, CheckRow.detail, CheckRow.checked_at)
    checks = (
        checks.join_from(CheckRow, DocumentRow).join(MerchantRow).where(CheckRow.run_id.in_(ids), published(session))
    )
    checks = checks.where(~later) if len(ids) > 1 else checks
    of_terms = DocumentRow.kind == TERMS
    tally = checks.where(of_terms).with_only_columns(func.count(), func.count().filter(CheckRow.outcome.in_(READ)))
    tried, read = session.execute(tally).one()
    # Not finding a returns policy that a shop never had is no failure.
    failed = checks.where(CheckRow.outcome.not_in(READ), or_(of_terms, DocumentRow.current_version_id.is_not(None)))
    failures = one_page(session, failed.order_by(MerchantRow.slug, DocumentRow.kind.desc()), page, NIGHT_PAGE)
    watched = select(func.count()).where(
        published(session), ~MerchantRow.paused, MerchantRow.url != "", MerchantRow.added_at <= runs[-1].started_at
    )
    return Night(
        night=night,
        finished=runs[-1].crawled_at is not None,
        read=read,
        not_read=tried - read,
        not_tried=max(0, session.execute(watched).scalar_one() - tried),
        worse=effects[Effect.WORSE],
        flagged_edited=effects[Effect.FLAGGED_EDITED],
        changes=changes.of([as_version(row) for row in changes.rows]),
        failures=failures.of(
            [
                Failure(MerchantRef(*company), kind, Outcome(outcome), detail, at)
                for company, kind, outcome, detail, at in failures.rows
            ]
        ),
    )


def crawl_health(session: Session, page: int = 1) -> Paged[NightSummary]:
    """Every night since the first, the newest first, with what its checks came to. Nights with no run are listed."""
    first, last = session.execute(select(func.min(RunRow.night), func.max(RunRow.night))).one()
    days = cut(range(last.toordinal(), first.toordinal() - 1, -1) if first else (), page, NIGHTS_PAGE)
    runs: dict[date, list[RunRow]] = {date.fromordinal(day): [] for day in days.items}
    for run in session.scalars(select(RunRow).where(RunRow.night.in_(runs)).order_by(RunRow.id)):
        runs[run.night].append(run)
    nights = []
    for night, its_runs in runs.items():
        outcomes = sum((Counter[str](run.outcomes) for run in its_runs), Counter[str]())
        read = sum(outcomes[outcome] for outcome in READ)
        finished = bool(its_runs and its_runs[-1].crawled_at)
        nights.append(
            NightSummary(night, len(its_runs), finished, read, outcomes.total() - read, dict(outcomes.most_common()))
        )
    return Paged(tuple(nights), page, days.more, days.total)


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
    return found.of([versions[row.version_id] for row in found.rows])
