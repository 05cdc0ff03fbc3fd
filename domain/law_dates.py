"""When each reform began to apply: a text is judged by the law of its day."""

from dataclasses import dataclass
from datetime import date

# Ley 21.081: articles 50 A and 50 H were in force in every region by this day.
CHOICE_OF_COURT = date(2020, 9, 13)
# Ley 21.398: the retracto for goods, the arbitration rule, article 16 h and the exit rule of 17 A.
PRO_CONSUMER_ACT = date(2021, 12, 24)
# Ley 21.398, three months later: the guarantee grows from three months to six.
SIX_MONTH_GUARANTEE = date(2022, 3, 24)
# Decreto 6 de 2021, the e-commerce regulation.
E_COMMERCE_DECREE = date(2022, 3, 24)

REFORMS = (CHOICE_OF_COURT, PRO_CONSUMER_ACT, SIX_MONTH_GUARANTEE, E_COMMERCE_DECREE)


@dataclass(frozen=True, slots=True)
class LawDate:
    day: date
    name_es: str
    name_en: str


LAW_DATES = (
    LawDate(
        CHOICE_OF_COURT, "Ley 21.081: el consumidor elige el juzgado", "Ley 21.081: the consumer chooses the court"
    ),
    LawDate(PRO_CONSUMER_ACT, "Ley 21.398: retracto y arbitraje", "Ley 21.398: withdrawal and arbitration"),
    LawDate(
        SIX_MONTH_GUARANTEE,
        "Garantía legal de 6 meses y reglamento de comercio electrónico",
        "Six-month legal guarantee, and the e-commerce regulation",
    ),
)


def law_in_force(day: date) -> date:
    """Return the day of the last reform up to `day`. A text is judged the same on both days."""
    return max((reform for reform in REFORMS if reform <= day), default=date.min)
