import pytest

from analysis.statute.phrases import spaced
from analysis.statute.quantities import periods


@pytest.mark.parametrize(
    ("text", "days", "spanish", "english"),
    [
        ("30 días", 30, "30 días", "30 days"),
        ("treinta (30) días corridos", 30, "30 días", "30 days"),
        ("10 (diez) DIAS", 10, "10 días", "10 days"),
        ("cuarenta y ocho horas", 2, "48 horas", "48 hours"),
        ("24hrs.", 1, "24 horas", "24 hours"),
        ("ciento ochenta días", 180, "180 días", "180 days"),
        ("veintiún días", 21, "21 días", "21 days"),
        ("una semana", 7, "1 semana", "1 week"),
        ("cinco días hábiles", 7, "5 días hábiles", "5 working days"),
        ("los 3 primeros meses", 90, "3 meses", "3 months"),
        ("al quinto día", 5, "5 días", "5 days"),
        ("de 3 a 6 meses", 180, "6 meses", "6 months"),
        ("1,5 meses", 45, "1,5 meses", "1.5 months"),
        ("un año", 365, "1 año", "1 year"),
    ],
)
def test_a_period_is_read_in_digits_or_words(text, days, spanish, english):
    (period,) = periods(spaced(text))
    assert period.days == pytest.approx(days)
    assert period.wording == (spanish, english)


@pytest.mark.parametrize(
    "text", ["$3.000 al mes", "Ley 19.496", "hasta las 18:30 horas", "hasta las 18:00 hrs", "3 mesas"]
)
def test_other_numbers_are_not_periods(text):
    assert periods(spaced(text)) == []


def test_a_footnote_mark_is_no_digit():
    assert [period.count for period in periods(spaced("3² meses, o 2 días¹"))] == [3, 2]
