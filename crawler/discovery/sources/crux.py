"""The sites that Chrome's users in Chile visit, month by month."""

from datetime import date, timedelta

from crawler.discovery.sources.source import Get, Source
from domain.discovery import CRUX
from domain.errors import LetraChicaError

MONTHS_BACK = 12  # there is no file for the current list, and the newest is a month or two old


async def fetch(get: Get, address: str, today: date) -> bytes:
    month = today
    for _ in range(MONTHS_BACK):
        month = month.replace(day=1) - timedelta(days=1)
        if (table := await get(f"{address}/{month:%Y%m}.csv.gz")) is not None:
            return table
    raise LetraChicaError(f"{address} has no list for any of the last {MONTHS_BACK} months")


_ADDRESS = "https://raw.githubusercontent.com/InternetHealthReport/crux-top-lists-country/main/data/country/cl"
SOURCE = Source(CRUX, _ADDRESS, fetch)
