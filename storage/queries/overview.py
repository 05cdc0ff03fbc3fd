"""The front page."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from domain.grades import FLOORS
from storage.queries.categories import Prevalence, analysed_merchants, prevalence
from storage.queries.nights import NightSummary, latest_changes, night_summaries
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
    compared: int  # the companies among which the commonest are counted
    analysed: int
    flagged: int  # of the analysed, with a likely or confirmed finding
    in_review: int
    provisional: int  # of the graded


def overview(session: Session) -> Overview:
    """The archive at a glance."""
    all_sectors, categories = sectors(session), prevalence(session)
    return Overview(
        companies=sum(sector.companies for sector in all_sectors),
        graded=sum(sector.graded for sector in all_sectors),
        grades={letter: sum(sector.grades[letter] for sector in all_sectors) for letter in FLOORS},
        last_night=next(iter(night_summaries(session, 1, 1).items), None),
        changes=latest_changes(session, 1, SHOWN).items,
        commonest=tuple(each for each in categories.categories[:SHOWN] if each.companies),
        compared=categories.graded,
        analysed=analysed_merchants(session),
        flagged=sum(sector.graded - sector.grades["A"] + sector.in_review for sector in all_sectors),
        in_review=sum(sector.in_review for sector in all_sectors),
        provisional=sum(sector.provisional for sector in all_sectors),
    )
