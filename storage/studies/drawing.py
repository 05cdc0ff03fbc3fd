"""Drawing a study from the archive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.clock import end_of_day, local_date, now
from domain.errors import BadInput, NotInArchive
from domain.merchants import Merchant
from domain.sectors import sector_key
from domain.text import fold
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.models.discovery import MergeRow
from storage.queries.scope import plausible
from storage.queries.topics import find_topic, merchants_with_topic, saved_topics
from storage.studies import sampling
from storage.studies.records import Member, Quotation, Study, Subject
from storage.studies.strata import draw_sample

WITHIN_DAYS = 365  # terms change a few times a year, and web archives often hold one copy a year


@dataclass(frozen=True, slots=True)
class Design:
    day: date | None = None  # by default, the last on which anything was read
    within_days: int = WITHIN_DAYS
    listed: Mapping[int, Merchant] | None = None  # by id, with their sector and columns as listed; by default, all
    sectors: Sequence[str] = ()
    topics: Sequence[str] = ()  # by default, every saved one
    groups: Sequence[str] = ()
    size: int | None = None  # of a random sample; by default, every merchant
    seed: int = 0


def draw_study(session: Session, design: Design) -> Study:
    """The derived tables must be up to date."""
    analyzer, day = sampling.analyzer_in_use(session), design.day or sampling.last_day_read(session, now())
    if day is None:
        raise NotInArchive("the archive holds no terms to study; `letrachica run` reads them")
    if analyzer is None:
        raise NotInArchive("nothing has been analysed yet; run `letrachica assess`")
    if plausible(day) > local_date(now()):
        raise BadInput(f"{day} is in the future")
    if not 1 <= design.within_days <= 100 * WITHIN_DAYS:
        raise BadInput("the days within which terms were read must be between 1 and 36,500")
    ids, withheld = _merchants(session, design, end_of_day(day))
    draw = None
    if design.size is not None:
        ids, draw = draw_sample(session, ids, design.size, design.seed, end_of_day(day))
        withheld = 0  # they are outside the frame
    topics = list(dict.fromkeys(find_topic(session, name) for name in design.topics)) or saved_topics(session)
    on_topic = {topic.slug: merchants_with_topic(session, topic, day) for topic in topics}
    articles: dict[str, str] = {}
    members = []
    for id, member in sampling.members_on(session, ids, day, design.within_days, articles):
        if listed := (design.listed or {}).get(id):
            member = replace(member, sector=listed.sector or member.sector, extra=member.extra | dict(listed.extra))
        said = [Quotation(slug, words) for slug, texts in on_topic.items() for words in sorted(texts.get(id, ()))]
        members.append(member if member.left_out else replace(member, quotations=(*member.quotations, *said)))
    return Study(
        day=day,
        within_days=design.within_days,
        analyzer=analyzer,
        categories=tuple(Subject(c.slug, c.name_es, c.name_en, c.article) for c in taxonomy.categories().values()),
        topics=tuple(Subject(topic.slug, topic.name, topic.name, query=topic.query) for topic in topics),
        checks=dict(sorted(articles.items())),
        members=tuple(sorted(members, key=lambda member: member.slug)),
        withheld=withheld,
        sectors=tuple(sorted({sector_key(sector) for sector in design.sectors})),
        groups=headings_named(members, design.groups),
        draw=draw,
    )


def headings_named(members: Sequence[Member], typed: Sequence[str]) -> tuple[str, ...]:
    """The list's columns of these names, in any case and with or without accents. Sectors are always a grouping."""
    known = {fold(heading): heading for member in members for heading in member.extra}
    wanted = [name for name in typed if fold(name) != "sector"]
    if unknown := [name for name in wanted if fold(name) not in known]:
        others = ", ".join(known.values()) or "none; they are stored when the list is crawled"
        raise BadInput(f"the merchant list has no column {unknown[0]!r}; its other columns are {others}")
    return tuple(dict.fromkeys(known[fold(name)] for name in wanted))


def _doubles(session: Session, design: Design, end: datetime) -> set[int]:
    """The merged merchants whose business the study has under the other's name, read by then."""
    read = select(DocumentRow.merchant_id).join(VersionRow).where(VersionRow.fetched_at < end)
    pairs = select(MergeRow.absorbed_id, MergeRow.kept_id).where(MergeRow.merged, MergeRow.kept_id.in_(read))
    return {id for id, kept in session.execute(pairs) if design.listed is None or kept in design.listed}


def _merchants(session: Session, design: Design, end: datetime) -> tuple[list[int], int]:
    """The ids of those that the design covers and that may be named, and how many others it covers."""
    rows = session.execute(select(MerchantRow.id, MerchantRow.sector, MerchantRow.withheld).order_by(MerchantRow.id))
    listed = design.listed or {}
    doubles = _doubles(session, design, end)
    covered = [
        (id, sector_key((id in listed and listed[id].sector) or sector), withheld)
        for id, sector, withheld in rows
        if (design.listed is None or id in listed) and id not in doubles
    ]
    present, wanted = {sector for _, sector, _ in covered}, set(map(sector_key, design.sectors))
    if unknown := [sector for sector in design.sectors if sector_key(sector) not in present]:
        raise NotInArchive(f"no sector {unknown[0]!r}; the sectors are {', '.join(sorted(present))}")
    chosen = {id: withheld for id, sector, withheld in covered if not wanted or sector in wanted}
    return [id for id, withheld in chosen.items() if not withheld], sum(chosen.values())
