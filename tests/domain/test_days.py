from datetime import date

import pytest

from domain.days import parse_day
from domain.errors import BadInput


@pytest.mark.parametrize(
    "typed",
    [
        *("2024-03-05", " 05/03/2024", "5-3-2024", "05.03.24", "2024/03/05", "20240305", "2024-03-05T23:00:00-03:00"),
        *("05/03/2024 0:00", "5 de Marzo del 2024", "5-mar-24", "March 5th, 2024", date(2024, 3, 5)),
    ],
)
def test_a_day_is_read_as_people_type_it(typed):
    assert parse_day(typed) == date(2024, 3, 5)


@pytest.mark.parametrize("typed", ["03/25/2024", "31/02/2024", "2024", "marzo de 2024", "ayer", "", 45356])
def test_what_is_no_day_is_named(typed):
    with pytest.raises(BadInput, match="`as_of` is"):
        parse_day(typed, "`as_of`")
