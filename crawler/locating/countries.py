"""Which country an address or a text is for. Most large sellers have one of each for every country."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from urllib.parse import parse_qsl, unquote

from crawler.locating.addresses import split, words
from domain.documents import Extraction

CHILE = "cl"
SIGNS_OF_A_MARKET = 2  # one may be a slip, or an example
_MANY_SIGNS = 3  # more than a copied template keeps
_FIRST_FOLDERS = 3  # a deeper one is a destination or a wine's origin
_LOCALE = re.compile(r"(?:es|en|pt) ([a-z]{2})|([a-z]{2}) (?:es|en|pt)")
_COUNTRY_PARAMETER = re.compile(r"country|pais|locale|lang|market|region|store|^cc$|^gl$", re.I)
_ALSO_WORDS = {"es", "us", "co", "pa", "py"}  # Spanish, "about-us", a generic domain, a file type


@dataclass(frozen=True, slots=True)
class ForeignText:
    code: str
    sure: bool  # otherwise it only counts against a text that replaces one for Chile

    @property
    def reason(self) -> str:
        return f"the text is for {_data().countries[self.code].english}, not for Chile"


@dataclass(frozen=True, slots=True)
class _Country:
    english: str
    name: re.Pattern[str]
    currency: re.Pattern[str] | None
    signs: tuple[re.Pattern[str], ...]


@dataclass(frozen=True, slots=True)
class _Data:
    chilean: re.Pattern[str]
    worldwide: re.Pattern[str]
    listed: re.Pattern[str]  # several countries in a row
    also_have_a_rut: list[str]
    countries: dict[str, _Country]


def named_country(label: str) -> str | None:
    """Return the code of the country that these words are the name of."""
    return next((code for code, country in _data().countries.items() if country.name.fullmatch(label)), None)


def country_of(url: str) -> str | None:
    """Return the code of the country that an address names: in its query, path, subdomain or domain."""
    parts = split(url)
    *folders, last = [words(step) for step in re.sub(r"\.\w{3,4}$", "", unquote(parts.path)).strip("/").split("/")]
    labels = (parts.hostname or "").split(".")
    places = [
        *(words(value) for name, value in parse_qsl(parts.query) if _COUNTRY_PARAMETER.search(name)),
        *folders[:_FIRST_FOLDERS],
        last,
        *(words(label) for label in labels[:-2]),
    ]
    if (ending := last.rpartition(" ")[2]) not in _ALSO_WORDS and not _is_in_the_brand(ending, labels):
        places.append(ending)
    if code := next(filter(None, map(_code, places)), None):
        return code
    is_national = labels[-1] not in _ALSO_WORDS or labels[-1] == "es" or labels[-2:-1] == ["com"]
    return labels[-1] if is_national and labels[-1] in _data().countries else None


def is_chilean(extraction: Extraction) -> bool:
    data, text = _data(), _words_of(extraction)
    if data.chilean.search(text):
        return True
    others = (sign for code in data.also_have_a_rut for sign in data.countries[code].signs)
    return " rut " in f" {text} " and not any(sign.search(text) for sign in others)


def foreign_text(extraction: Extraction, url: str = "") -> ForeignText | None:
    """Return the other country that a text is for. One for Chile, or for everyone, has none."""
    if is_chilean(extraction):
        return None
    data, text, addressed = _data(), _words_of(extraction), country_of(url)
    signs = {code: sum(bool(sign.search(text)) for sign in country.signs) for code, country in data.countries.items()}
    markets = [code for code, count in signs.items() if count >= SIGNS_OF_A_MARKET]
    if addressed and addressed != CHILE:
        code, sure = addressed, bool(signs[addressed] or data.countries[addressed].name.search(text))
    elif len(markets) == 1 and not data.worldwide.search(text):
        # A seller that shows Chile a foreign template is judged on it, unless it charges in that currency,
        # or the text is that country's through and through and nothing in its address says Chile.
        code, currency = markets[0], data.countries[markets[0]].currency
        sure = bool(currency and currency.search(text)) or (signs[code] >= _MANY_SIGNS and not addressed)
    else:
        return None
    chile, other = (len(data.countries[each].name.findall(text)) for each in (CHILE, code))
    if not chile or chile < other:
        return ForeignText(code, sure)
    # A group names all its countries in the terms of each.
    is_only_listed = not data.countries[CHILE].name.search(data.listed.sub("", text))
    return ForeignText(code, sure=False) if is_only_listed and markets == [code] else None


def other_country(extraction: Extraction, url: str = "") -> str | None:
    """Return why a text is surely not for Chile, or None."""
    found = foreign_text(extraction, url)
    return found.reason if found and found.sure else None


def _is_in_the_brand(word: str, labels: list[str]) -> bool:
    """Whether a country's name is part of the shop's own, as in "Sabor Perú"."""
    return len(word) > len(CHILE) and any(word in label and word != label for label in labels[:-1])


@lru_cache(maxsize=4096)
def _code(label: str) -> str | None:
    if locale := _LOCALE.fullmatch(label):
        label = locale[1] or locale[2]
    elif label == "es":
        return None
    return label if label in _data().countries else named_country(label)


@lru_cache(maxsize=1)
def _words_of(extraction: Extraction) -> str:
    return words(" ".join([extraction.title, *(clause.text for clause in extraction.clauses)]))


@cache
def _data() -> _Data:
    def whole(*entries: str) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(entries)})\b")

    data = tomllib.loads(files("crawler.locating").joinpath("countries.toml").read_text("utf-8"))
    countries = {}
    for code, entry in data["countries"].items():
        currency = whole(entry["currency"]) if "currency" in entry else None
        signs = (*map(whole, entry.get("signs", ())), *filter(None, [currency]))
        countries[code] = _Country(entry["english"], whole(entry["name"]), currency, signs)
    name = "|".join(entry["name"] for entry in data["countries"].values())
    listed = whole(f"(?:{name})(?: (?:[yeo] |and )?(?:{name}))+")
    return _Data(whole(*data["chilean"]), whole(*data["worldwide"]), listed, data["also_have_a_rut"], countries)
