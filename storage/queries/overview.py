"""The front page."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from domain.grades import FLOORS
from storage.queries.categories import Prevalence, prevalence
from storage.queries.nights import NightSummary, crawl_health, latest_changes
from storage.queries.rankings import sectors
from storage.queries.versions import Version

SHOWN = 6  # changes and categories


@dataclass(frozen=True, slots=True)
class Overview:
    companies: int
    graded: int
    grades: dict[str, int]
    last_night: NightSummary | None
    changes: tuple[Version, ...]
    commonest: tuple[Prevalence, ...]


def overview(session: Session) -> Overview:
    """The archive at a glance."""
    all_sectors = sectors(session)
    return Overview(
        companies=sum(sector.companies for sector in all_sectors),
        graded=sum(sector.graded for sector in all_sectors),
        grades={letter: sum(sector.grades[letter] for sector in all_sectors) for letter in FLOORS},
        last_night=next(iter(crawl_health(session).items), None),
        changes=latest_changes(session, 1, SHOWN).items,
        commonest=tuple(each for each in prevalence(session).categories[:SHOWN] if each.companies),
    )
