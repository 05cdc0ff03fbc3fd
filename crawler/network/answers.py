"""HTTP's addresses, statuses and headers in the domain's terms. No I/O."""

import string
from urllib.parse import quote

from scrapy.http import Response
from yarl import URL

from crawler.failures import BadStatus, NotRead
from crawler.locating.addresses import with_forward_slashes
from domain.documents import Page
from domain.outcomes import Outcome

_REFUSALS = {401, 403, 405, 406, 407, 412, 418, 423, 429, 430, 451, 999}  # 999 is a firewall's invention
_LARGEST_NOTICE = 50_000  # bytes
_CHALLENGE_HEADERS = ("cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action")


def parse_address(address: str, base: URL | None = None) -> URL:
    """Return the address as an HTTP URL without credentials, or raise NotRead."""
    try:
        url = URL(with_forward_slashes(address.strip()))
        url = base.join(url) if base else url
        if url.scheme in ("http", "https") and url.host and url.port:
            return url.with_user(None) if "@" in url.raw_authority else url
    except ValueError:
        pass
    raise NotRead(Outcome.REFUSED_ADDRESS, f"{address[:200]!r} is not an HTTP address")


def same_address(one: str, other: str) -> bool:
    """Whether two addresses match, ignoring scheme, www, a final slash and any fragment but a script's route."""
    try:
        return _identity(parse_address(one)) == _identity(parse_address(other))
    except NotRead:
        return False


def failure_for(status: int, url: str, page: Page | None = None) -> BadStatus | None:
    if status in (200, 203):
        return None
    if status == 402:
        return BadStatus(Outcome.CLOSED, f"{url} answers 402: its platform has closed the shop", status)
    if status in _REFUSALS or status == 202:  # some firewalls serve their challenge as "accepted"
        outcome = Outcome.BLOCKED
    elif status == 206:
        outcome = Outcome.INCOMPLETE
    elif status in (204, 400, 404, 410):
        outcome = Outcome.NOT_FOUND
    else:
        outcome = Outcome.UNREACHABLE
    return BadStatus(outcome, f"{url} answers {status}", status, page)


def is_a_small_page(body: bytes) -> bool:
    """Whether a body may be a challenge or a notice. A larger one is the site's own page."""
    return len(body) < _LARGEST_NOTICE and body.lstrip().startswith(b"<")


def is_refusal(status: int) -> bool:
    return status in _REFUSALS


def is_marked_as_challenge(response: Response) -> bool:
    return any(header(response, name) in ("challenge", "captcha", "deny") for name in _CHALLENGE_HEADERS)


def header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return None if value is None else _text(value)


def location(response: Response) -> str:
    """Return the Location header.

    Raw bytes are escaped as they came: a server that names a file in Latin-1 does not know it in UTF-8.
    """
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
