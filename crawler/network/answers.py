"""HTTP's addresses, statuses and headers in the domain's terms. No I/O."""

import string
from urllib.parse import quote

from scrapy.http import Response
from yarl import URL

from crawler.failures import NotRead
from domain.documents import Page
from domain.outcomes import Outcome

_REFUSALS = {401, 402, 403, 405, 406, 407, 412, 418, 423, 429, 451, 999}  # 999 is a firewall's invention


def parse_address(address: str, base: URL | None = None) -> URL:
    """An HTTP address without credentials, or NotRead."""
    try:
        url = base.join(URL(address.strip())) if base else URL(address.strip())
        if url.scheme in ("http", "https") and url.host and url.port:
            return url.with_user(None) if "@" in url.raw_authority else url
    except ValueError:
        pass
    raise NotRead(Outcome.REFUSED_ADDRESS, f"{address[:200]!r} is not an HTTP address")


def same_address(one: str, other: str) -> bool:
    """Whatever the scheme, a leading www, a final slash, and any fragment but a script's route."""
    try:
        return _identity(parse_address(one)) == _identity(parse_address(other))
    except NotRead:
        return False


def failure_for(status: int, url: str) -> NotRead | None:
    if status in (200, 203):
        return None
    if status in _REFUSALS or status == 202:  # some firewalls serve their challenge as "accepted"
        outcome = Outcome.BLOCKED
    elif status == 206:
        outcome = Outcome.INCOMPLETE
    elif status in (204, 400, 404, 410):
        outcome = Outcome.NOT_FOUND
    else:
        outcome = Outcome.UNREACHABLE
    return NotRead(outcome, f"{url} answers {status}")


def header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return None if value is None else _text(value)


def location(response: Response) -> str:
    """Raw bytes are escaped as they came: a server that names a file in Latin-1 does not know it in UTF-8."""
    return quote((response.headers.get("Location") or b"").strip(), safe=string.punctuation)


def page_of(url: URL, response: Response) -> Page:
    headers = {
        _text(name).lower(): _text(values[-1])
        for name, values in response.headers.items()
        if values and name != b"Set-Cookie"
    }
    return Page(str(url), response.body, headers.get("content-type", ""), headers)


def _text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")


def _identity(url: URL) -> tuple[str, ...]:
    route = url.fragment if url.fragment.startswith(("/", "!", "modal=")) else ""
    return url.raw_authority.removeprefix("www."), url.path.rstrip("/"), url.query_string, route
