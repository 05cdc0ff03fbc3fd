"""Periods of time, in digits or in words: "30 días", "treinta (30) días hábiles", "48hrs", "medio año"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from analysis.statute.phrases import Phrase
from analysis.statute.sieve import REMEMBERED_TEXTS

_UP_TO_THIRTY = (
    "un dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis diecisiete "
    "dieciocho diecinueve veinte veintiun veintidos veintitres veinticuatro veinticinco veintiseis veintisiete "
    "veintiocho veintinueve treinta"
)
_ORDINALS = "primer segundo tercer cuarto quinto sexto septimo octavo noveno decimo"
_TENS = "cuarenta cincuenta sesenta setenta ochenta noventa cien"
_IN_ENGLISH = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS: dict[str, float] = {
    **{word: value for value, word in enumerate(_UP_TO_THIRTY.split(), 1)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 4)},
    "una": 1,
    "primera": 1,
    "veintiuna": 21,
    "ciento": 100,
    "doscientos": 200,
    "trescientos": 300,
    "medio": 0.5,
    **{word: value for value, word in enumerate(_IN_ENGLISH.split(), 1)},
    "fourteen": 14,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "sixty": 60,
    "ninety": 90,
}
# By a unit's first letter: its length in days, and its names in Spanish and English, singular and plural.
_UNITS = {
    "h": (1 / 24, "hora", "horas", "hour", "hours"),
    "d": (1, "día", "días", "day", "days"),
    "s": (7, "semana", "semanas", "week", "weeks"),
    "m": (30, "mes", "meses", "month", "months"),
    "a": (365, "año", "años", "year", "years"),
}
_FROM_ENGLISH = str.maketrans("wy", "sa")
# Five working days span a week.
DAYS_PER_WORKING_DAY = 7 / 5

_WORD = "|".join(_NUMBERS)
_IN_WORDS = rf"(?:{_WORD})(?: (?:y )?(?:{_WORD})){{0,2}}"
_PERIOD = Phrase(
    # "a las 18 horas" is a time of day.
    rf"(?<! a las )(?<! hasta las )(?:(?<! antes de las )|(?=24|48|72))"
    rf"(?P<count>\d{{1,4}}(?:[.,]\d)?(?: {_IN_WORDS})?|{_IN_WORDS}(?: \d{{1,4}})?)(?: primer[oa]s"
    rf"| calendar)?(?P<business> business| working)?"
    r" (?P<unit>horas?|hrs?|hs?|dias?|semanas?|mes|meses|anos?|hours?|days?|weeks?|months?|years?)"
    r"(?P<working> habil*| laboral*| laborable*| utiles)?"
)


@dataclass(frozen=True, slots=True)
class Period:
    count: float
    unit: str
    working: bool
    match: re.Match[str]

    @property
    def days(self) -> float:
        return self.count * _UNITS[self.unit][0] * (DAYS_PER_WORKING_DAY if self.working else 1)

    @property
    def wording(self) -> tuple[str, str]:
        """Return the period in words, in Spanish and in English."""
        plural = self.count != 1
        spanish, english = _UNITS[self.unit][1 + plural], _UNITS[self.unit][3 + plural]
        if self.working:
            spanish, english = f"{spanish} {'hábiles' if plural else 'hábil'}", f"working {english}"
        return f"{self.count:g} {spanish}".replace(".", ","), f"{self.count:g} {english}"


@lru_cache(maxsize=REMEMBERED_TEXTS)
def periods(words: str) -> list[Period]:
    """Every period in the output of `spaced`, in order. Of a range, "3 a 5 días", the upper end."""
    return [
        Period(
            _count(match["count"].split()),
            match["unit"][0].translate(_FROM_ENGLISH),
            bool(match["working"] or match["business"]),
            match,
        )
        for match in _PERIOD.finditer(words)
    ]


def _count(words: list[str]) -> float:
    digits = [word for word in words if word[0].isdigit()]
    return float(digits[0].replace(",", ".")) if digits else sum(_NUMBERS.get(word, 0) for word in words)
