"""Who and what may be shown, and the names by which people ask for merchants, sectors and days."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, exists, select, true
from sqlalchemy.orm import Bundle, Session

from domain import taxonomy
from domain.audience import Audience
from domain.errors import BadInput, NotInArchive
from domain.merchants import slugify
from domain.sectors import sector_key
from storage.merchants import find_merchant
from storage.models import MerchantRow
from storage.models.summaries import AnyEffectRow, EffectRow, PublicEffectRow
from storage.queries.cache import remembered

YEARS = range(1990, 2200)  # wider than any archive, and clear of the ends of the calendar
MERCHANT_COLUMNS: Bundle[Any] = Bundle("company", MerchantRow.slug, MerchantRow.name, MerchantRow.sector)


@dataclass(frozen=True, slots=True)
class MerchantRef:
    slug: str
    name: str
    sector: str  # as the merchant list has it

    @classmethod
    def of(cls, merchant: MerchantRow) -> "MerchantRef":
        return cls(merchant.slug, merchant.name, merchant.sector)


def address(session: Session, audience: Audience) -> None:
    """Make every query on this session answer for an audience. Until then, they answer for the operator."""
    session.info["audience"] = audience


def audience_of(session: Session) -> Audience:
    return Audience(session.info.get("audience", Audience.OPERATOR))


def shown_if(session: Session, reviewed: SQLColumnExpression[bool]) -> SQLColumnExpression[bool]:
    """Return the condition that hides unreviewed findings from an audience that may not see them.

    Every query that ties a finding to a merchant must use it. `reviewed` is its column that says a person has looked.
    """
    return true() if audience_of(session).sees_unreviewed else reviewed


def effects_for(session: Session) -> type[AnyEffectRow]:
    return EffectRow if audience_of(session).sees_unreviewed else PublicEffectRow


def include_withheld(session: Session) -> None:
    """Let this session's queries see withheld merchants, for the operator's own work such as reviewing them."""
    session.info["withheld"] = True


def published(session: Session) -> ColumnElement[bool]:
    """Return the condition that hides withheld merchants. Every query that reaches a merchant must use it."""
    return true() if session.info.get("withheld") else ~MerchantRow.withheld


def watched(session: Session) -> ColumnElement[bool]:
    """Return the condition for published merchants that are still on the list, as rankings and present counts need."""
    return published(session) & MerchantRow.unlisted_at.is_(None)


def withheld_slugs(session: Session) -> list[str]:
    return sorted(session.scalars(select(MerchantRow.slug).where(MerchantRow.withheld)))


@remembered
def find_shown_merchant(session: Session, reference: str) -> MerchantRow:
    return find_merchant(session, reference, published(session))


def find_category(reference: str) -> taxonomy.Category:
    """Find a category by its slug, or by words of its Spanish or English name that no other category has."""
    try:
        return taxonomy.category(reference)
    except BadInput:
        wanted = f"-{slugify(reference)}"
        names = {each: f"-{slugify(each.name_es)} -{slugify(each.name_en)}" for each in taxonomy.categories().values()}
        close = [each for each, both in names.items() if wanted in both]
        if not close:
            raise
    close = [each for each in close if wanted in names[each].split()] or close
    if len(close) > 1:
        raise BadInput(f"{reference!r} names several categories: {', '.join(each.slug for each in close)}")
    return close[0]


@remembered
def sector_names(session: Session) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    every = select(MerchantRow.sector).distinct().subquery()  # from the index alone
    shown = exists().where(MerchantRow.sector == every.c.sector, published(session))
    for name in sorted(session.scalars(select(every).where(shown))):
        names.setdefault(sector_key(name), []).append(name)
    return names


def spellings(session: Session, sector: str) -> list[str]:
    names = sector_names(session)
    if sector_key(sector) not in names:
        raise NotInArchive(f"no sector {sector!r}; the sectors are {', '.join(names) or 'none yet'}")
    return names[sector_key(sector)]


def in_sector(session: Session, sector: str | None) -> ColumnElement[bool]:
    """Return the condition for the published merchants of a sector, or of all."""
    return published(session) & MerchantRow.sector.in_(spellings(session, sector)) if sector else published(session)


def plausible(day: date) -> date:
    check_year(day.year)
    return day


def check_year(year: int) -> None:
    if year not in YEARS:
        raise BadInput(f"the year must be between {YEARS[0]} and {YEARS[-1]}")
