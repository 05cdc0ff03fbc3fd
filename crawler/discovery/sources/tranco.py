"""The .cl names among the world's million most popular."""

import re
from datetime import date, timedelta

from crawler.discovery.sources.source import Get, Source
from domain.discovery import TRANCO
from domain.errors import LetraChicaError

DAYS_BACK = 7


async def fetch(get: Get, address: str, today: date) -> bytes:
    for days in range(1, DAYS_BACK + 1):
        answer = await get(f"{address}/daily_list_id?date={today - timedelta(days=days)}&subdomains=false")
        if answer is None:
            continue
        if not re.fullmatch(rb"\w{1,20}", id := answer.strip()):
            raise LetraChicaError(f"{address} answered with something other than a list's id")
        if (table := await get(f"{address}/download_daily/{id.decode()}")) is not None:
            return table
    raise LetraChicaError(f"{address} has no list for any of the last {DAYS_BACK} days")


SOURCE = Source(TRANCO, "https://tranco-list.eu", fetch, only_ending=".cl")
