"""Days, as people really type them."""

import re
from contextlib import suppress
from datetime import date, datetime

from domain.errors import BadInput
from domain.text import fold

_MONTHS = ("ene jan", "feb", "mar", "abr apr", "may", "jun", "jul", "ago aug", "sep set", "oct", "nov", "dic dec")
_DAY_FORMATS = ("%d %m %Y", "%Y %m %d", "%d %m %y")
_CLOCK = re.compile(r"[ ,t]{1,2}\d\d?:\d\d.*")


def parse_day(typed: object, what: str = "the day") -> date:
    """Return the day in a date, or in text such as 2024-03-05, 05/03/2024 or "5 de marzo de 2024".

    Figures alone are read with the day before the month, as in Chile. `what` names the value in the error.
    """
    if isinstance(typed, date):
        return typed.date() if isinstance(typed, datetime) else typed
    with suppress(ValueError):
        return datetime.fromisoformat(str(typed).strip()).date()
    parts = [part for part in re.findall(r"\d+|[a-z]{3,}", _CLOCK.sub("", fold(str(typed)[:80]))) if part != "del"]
    if len(parts) == 3 and parts[0].isalpha():
        parts[:2] = parts[1], parts[0]
    months = {name: str(number) for number, names in enumerate(_MONTHS, 1) for name in names.split()}
    figures = " ".join(months.get(part[:3], part) for part in parts)
    for form in _DAY_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(figures, form).date()  # noqa: DTZ007  (only its day is kept)
    raise BadInput(f"{what} is {typed!r}; write it as YYYY-MM-DD or DD/MM/YYYY")
