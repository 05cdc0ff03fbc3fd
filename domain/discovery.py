"""Sites that a list names, and what we decide about each."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

FILE, CRUX, TRANCO, OSM = "file", "crux", "tranco", "osm"
# What a dataset must say when one of its merchants came from the source.
CREDITS = {
    CRUX: "Google's Chrome UX Report (https://developer.chrome.com/docs/crux), under CC BY 4.0 "
    "(https://creativecommons.org/licenses/by/4.0/). We chose among its sites.",
    TRANCO: "the Tranco list (https://tranco-list.eu), by Le Pochat and others, NDSS 2019. "
    "We have not verified its licence: check it before commercial use.",
    OSM: "OpenStreetMap, © OpenStreetMap contributors, under the Open Database License 1.0 "
    "(https://www.openstreetmap.org/copyright). A database made from them keeps that licence.",
}
BANDS = (1000, 5000, 10_000, 50_000, 100_000, 500_000, 1_000_000)  # CrUX's own


class Verdict(StrEnum):
    SELLER = "seller"
    DOUBTFUL = "doubtful"  # it waits for the operator
    NO_SALES = "no-sales"
    NEWS = "news"
    GOVERNMENT = "government"
    FOREIGN = "foreign"
    DEAD = "dead"  # parked, closed or gone
    UNREAD = "unread"  # we could not look


@dataclass(frozen=True, slots=True)
class Site:
    url: str
    source: str = FILE
    band: int | None = None  # it is among this many most visited sites of its source


@dataclass(frozen=True, slots=True)
class Decision:
    verdict: Verdict
    reason: str
    name: str = ""
    sector: str = ""
    platform: str = ""
    ended_at: str = ""  # the page that was judged, after redirects
    # A site that was not judged is asked again in time for the next monthly run; one that was, after half a year.
    rest: timedelta = timedelta(days=180)
    reason_es: str = ""  # of a doubtful site, for the operator's page


def band_of(rank: int) -> int | None:
    return next((band for band in BANDS if 0 < rank <= band), None)
