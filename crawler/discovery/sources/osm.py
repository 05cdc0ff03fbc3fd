"""The websites of Chile's shops in OpenStreetMap, from one Overpass query."""

import json
from contextlib import suppress
from datetime import date
from urllib.parse import urlencode, urljoin

from crawler.discovery.sources.source import Get, Source
from domain.discovery import OSM
from domain.errors import BadInput, LetraChicaError
from domain.merchants import web_address

QUERY = '[out:json];area["ISO3166-1"="CL"][admin_level=2];nwr(area)[shop][~"^(contact:)?website$"~"."];out tags;'


async def fetch(get: Get, address: str, today: date) -> bytes:
    try:
        answer = json.loads(await get(f"{address}?{urlencode({'data': QUERY})}") or b"")
        tags = [element.get("tags", {}) for element in answer["elements"]]
        values = [each.get(key, "").split(";") for each in tags for key in ("website", "contact:website")]
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        raise LetraChicaError(f"{address} did not answer with Overpass's JSON") from None
    if answer.get("remark"):  # a query that runs out of time still answers 200, with part of the shops
        raise LetraChicaError(f"{address} did not finish the query: {answer['remark']!a:.200}")
    homes = set()
    for typed in (typed for several in values for typed in several if typed.isprintable()):
        with suppress(BadInput):
            homes.add(urljoin(web_address(typed), "/"))  # each branch of a chain links its own page
    return "\n".join(sorted(homes)).encode()


SOURCE = Source(OSM, "https://overpass-api.de/api/interpreter", fetch)
