"""When each reform began to apply: a text is judged by the law of its day."""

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


def law_in_force(day: date) -> date:
    """The day of the last reform up to `day`. A text is judged the same on both."""
    return max((reform for reform in REFORMS if reform <= day), default=date.min)
