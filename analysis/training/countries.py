"""Foreign terms are labelled as if their own country were Chile, so Chile takes its place before training."""

import re
from functools import cache

# For each country: its names, the stem of its adjective, its cities, and its consumer agency.
_COUNTRIES = {
    "AR": ("(?:la )?(?:República|Nación) Argentina|(?-i:Argentina)", "argentin",
           "(?:la )?Ciudad (?:Autónoma )?de Buenos Aires|Buenos Aires|CABA|Capital Federal", "Defensa del Consumidor"),
    "BO": ("Bolivia", "bolivian", "La Paz", ""),
    "CO": ("Colombia", "colombian", "Bogotá|Medellín", "Superintendencia de Industria y Comercio"),
    "CR": ("Costa Rica", "", "San José", ""),
    "EC": ("Ecuador", "ecuatorian", "Quito|Guayaquil", ""),
    "ES": ("España", "español", "Madrid|Barcelona", ""),
    "GT": ("Guatemala", "guatemaltec", "", "DIACO"),
    "MX": ("(?:los )?Estados Unidos Mexicanos|(?:la )?República Mexicana|M[eé]xico", "mexican",
           "(?:la )?Ciudad de M[eé]xico|CDMX|Distrito Federal", "PROFECO|Procuraduría Federal del Consumidor"),
    "PA": ("Panamá", "panameñ", "", "ACODECO"),
    "PE": ("Per[uú]", "peruan", "Lima", "INDECOPI"),
    "PY": ("Paraguay", "paraguay", "Asunción", ""),
    "SV": ("El Salvador", "salvadoreñ", "San Salvador", ""),
    "US": ("(?:los )?Estados Unidos(?: de América)?", "", "", ""),
    "UY": ("(?:la )?República Oriental del Uruguay|Uruguay", "uruguay", "Montevideo", ""),
    "VE": ("Venezuela", "venezolan", "Caracas", ""),
}  # fmt: skip


def as_chilean(text: str, country: str) -> str:
    for pattern, chilean in _swaps(country):
        text = pattern.sub(chilean, text)
    return text


@cache
def _swaps(country: str) -> list[tuple[re.Pattern[str], str]]:
    names, adjective, cities, agency = _COUNTRIES.get(country, ("", "", "", ""))
    swaps = [
        (cities, "Santiago"),
        (names, "Chile"),
        (adjective and f"{adjective}(?P<ending>[oa]s?)", r"chilen\g<ending>"),
        (agency, "SERNAC"),
    ]
    return [(re.compile(rf"\b(?:{words})\b", re.IGNORECASE), chilean) for words, chilean in swaps if words]
